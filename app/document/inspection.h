// What Explore finds out beside the counts: previews, percentiles, findings, and where the selected values are.
#pragma once

#include "app/document/analysis_query.h"
#include "app/document/async_query.h"
#include "app/document/document.h"

namespace warptally {

/// Whatever reads all of the data waits until the count is complete, so that it never slows that.
class Inspection : public QObject {
    Q_OBJECT

public:
    explicit Inspection(Document& document);

    bool isWorking() const;
    /// Null where nothing is open, or a saved result.
    const DatasetInfo* data() const { return m_whole ? &m_whole->info : nullptr; }
    /// Null until the count is complete.
    std::shared_ptr<const Analysis> analysis() const { return m_analysis.analysis(); }
    /// Whether `analysis` goes with this result.
    bool isAbout(const Result& result) const { return m_analysis.isAbout(result); }
    bool isAnalyzing() const { return m_analysis.isWorking(); }

    const std::optional<ValueSelection>& selection() const { return m_selection; }
    void select(std::optional<ValueSelection> selection) { selectPairs(std::move(selection), {}); }
    /// With `pairs`, the selection has only a title.
    void selectPairs(std::optional<ValueSelection> selection, std::optional<PairSelection> pairs);
    const std::optional<PairSelection>& pairs() const { return m_pairs; }
    const std::shared_ptr<const Matches>& matches() const { return m_matches.answer(); }
    bool isSearching() const { return m_matches.isWorking(); }
    const std::shared_ptr<const Marks>& marks() const { return m_marks.answer(); }

    /// The page on show, among those that are counted.
    std::uint64_t page() const { return m_page; }
    void showPage(std::uint64_t page);
    /// The channels of the picture: one; red, green and blue, with or without alpha; or those of a composite.
    void showChannels(std::vector<unsigned> channels);
    /// What the preview has in sight, and how many pixels of the data go to one of the screen.
    void lookAt(const PixelRegion& area, std::uint64_t step);
    void goTo(const Place& place);

    // All of a page, and then what is in sight where that has more detail. Each may be null.
    std::array<std::shared_ptr<const Thumbnail>, 2> thumbnails() const {
        return {m_thumbnail.answer(), m_closeThumbnail.answer()};
    }
    std::array<std::shared_ptr<const Envelope>, 2> envelopes() const {
        return {m_envelope.answer(), m_closeEnvelope.answer()};
    }

signals:
    void changed();
    void placeWanted(const warptally::Place& place);
    /// In the preview, which stays as it is.
    void placeClicked(const warptally::Place& place);

private:
    void followDocument();
    void askForPreview();
    void askForMatches();
    OnNews onNews();

    Document& m_document;
    std::shared_ptr<const SourceInfo> m_whole;

    Channels m_countedChannels;
    std::optional<ValueSelection> m_selection;
    std::optional<PairSelection> m_pairs;
    bool m_seeksPage = false; ///< The selection is new, and the page on show may have none of it.
    std::uint64_t m_page = 0;
    std::vector<unsigned> m_channels{0};
    PixelRegion m_sight;
    std::uint64_t m_step = 1;
    AsyncQuery<DataQuery, Thumbnail> m_thumbnail;
    AsyncQuery<DataQuery, Thumbnail> m_closeThumbnail;
    AsyncQuery<DataQuery, Envelope> m_envelope;
    AsyncQuery<DataQuery, Envelope> m_closeEnvelope;
    AsyncQuery<DataQuery, Marks> m_marks;
    AsyncQuery<DataQuery, Matches> m_matches;
    AnalysisQuery m_analysis;
};

} // namespace warptally
