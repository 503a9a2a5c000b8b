#pragma once

#include "app/views/explore/data_view.h"
#include "app/widgets/controls.h"

#include <QActionGroup>
#include <QSlider>

namespace warptally {

/// The preview, with its page slider and its contrast.
class PreviewPanel : public QWidget {
    Q_OBJECT

public:
    PreviewPanel(Document& document, Inspection& inspection);

    DataView* view() const { return m_view; }
    QList<QAction*> contrasts() const { return m_contrasts.actions(); }
    QPushButton* enlarge() const { return m_enlarge; }
    QSlider* pages() const { return m_page; }
    QPushButton* allPages() const { return m_allPages; }

    /// By its index among those counted; with nothing, all together.
    void showChannel(std::optional<unsigned> channel);

private:
    void refresh();
    void turnTo(int page);

    Document& m_document;
    Inspection& m_inspection;
    DataView* m_view;
    QWidget* m_stack = new QWidget;
    QLabel* m_pageName = makeLabel({}, "muted");
    QSlider* m_page = new QSlider(Qt::Horizontal);
    QPushButton* m_allPages = makeButton("All pages", "quiet");
    ElidedLabel* m_caption = new ElidedLabel("muted");
    QPushButton* m_fit = makeButton("Fit", "quiet");
    QPushButton* m_contrast = makeButton("Contrast", "quiet");
    QPushButton* m_enlarge = makeButton("Enlarge", "quiet");
    QActionGroup m_contrasts{this};
    std::optional<unsigned> m_channel;
    std::optional<bool> m_storedIsViewable;
};

} // namespace warptally
