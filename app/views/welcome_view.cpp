#include "app/views/welcome_view.h"

#include "app/widgets/controls.h"
#include "app/widgets/logo.h"
#include "engine/synthetic/built_in_samples.h"

namespace warptally {

QWidget* makeWelcomeView(Document& document, const std::function<void()>& askForFile) {
    auto* view = new QFrame;
    setRole(view, "drop");
    auto* logo = new QLabel;
    logo->setPixmap(logoIcon().pixmap(QSize(72, 72), view->devicePixelRatioF()));
    QLabel* const heading = makeLabel("Drop a file to see its exact histogram", "title");
    QFont large = heading->font();
    large.setPointSizeF(large.pointSizeF() * 1.8);
    heading->setFont(large);
    QPushButton* const open = makeButton("Open a file…", "primary");
    QObject::connect(open, &QPushButton::clicked, view, askForFile);

    auto* samples = new QGridLayout;
    samples->setHorizontalSpacing(22);
    for (int column = 0; const BuiltInSample& sample : builtInSamples()) {
        QPushButton* const button = makeButton(qt(sample.title));
        QLabel* const description = makeLabel(qt(sample.description), "muted");
        description->setWordWrap(true);
        description->setAlignment(Qt::AlignHCenter | Qt::AlignTop);
        description->setFixedWidth(view->fontMetrics().horizontalAdvance(" 12-bit microscopy in a "));
        button->setAccessibleDescription(description->text());
        QObject::connect(button, &QPushButton::clicked, view,
                         [&document, id = std::string(sample.id)] { document.open(SampleSource{id}); });
        samples->addWidget(button, 0, column);
        samples->addWidget(description, 1, column++);
    }
    const auto centred = [](QWidget* widget) { return BoxItem(widget, 0, Qt::AlignHCenter); };
    QLabel* const kinds =
        makeLabel("Pictures, stacks, tensors, sound and tables, or any other file as raw samples.", "muted");
    fillBox(new QVBoxLayout(view),
            {Stretch{}, centred(logo), centred(heading), centred(kinds), Gap{8}, centred(open), Gap{34},
             centred(makeLabel("Or try a sample", "muted")), makeRow({Stretch{}, samples, Stretch{}}), Stretch{}})
        ->setSpacing(12);
    return view;
}

} // namespace warptally
