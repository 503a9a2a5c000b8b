#pragma once

#include <QWidget>

namespace warptally {

/// A few named bars on one scale, each with its figure.
class BarList : public QWidget {
    Q_OBJECT

public:
    struct Part {
        double length;
        QColor color;
    };
    struct Bar {
        QString name;
        std::vector<Part> parts; ///< With none, it is the heading of those below.
        QString figure;
    };

    /// `pitch` is the height of a bar's row, in lines of text.
    BarList(const QString& name, double pitch);

    void setBars(std::vector<Bar> bars);
    const std::vector<Bar>& bars() const { return m_bars; }
    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    double m_pitch;
    std::vector<Bar> m_bars;
};

} // namespace warptally
