#include "app/document/inspection.h"

namespace warptally {
namespace {

constexpr std::uint64_t overviewCells = 1024;

/// As from one page of a stack to the next.
bool isAlike(const DatasetInfo& a, const DatasetInfo& b) {
    return a.path == b.path && a.type == b.type && a.channels == b.channels && frameOf(a) == frameOf(b) &&
           a.entry == b.entry;
}

} // namespace

Inspection::Inspection(Document& document)
    : m_document(document), m_thumbnail(this, onNews(), std::bind_front(&Engine::thumbnail, &document.engine())),
      m_closeThumbnail(this, onNews(), std::bind_front(&Engine::thumbnail, &document.engine())),
      m_envelope(this, onNews(), std::bind_front(&Engine::envelope, &document.engine())),
      m_closeEnvelope(this, onNews(), std::bind_front(&Engine::envelope, &document.engine())),
      m_marks(this, onNews(), std::bind_front(&Engine::mark, &document.engine())),
      m_matches(this, onNews(), std::bind_front(&Engine::find, &document.engine())),
      m_analysis(this, onNews(), document.engine()) {
    connect(&document, &Document::changed, this, &Inspection::followDocument);
}

OnNews Inspection::onNews() {
    return [this](const std::optional<Diagnostic>& failure) {
        if (failure) {
            m_document.reportFailure(*failure);
        }
        if (m_seeksPage && !isSearching() && matches()) {
            m_seeksPage = false;
            if (!matches()->byPage.empty() && !matches()->byPage.contains(m_page)) {
                showPage(matches()->byPage.begin()->first);
            }
        }
        emit changed();
    };
}

bool Inspection::isWorking() const {
    return m_thumbnail.isWorking() || m_closeThumbnail.isWorking() || m_envelope.isWorking() ||
           m_closeEnvelope.isWorking() || m_marks.isWorking() || m_matches.isWorking() || m_analysis.isWorking();
}

void Inspection::followDocument() {
    const std::shared_ptr<const Result>& result = m_document.result();
    if (result == m_analysis.subject() && result) {
        return;
    }
    const std::shared_ptr<const SourceInfo> whole = result ? result->whole : nullptr;
    if (m_pairs && (!m_analysis.subject() || whole != m_whole || result->subset() != m_analysis.subject()->subset())) {
        m_selection.reset(); // Its pairs name the data as it was.
    }
    if (whole != m_whole) {
        if (!whole || !m_whole || !isAlike(whole->info, m_whole->info)) {
            m_thumbnail.forget();
            m_closeThumbnail.forget();
            m_selection.reset();
            m_sight = {};
        }
        m_page = 0;
        m_envelope.forget();
        m_closeEnvelope.forget();
        m_whole = whole;
    }
    if (result && result->source.channels != m_countedChannels) {
        m_countedChannels = result->source.channels;
        m_selection.reset();
    }
    if (result && m_analysis.subject() && result->subset().ignored != m_analysis.subject()->subset().ignored) {
        m_selection.reset(); // It is usually what has just been left out.
    }
    m_pairs = m_selection ? m_pairs : std::nullopt;
    m_analysis.follow(result);
    askForPreview();
    askForMatches();
    emit changed();
}

void Inspection::askForPreview() {
    if (!m_whole || m_whole->info.pixels == 0) {
        return;
    }
    const DatasetInfo& info = m_whole->info;
    const PixelRegion frame = frameOf(info);
    const Grid all = gridOver(frame, frame, divideUp(std::max(frame.width, frame.height), overviewCells), m_page);
    const Grid close = gridOver(m_sight, frame, m_step, m_page);
    const Subset subset = m_document.result() ? m_document.result()->subset() : Subset{};
    const Subset rules{{}, subset.luma && subset.ignored != Ignored{}, subset.ignored};
    const bool isCloser = close.area.pixels() != 0 && close.step < all.step;
    if (info.height != 0) {
        if (m_channels.back() >= info.channelCount()) {
            return; // They were chosen for other data, and the view is about to choose again.
        }
        if (const std::optional<DataQuery>& was = m_closeThumbnail.question();
            !isCloser || (was && (was->data != m_whole || was->grid.page != m_page || was->channels != m_channels))) {
            m_closeThumbnail.forget();
        }
        m_thumbnail.ask({m_whole, all, m_channels, rules});
        if (isCloser) {
            m_closeThumbnail.ask({m_whole, close, m_channels, rules});
        }
    } else if (m_analysis.subject() || m_envelope.question()) {
        m_envelope.ask({m_whole, all, {}, rules});
        if (isCloser && close.area != frame) {
            m_closeEnvelope.ask({m_whole, close, {}, rules});
        } else {
            m_closeEnvelope.forget();
        }
    }
}

void Inspection::askForMatches() {
    if (!m_selection || !m_analysis.subject() || !m_whole || m_whole->info.pixels == 0) {
        m_marks.forget();
        m_matches.forget();
        return;
    }
    const Subset subset = m_analysis.subject()->subset();
    m_matches.ask({m_whole, {}, {}, subset, *m_selection, m_pairs});
    if (const Grid grid = gridOver(m_sight, frameOf(m_whole->info), m_step, m_page); grid.area.pixels() != 0) {
        m_marks.ask({m_whole, grid, {}, subset, *m_selection, m_pairs});
    }
}

void Inspection::selectPairs(std::optional<ValueSelection> selection, std::optional<PairSelection> pairs) {
    // A chart or a finding of the counts before these may still be on show.
    if (selection && !pairs && !areAmong(selection->channels, m_countedChannels.size())) {
        return;
    }
    if (selection != m_selection || pairs != m_pairs) {
        m_pairs = std::move(pairs);
        m_selection = std::move(selection);
        m_seeksPage = true;
        askForMatches();
        emit changed();
    }
}

void Inspection::showPage(std::uint64_t page) {
    if (m_whole && page != m_page && page * frameOf(m_whole->info).pixels() < m_whole->info.pixels) {
        m_page = page;
        askForPreview();
        askForMatches();
        emit changed();
    }
}

void Inspection::showChannels(std::vector<unsigned> channels) {
    m_channels = std::move(channels);
    askForPreview();
}

void Inspection::lookAt(const PixelRegion& area, std::uint64_t step) {
    m_sight = area;
    m_step = step;
    askForPreview();
    askForMatches();
}

void Inspection::goTo(const Place& place) {
    showPage(place.page);
    emit placeWanted(place);
}

} // namespace warptally
