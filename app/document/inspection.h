// What Explore finds out beside the counts: previews, percentiles, findings, and where the selected values are.
#pragma once

#include "app/document/analyst.h"
#include "app/document/document.h"
#include "app/document/inquiry.h"
#include "engine/inspect/matches.h"
#include "engine/inspect/strip.h"
#include "engine/inspect/tile.h"
#include "engine/run/tensor_table.h"

namespace warptally {

/// Whatever reads all of the data waits until the count is complete, so that it never slows that.
class Inspection : public QObject {
    Q_OBJECT

public:
    explicit Inspection(Document& document);

    bool isWorking() const;
    /// Null where nothing is open, or a saved result.
    const WholeData* data() const { return m_whole.get(); }
    /// Null until the count is complete.
    std::shared_ptr<const Analysis> analysis() const { return m_analyst.analysis(); }
    /// Whether `analysis` goes with this result.
    bool isAbout(const Result& result) const { return m_analyst.isAbout(result); }
    bool isAnalyzing() const { return m_analyst.isWorking(); }
    const std::shared_ptr<const TensorRows>& tensors() const { return m_tensors.answer(); }

    const std::optional<Selection>& selection() const { return m_selection; }
    void select(std::optional<Selection> selection);
    const std::shared_ptr<const Matches>& matches() const { return m_matches.answer(); }
    bool isSearching() const { return m_matches.isWorking(); }
    const std::shared_ptr<const Marks>& marks() const { return m_marks.answer(); }

    /// The page on show, among those that are counted.
    std::uint64_t page() const { return m_page; }
    void showPage(std::uint64_t page);
    /// The channels of the picture: one, or red, green and blue, with or without alpha.
    void showChannels(std::vector<unsigned> channels);
    /// What the preview has in sight, and how many pixels of the data go to one of the screen.
    void lookAt(const PixelRegion& area, std::uint64_t step);
    void goTo(const Place& place);

    // All of a page, and then what is in sight where that has more detail. Each may be null.
    std::array<std::shared_ptr<const Tile>, 2> tiles() const { return {m_tile.answer(), m_closeTile.answer()}; }
    std::array<std::shared_ptr<const Strip>, 2> strips() const { return {m_strip.answer(), m_closeStrip.answer()}; }

signals:
    void changed();
    void placeWanted(const warptally::Place& place);

private:
    struct Look {
        std::shared_ptr<const WholeData> data;
        Grid grid = {};
        std::vector<unsigned> channels = {};
        Focus focus = {};
        Selection selection = {};

        bool operator==(const Look&) const = default;
    };
    struct TensorFile {
        std::shared_ptr<const WholeData> data;

        bool operator==(const TensorFile& other) const;
    };

    void followDocument();
    void askForPreview();
    void askForMatches();
    void forgetPreview();
    std::function<void(const std::optional<Failure>&)> onNews();

    Document& m_document;
    std::shared_ptr<const WholeData> m_whole;

    std::vector<std::string> m_countedChannels;
    std::optional<Selection> m_selection;
    bool m_seeksPage = false; ///< The selection is new, and the page on show may have none of it.
    std::uint64_t m_page = 0;
    std::vector<unsigned> m_channels{0};
    PixelRegion m_sight;
    std::uint64_t m_step = 1;
    Inquiry<Look, Tile> m_tile;
    Inquiry<Look, Tile> m_closeTile;
    Inquiry<Look, Strip> m_strip;
    Inquiry<Look, Strip> m_closeStrip;
    Inquiry<Look, Marks> m_marks;
    Inquiry<Look, Matches> m_matches;
    Analyst m_analyst;
    Inquiry<TensorFile, TensorRows> m_tensors;
};

} // namespace warptally
