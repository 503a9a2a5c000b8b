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
    auto* centred = new QHBoxLayout;
    centred->addStretch();
    centred->addLayout(samples);
    centred->addStretch();

    auto* layout = new QVBoxLayout(this);
    layout->setSpacing(12);
    layout->addStretch();
    layout->addWidget(logo, 0, Qt::AlignHCenter);
    layout->addWidget(heading, 0, Qt::AlignHCenter);
    layout->addWidget(
        makeLabel("Pictures, stacks, tensors, sound and tables, or any other file as raw samples.", "muted"), 0,
        Qt::AlignHCenter);
    layout->addSpacing(8);
    layout->addWidget(open, 0, Qt::AlignHCenter);
    layout->addSpacing(34);
    layout->addWidget(makeLabel("Or try a sample", "muted"), 0, Qt::AlignHCenter);
    layout->addLayout(centred);
    layout->addStretch();
}

} // namespace warptally
