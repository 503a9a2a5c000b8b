#include "app/window/synthetic_dialog.h"

#include "app/options/values.h"
#include "app/widgets/controls.h"

namespace warptally {

void askForSynthetic(QWidget& window, Document& document) {
    auto* dialog = new QDialog(&window);
    dialog->setWindowTitle("Open synthetic data");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setMinimumWidth(340);
    auto* distribution = new Select;
    for (const Distribution each : allDistributions) {
        distribution->addItem(qt(nameOf(each)));
    }
    auto* type = new Select;
    for (const SampleType each : allSampleTypes) {
        type->addItem(qt(nameOf(each)));
    }
    auto* samples = new Select({"16M", "256M", "4G"}, true);
    auto* alphabet = new Select({"None", "26", "1000", "100000"}, true);
    auto* seed = new Select({"1"}, true);
    auto* generator = new Select({qt(nameOf(Generator::Threefry2x64)), qt(nameOf(Generator::Threefry2x32))});
    samples->setToolTip("K, M and G stand for powers of 1,024.");
    alphabet->setToolTip(
        "Samples are the whole numbers below this. With none, integers span their type, and floats 0 to 1.");
    QFormLayout* const form = makeForm();
    addField(form, "Distribution", distribution);
    addField(form, "Of type", type);
    addField(form, "Samples", samples);
    addField(form, "Alphabet", alphabet);
    addField(form, "Seed", seed);
    addField(form, "Generator", generator);

    QPushButton* const close = makeButton("Close");
    QPushButton* const open = makeButton("Generate", "primary");
    open->setDefault(true);
    fillBox(new QVBoxLayout(dialog), {form, makeRow({Stretch{}, close, open})})->setSpacing(16);

    QObject::connect(close, &QPushButton::clicked, dialog, &QDialog::reject);
    QObject::connect(open, &QPushButton::clicked, dialog, [=, &document] {
        const auto text = [](const Select* field) { return field->currentText().toStdString(); };
        const std::optional<Diagnostic> failure = attempt([&] {
            document.open(Synthetic{distributionNamed(text(distribution)), sampleTypeNamed(text(type)),
                                    parseCount(text(samples)),
                                    text(alphabet) == "None" ? 0 : parseCount(text(alphabet)), parseCount(text(seed)),
                                    generatorNamed(text(generator))});
        });
        failure ? document.reportFailure(*failure) : dialog->accept();
    });
    dialog->open();
}

} // namespace warptally
