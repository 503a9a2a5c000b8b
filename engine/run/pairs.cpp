#include "engine/run/pairs.h"

#include "engine/core/wording.h"
#include "engine/dataset/array_view.h"
#include "engine/formats/formats.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace warptally {
namespace {

/// A picture in Fortran order is turned, so that its pixels pair with those of any other.
std::shared_ptr<Dataset> openInRows(const Source& source, const std::stop_token& stop) {
    return openSubset(pictureInRows(openWhole(source, stop), stop), subsetOf(source));
}

/// A name is that of a channel where there are several, and otherwise of a column or an entry.
Pairs::Side openSide(Source source, const std::optional<std::string>& name, Option option,
                     std::shared_ptr<Dataset> known, const std::stop_token& stop) {
    auto* const file = std::get_if<FileSource>(&source);
    const Format* const format =
        file != nullptr && name && file->raw == RawOptions{} ? formatSuggestedBy(file->path) : nullptr;
    const bool isTable = format != nullptr && format->content == Content::Table;
    Pairs::Side side{known || isTable ? std::move(known) : openInRows(source, stop)};
    if (file != nullptr && name &&
        (!side.dataset || (side.dataset->info().channelCount() == 1 && !side.dataset->info().entries.empty()))) {
        file->selection.entry = name;
        file->asTable |= isTable;
        side.dataset = openInRows(source, stop);
    } else if (name) {
        try {
            side.channel = channelIndex(side.dataset->info(), *name);
        } catch (const UsageError& error) {
            throw UsageError(option, error.diagnostic.text);
        }
    }
    const DatasetInfo& info = side.dataset->info();
    if (info.channelCount() > 1 && (!name || (file != nullptr && file->selection.entry == name))) {
        throw UsageError(option,
                         info.path + " has several channels, so name one: " + someNames(namesOf(info.channels)) + ".");
    }
    side.name = info.channelCount() > 1 || info.content == Content::Table ? info.channels[side.channel].name
                : info.entries.size() > 1                                 ? info.entry
                                          : std::filesystem::path(info.path).filename().string();
    return side;
}

/// Of what is counted, without channels and axes of length 1.
Shape pairedShapeOf(const DatasetInfo& info) {
    Shape shape = info.height != 0 && !info.page ? shapeOf(pageAxesOf(info.axes)) : Shape();
    shape.insert(shape.end(), {info.height, info.height != 0 ? info.width : info.pixels});
    std::erase_if(shape, [](std::uint64_t length) { return length < 2; });
    return shape;
}

} // namespace

Pairs::Pairs(const PairSource& source, const std::stop_token& stop) : m_lag(source.withNext ? 1 : 0) {
    if (source.withNext ? source.y || source.yName : !source.y && (!source.xName || !source.yName)) {
        throw UsageError(source.withNext || source.xName ? Option::Y : Option::X,
                         source.withNext ? "the next sample is the second of each pair, so there is no other to name."
                                         : "name two channels or columns of the file, or give a second file.");
    }
    m_sides[0] = openSide(source.x, source.xName, Option::X, nullptr, stop);
    const DatasetInfo& x = m_sides[0].dataset->info();
    m_sides[1] = source.withNext ? m_sides[0]
                                 : openSide(source.y.value_or(source.x), source.yName, Option::Y,
                                            !source.y && x.channelCount() > 1 ? m_sides[0].dataset : nullptr, stop);
    m_sides[1].name = source.withNext ? "the next sample" : m_sides[1].name;
    const DatasetInfo& y = m_sides[1].dataset->info();
    if (source.y && m_sides[0].name == m_sides[1].name && x.path != y.path) {
        for (Side& side : m_sides) {
            side.name += " of " + std::filesystem::path(side.dataset->info().path).filename().string();
        }
    }
    if (x.pixels != y.pixels || pairedShapeOf(x) != pairedShapeOf(y)) {
        throw FileError(y.path,
                        fmt::format("its samples have the shape ({}), and those of {} have ({}), so they do not pair.",
                                    fmt::join(pairedShapeOf(y), ", "), x.path, fmt::join(pairedShapeOf(x), ", ")));
    }
    if (x.isColumnMajor() != y.isColumnMajor() || (!source.y && x.lines.first != y.lines.first)) {
        throw FileError(y.path,
                        x.content == Content::Table
                            ? "the two columns begin on different lines. Say which lines have the data."
                            : "only one of the two arrays is in Fortran order. Pair a page of each.",
                        {{x.content == Content::Table ? Option::Lines : Option::Page}});
    }
}

std::uint64_t Pairs::size() const {
    return std::max(m_sides[0].dataset->info().pixels, m_lag) - m_lag;
}

void Pairs::forEachRun(const std::stop_token& stop,
                       const std::function<void(const std::array<SampleView, 2>&)>& visit) const {
    Dataset& x = *m_sides[0].dataset;
    Dataset& y = *m_sides[1].dataset;
    const std::uint64_t most = roundUp(divideUp(4 * mebibyte, std::max(x.info().pixelBytes(), y.info().pixelBytes())),
                                       std::max(x.granule(), y.granule()));
    ReadBuffer xs(x, std::min(most, size()) + m_lag);
    ReadBuffer ys(y, std::min(most, size()));
    for (std::uint64_t first = 0; first < size(); first += most) {
        throwIfStopped(stop);
        const std::uint64_t count = std::min(most, size() - first);
        const SampleView run = xs.read(first, count + m_lag);
        visit({run.run(0, count), &x == &y ? run.run(m_lag, count) : ys.read(first, count)});
    }
}

HitSource hitsOf(const PairSelection& selection, const std::stop_token& stop) {
    return [selection, stop](const VisitHits& visit) {
        const Pairs pairs(selection.pairs, stop);
        std::array<std::vector<std::uint8_t>, 2> hits;
        std::uint64_t first = 0;
        pairs.forEachRun(stop, [&](const std::array<SampleView, 2>& runs) {
            for (std::size_t side = 0; side < 2; ++side) {
                findHits(runs[side], {"", runs[side].type, {pairs.sides()[side].channel}, {selection.keys[side]}},
                         hits[side]);
            }
            std::ranges::transform(hits[0], hits[1], hits[0].begin(), std::bit_and<std::uint8_t>());
            visit(hits[0], first);
            first += runs[0].width;
        });
    };
}

} // namespace warptally
