#include "app/views/welcome_view.h"

#include "app/widgets/controls.h"
#include "app/widgets/logo.h"
#include "engine/synthetic/built_in_samples.h"

namespace warptally {

WelcomeView::WelcomeView(Document& document) {
    setRole(this, "drop");
    auto* logo = new QLabel;
    logo->setPixmap(logoIcon().pixmap(QSize(72, 72), devicePixelRatioF()));
    QLabel* const heading = makeLabel("Drop a file to see its exact histogram", "title");
    QFont large = heading->font();
    large.setPointSizeF(large.pointSizeF() * 1.8);
    heading->setFont(large);
    QPushButton* const open = makeButton("Open a file…", "primary");
    connect(open, &QPushButton::clicked, this, &WelcomeView::openWanted);

    auto* samples = new QGridLayout;
    samples->setHorizontalSpacing(22);
    for (int column = 0; const BuiltInSample& sample : builtInSamples()) {
        QPushButton* const button = makeButton(qt(sample.title));
        QLabel* const description = makeLabel(qt(sample.description), "muted");
        description->setWordWrap(true);
        description->setAlignment(Qt::AlignHCenter | Qt::AlignTop);
        description->setFixedWidth(fontMetrics().horizontalAdvance(" 12-bit microscopy in a "));
        button->setAccessibleDescription(description->text());
        connect(button, &QPushButton::clicked, this,
                [&document, id = std::string(sample.id)] { document.open(SampleSource{id}); });
        samples->addWidget(button, 0, column);
        samples->addWidget(description, 1, column++);
    }
    const auto centred = [](QWidget* widget) { return BoxItem(widget, 0, Qt::AlignHCenter); };
    QLabel* const kinds =
        makeLabel("Pictures, stacks, tensors, sound and tables, or any other file as raw samples.", "muted");
    fillBox(new QVBoxLayout(this),
            {Stretch{}, centred(logo), centred(heading), centred(kinds), Gap{8}, centred(open), Gap{34},
             centred(makeLabel("Or try a sample", "muted")), makeRow({Stretch{}, samples, Stretch{}}), Stretch{}})
        ->setSpacing(12);
}

} // namespace warptally
