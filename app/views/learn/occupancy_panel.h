#pragma once

#include "app/document/document.h"
#include "app/widgets/controls.h"

#include <QSlider>

namespace warptally {

class BarList;

/// A calculator: how many blocks of a kernel fit on an SM, and which resource stops one more.
class OccupancyPanel : public QFrame {
    Q_OBJECT

public:
    explicit OccupancyPanel(Document& document);

    /// Starts over, on the oldest card.
    void setBlock(const kernels::BlockNeeds& block);
    /// The list of all cards would give a prediction away, so it waits for one.
    void showEveryCard(bool shown);

private:
    struct Dial {
        QSlider* slider = new QSlider(Qt::Horizontal);
        QLabel* figure = makeLabel();
    };

    void refresh();

    std::vector<DeviceProperties> m_cards;
    Select* m_card = new Select;
    Dial m_warps;
    Dial m_kilobytes;
    Dial m_registers;
    QLabel* m_resources = makeParagraph("muted");
    BarList* m_limits;
    QLabel* m_verdict = makeParagraph("title", "Verdict");
    QLabel* m_everyCardTitle = makeParagraph("muted");
    BarList* m_everyCard;
};

} // namespace warptally
