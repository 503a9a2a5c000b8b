#pragma once

#include "app/charts/chart_content.h"
#include "app/document/pins.h"
#include "app/widgets/controls.h"

namespace warptally {

class Chip;

/// Above the chart: which channel shows, and a chip for each pin.
class SeriesChips : public QWidget {
    Q_OBJECT

public:
    SeriesChips(Document& document, Pins& pins);

    /// `traces` give the colours.
    void refresh(const std::vector<ChartTrace>& traces, bool withPins);
    void showNextChannel() { choose(m_choice + 1); }

signals:
    void pinWanted();

private:
    void offerChannels(const Result& result);
    void offerPins();
    void choose(int index);
    int lumaChoice() const { return m_offersLuma ? static_cast<int>(m_channels.size()) + 1 : -1; }

    Document& m_document;
    Pins& m_pins;
    Segments* m_fewChannels = new Segments("Channel shown", {});
    Select* m_manyChannels = new Select;
    Chip* m_own; ///< Where there is only one channel.
    QPushButton* m_pin = makeButton("Pin", "quiet");
    QBoxLayout* m_row = makeRow({}, {4});
    QList<QPushButton*> m_chips;
    QStringList m_pinned;
    Channels m_channels;
    bool m_offersLuma = false;
    int m_choice = 0; ///< All together, then each channel, then luma.
};

/// Those that the chart draws. Beside colours, alpha is mostly one spike, so it shows only when asked for.
std::vector<unsigned> shownChannels(const Result& result);

} // namespace warptally
