#include "app/views/explore/figure_dialog.h"

#include "app/charts/figure.h"
#include "app/widgets/dialogs.h"
#include "app/widgets/theme.h"

#include <QLineEdit>
#include <QSpinBox>

namespace warptally {
namespace {

QString inMillimeters(int length) {
    return QString("   (%1 mm)").arg(qRound(length * 25.4 / 96));
}

} // namespace

FigureDialog::FigureDialog(const ChartCard& chart, FigureStyle& style, QWidget* parent)
    : QDialog(parent), m_chart(chart), m_style(style) {
    setWindowTitle("Export the chart");
    setAttribute(Qt::WA_DeleteOnClose);
    setName(m_picture, "Figure");
    m_picture->setFixedSize(640, 400);
    m_picture->setAlignment(Qt::AlignCenter);
    const Captions own = chart.chartInSight().captions();
    QFormLayout* const form = makeForm();
    for (const auto& [label, text, usual] : {std::tuple("Title", &style.title, own.title),
                                             {"X title", &style.xTitle, own.x},
                                             {"Y title", &style.yTitle, own.y}}) {
        auto* field = new QLineEdit(qt(text->value_or("")));
        field->setPlaceholderText(usual);
        field->setToolTip("Leave it empty for the usual text. A space gives none.");
        field->setMinimumWidth(220);
        addField(form, label, field);
        connect(field, &QLineEdit::textChanged, this, [this, target = text](const QString& typed) {
            *target = typed.isEmpty() ? std::nullopt : std::optional(typed.toStdString());
            refresh();
        });
    }
    for (const auto& [label, side] : {std::pair("Figure width", &style.width), {"Figure height", &style.height}}) {
        auto* field = new QSpinBox;
        field->setRange(FigureStyle::leastSide, FigureStyle::greatestSide);
        field->setValue(*side);
        field->setSuffix(inMillimeters(*side));
        field->setSingleStep(20);
        field->setButtonSymbols(QSpinBox::NoButtons);
        field->setToolTip("At 96 to the inch. A PNG has three pixels for each.");
        addField(form, label, field);
        connect(field, &QSpinBox::valueChanged, this, [this, field, target = side](int value) {
            field->setSuffix(inMillimeters(value));
            *target = value;
            refresh();
        });
    }
    QBoxLayout* const buttons = makeRow({Stretch{1}}, {8});
    for (const auto& [label, format] : {std::pair("Save PNG…", FigureFormat::Png),
                                        {"Save SVG…", FigureFormat::Svg},
                                        {"Save PDF…", FigureFormat::Pdf}}) {
        QPushButton* const button = makeButton(label);
        button->setAutoDefault(false);
        buttons->addWidget(button);
        connect(button, &QPushButton::clicked, this, [this, wanted = format] {
            accept();
            emit saveWanted(wanted);
        });
    }
    QPushButton* const close = makeButton("Close");
    close->setAutoDefault(false);
    buttons->insertWidget(0, close);
    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    setLayout(makeColumn({makeRow({m_picture, makeColumn({form, m_colors, Stretch{1}}, {12})}, {16}), buttons},
                         {16, {16, 16, 16, 16}}));
    offerColors();
    onThemeChange(this, [this] { QTimer::singleShot(0, this, &FigureDialog::refresh); });
    refresh();
}

void FigureDialog::offerColors() {
    for (const ChartTrace& trace :
         m_chart.tab() == ChartCard::Joint ? std::vector<ChartTrace>() : m_chart.histogram().traces()) {
        if (!trace.swatch.isDashed && (trace.pin == nullptr || m_chart.tab() == ChartCard::Histogram)) {
            const QString name = fontMetrics().elidedText(trace.name, Qt::ElideMiddle, 200).replace("&", "&&");
            QPushButton* const button = m_buttons.emplace_back(makeButton("Colour of " + name + "…", "quiet"));
            button->setAutoDefault(false);
            button->setProperty("series", trace.colorName);
            m_colors->addWidget(button, 0, Qt::AlignLeft);
            connect(button, &QPushButton::clicked, this, [this, button, key = trace.colorName] {
                askForColor(*this, key, button->property("dot").value<QColor>());
            });
        }
    }
}

void FigureDialog::refresh() {
    const QSize size(m_style.width, m_style.height);
    const double density = std::ceil(devicePixelRatioF() * m_picture->width() / std::max(size.width(), size.height()));
    QImage image = figureImage(m_chart.chartInSight(), m_style, density)
                       .scaled(m_picture->size() * devicePixelRatioF(), Qt::KeepAspectRatio, Qt::SmoothTransformation);
    image.setDevicePixelRatio(devicePixelRatioF());
    m_picture->setPixmap(QPixmap::fromImage(image));
    const auto onWhite = useLightTheme();
    for (const ChartTrace& trace : tracesOf(m_chart.content())) {
        for (QPushButton* const button : m_buttons) {
            if (button->property("series") == trace.colorName) {
                setDot(button, trace.swatch.color);
            }
        }
    }
}

} // namespace warptally
