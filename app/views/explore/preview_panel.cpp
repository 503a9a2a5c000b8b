#include "app/views/explore/preview_panel.h"

#include "app/document/parts.h"

#include <QMenu>

namespace warptally {

PreviewPanel::PreviewPanel(Document& document, Inspection& inspection)
    : m_document(document), m_inspection(inspection), m_view(new DataView(document, inspection)) {
    for (const char* const text : {"As &Stored", "&Minimum to Maximum", "S&tretched", "As the &Chart Is Zoomed"}) {
        QAction* const action = m_contrasts.addAction(text);
        action->setCheckable(true);
        action->setObjectName(QString(text).remove('&'));
        connect(action, &QAction::toggled, this, [this, action](bool checked) {
            if (checked) {
                m_view->setContrast(static_cast<Contrast>(contrasts().indexOf(action)));
            }
        });
    }
    auto* menu = new QMenu(this);
    menu->addActions(contrasts());
    connect(m_contrast, &QPushButton::clicked, menu,
            [this, menu] { menu->popup(m_contrast->mapToGlobal(m_contrast->rect().bottomLeft())); });
    m_caption->setObjectName("Caption");
    m_allPages->setCheckable(true);
    m_allPages->setToolTip("Count all pages together. The sliders then only turn the preview.");
    m_enlarge->setCheckable(true);
    m_view->setToolTip("Drag to count a region. The wheel zooms, and a drag with the right button pans.");

    m_stack->setLayout(makeRow({{m_pages, 1}, m_allPages}));
    QLayout* const tools = makeRow({{m_caption, 1}, m_fit, m_contrast, m_enlarge}, {2});
    setLayout(makeColumn({{m_view, 1}, m_stack, tools}, {4, {0, 2, 0, 0}}));

    connect(m_fit, &QPushButton::clicked, m_view, &DataView::fit);
    connect(m_pages, &PageSliders::turned, this, &PreviewPanel::turnTo);
    connect(m_allPages, &QPushButton::clicked, this, [this](bool all) {
        m_document.revise(
            [&](Request& request) { choosePage(request, all ? std::nullopt : std::optional(m_inspection.page())); });
    });
    connect(m_view, &DataView::changed, this, [this] {
        m_caption->setText(m_view->caption());
        m_fit->setVisible(m_view->viewport().zoom > 1);
    });
    connect(&document, &Document::changed, this, &PreviewPanel::refresh);
    connect(&inspection, &Inspection::changed, this, &PreviewPanel::refresh);
}

void PreviewPanel::showChannels(std::optional<unsigned> chosen, const std::vector<unsigned>& shown) {
    m_channel = chosen;
    m_shown = shown;
    refresh();
}

void PreviewPanel::turnTo(std::uint64_t page) {
    if (m_document.file() != nullptr && !pageAskedFor(*m_document.file(), *m_inspection.data())) {
        m_inspection.showPage(page);
    } else {
        m_document.adjust([page](Request& request) { choosePage(request, page); });
    }
}

void PreviewPanel::refresh() {
    const DatasetInfo* const whole = m_inspection.data();
    const FileSource* const file = m_document.file();
    const bool isPicture = whole != nullptr && whole->height != 0;
    const bool isStack = whole != nullptr && file != nullptr && whole->pages > 1;
    m_contrast->setVisible(isPicture);
    m_enlarge->setVisible(whole != nullptr || m_enlarge->isChecked());
    m_stack->setVisible(isStack);
    if (isStack) {
        const std::optional<std::uint64_t> page = pageAskedFor(*file, *whole);
        m_pages->showPage(whole->axes, whole->content, page.value_or(m_inspection.page()));
        m_allPages->setChecked(!page);
        m_allPages->setVisible(whole->files == 1);
    }
    if (!isPicture) {
        return;
    }
    const DatasetInfo& info = *whole;
    const bool viewable = info.type == SampleType::U8 && info.channels.front().role != ChannelRole::Index;
    const bool isNewKind = viewable != std::exchange(m_storedIsViewable, viewable);
    std::vector<unsigned> channels{m_channel < info.channelCount() ? m_channel.value_or(0) : 0};
    if (info.hasColors() && (!m_channel || m_document.result()->subset().luma)) {
        channels = {0, 1, 2};
        channels.insert(channels.end(), viewable && info.channels.back().role == ChannelRole::Alpha ? 1 : 0,
                        info.channelCount() - 1);
    } else if (!m_channel && isComposite(info) && m_shown.size() > 1 && m_shown.back() < info.channelCount()) {
        channels = m_shown;
    }
    m_inspection.showChannels(std::move(channels));
    if (isNewKind) {
        contrasts().at(static_cast<int>(viewable ? Contrast::AsStored : Contrast::Stretched))->setChecked(true);
    }
}

} // namespace warptally
