#pragma once

#include "app/views/explore/data_view.h"
#include "app/views/explore/page_sliders.h"
#include "app/widgets/controls.h"

#include <QActionGroup>

namespace warptally {

/// The preview, with its page sliders and its contrast.
class PreviewPanel : public QWidget {
    Q_OBJECT

public:
    PreviewPanel(Document& document, Inspection& inspection);

    DataView* view() const { return m_view; }
    QList<QAction*> contrasts() const { return m_contrasts.actions(); }
    QPushButton* enlarge() const { return m_enlarge; }
    PageSliders* pages() const { return m_pages; }
    QPushButton* allPages() const { return m_allPages; }

    /// The one that is chosen, if any, and those that the chart shows.
    void showChannels(std::optional<unsigned> chosen, const std::vector<unsigned>& shown);

private:
    void refresh();
    void turnTo(std::uint64_t page);

    Document& m_document;
    Inspection& m_inspection;
    DataView* m_view;
    QWidget* m_stack = new QWidget;
    PageSliders* m_pages = new PageSliders;
    QPushButton* m_allPages = makeButton("All pages", "quiet");
    ElidedLabel* m_caption = new ElidedLabel("muted");
    QPushButton* m_fit = makeButton("Fit", "quiet");
    QPushButton* m_contrast = makeButton("Contrast", "quiet");
    QPushButton* m_enlarge = makeButton("Enlarge", "quiet");
    QActionGroup m_contrasts{this};
    std::optional<unsigned> m_channel;
    std::vector<unsigned> m_shown;
    std::optional<bool> m_storedIsViewable;
};

} // namespace warptally
