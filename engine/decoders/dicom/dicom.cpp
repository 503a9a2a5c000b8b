// A DICOM file, or a folder of them. Each series is an entry, with its frames in slice order.
#include "engine/core/wording.h"
#include "engine/dataset/physical_values.h"
#include "engine/decoders/decoder.h"
#include "engine/decoders/dicom/frames.h"

#include <fmt/format.h>
#include <gdcmTrace.h>

#include <cmath>
#include <sstream>

namespace warptally {
namespace {

struct Slice {
    std::string name; ///< Of its file in the folder. Empty where a file was opened alone.
    std::uint64_t frames = 1;
    Polynomial scale = {}; ///< Empty where its frames differ in it.
    std::optional<ValueRange> padding = {};
    std::optional<double> depth = {};
    std::optional<double> number = {};
};

struct Series {
    DicomHeader first;
    std::vector<Slice> slices = {};
    bool isParallel = true;
};

/// What a process needs to read a series: whether its frames share a scale, and its files.
struct SeriesPlan {
    bool sharesScale = true;
    std::vector<std::string> names;
    std::vector<std::uint64_t> ends; ///< The frames up to the end of each file.

    std::string asLocator() const {
        std::string text = sharesScale ? "1" : "0";
        for (std::size_t file = 0; file < names.size(); ++file) {
            text += fmt::format(" {}/{}/", ends[file], names[file]);
        }
        return text;
    }

    static SeriesPlan fromLocator(const std::string& locator) {
        SeriesPlan plan;
        std::istringstream text(locator);
        text >> plan.sharesScale;
        for (std::uint64_t end = 0; text >> end && text.ignore();) {
            std::getline(text, plan.names.emplace_back(), '/');
            plan.ends.push_back(end);
        }
        return plan;
    }
};

/// Runs `work` on a file of the series, whose name a failure then has.
template <class Work>
auto withSlice(const InputFile& opened, const std::string& name, Work work) {
    const std::string place = name.empty() ? "" : "in '" + printable(name) + "', ";
    // GDCM aborts on many a file that is cut short, and in a series only this can say which.
    refuseOnCrash(place + "this DICOM file is cut short or damaged (GDCM stopped on it).");
    try {
        return work(name.empty() ? opened : InputFile(std::filesystem::path(opened.path()) / name, {}));
    } catch (const FileError& error) {
        throw DecodeError(opened.path(), place + error.problem);
    }
}

DicomFrames framesOf(const InputFile& file) {
    std::optional<DicomHeader> header = readDicomHeader(file);
    return header ? DicomFrames(file, *std::move(header))
                  : throw DecodeError(file.path(), "this DICOM file has no image.");
}

Axes axesOf(const DicomHeader& header, std::uint64_t frames, bool isSeries) {
    Axes axes{{header.pixels.rows}, {header.pixels.columns}};
    axes.insert(axes.begin(), frames > 1 ? 1 : 0, {frames, Axis::Depth, isSeries ? "slice" : "frame"});
    axes.insert(axes.end(), header.pixels.samples > 1 ? 1 : 0,
                header.pixels.samples == 3 ? colorAxis() : Axis{header.pixels.samples, Axis::Channel});
    return axes;
}

/// Stands for padding among values that are already scaled.
constexpr double scaledPadding = std::numeric_limits<double>::lowest();

DatasetInfo infoOf(const DicomHeader& header, bool sharesScale) {
    const DicomPixels& pixels = header.pixels;
    DatasetInfo info{"", "dicom", sharesScale ? pixels.type() : SampleType::F64};
    info.isCompressed = header.isEncapsulated;
    Declared& declared = info.declared;
    declared.unit = header.unit;
    if (header.hasLookupTable) {
        info.notices.emplace_back("This file has a modality lookup table, which is not applied.");
    }
    if (header.photometric == "PALETTE COLOR") {
        info.channels = {ChannelRole::Index};
        info.notices.emplace_back("This image has a palette. Its indexes are counted.");
    }
    if (!sharesScale) {
        declared.isPrescaled = true;
        declared.filler = scaledPadding;
        info.notices.emplace_back("These slices differ in their scale or their padding. The physical values of each "
                                  "are counted, without its padding.");
        return info;
    }
    info.storedBits = pixels.isFloat || pixels.bitsStored == 8 * bytesOf(info.type) ? 0 : pixels.bitsStored;
    declared.noData.assign(header.padding ? 1 : 0, spell(header.padding.value_or(ValueRange{})));
    const Polynomial& scale = header.scales.front();
    declared.scales.assign(scale == Polynomial{0, 1} ? 0 : 1, scale);
    declared.scaledByDefault = true;
    if (!declared.scales.empty() && isNarrow(info.type) && scale[1] == 1 && std::floor(scale[0]) == scale[0] &&
        std::abs(scale[0]) < 0x1p30) {
        const Value lowest = pixels.isSigned ? -info.ceiling() - 1 : 0;
        declared.wholeType =
            lowest + scale[0] >= -32768 && info.ceiling() + scale[0] <= 32767 ? SampleType::I16 : SampleType::I32;
    }
    return info;
}

class SeriesChunks final : public WholeChunks {
public:
    SeriesChunks(const Tiling& frames, InputFile opened, SeriesPlan plan, DicomFrames first)
        : WholeChunks(frames, plan.sharesScale ? bytesOf(first.header().pixels.type()) : sizeof(double)),
          m_opened(std::move(opened)), m_plan(std::move(plan)), m_pixels(first.header().pixels),
          m_current(std::move(first)) {}

private:
    Shape decode(const Box& tile, std::vector<std::byte>& samples) override {
        const std::uint64_t slice = m_plan.ends.back() > 1 ? tile.start[0] : 0;
        const auto file = static_cast<std::size_t>(std::ranges::upper_bound(m_plan.ends, slice) - m_plan.ends.begin());
        const std::uint64_t frame = slice - (file == 0 ? 0 : m_plan.ends[file - 1]);
        withSlice(m_opened, m_plan.names[file], [&](const InputFile& input) {
            if (file != m_file) {
                m_current = framesOf(input);
                m_file = file;
            }
            if (m_current.header().pixels != m_pixels || frame >= m_current.header().frames) {
                throw DecodeError(input.path(), "it has changed since the series was opened.");
            }
            m_current.decode(frame, samples);
        });
        if (!m_plan.sharesScale) {
            scale(frame, samples);
        }
        return stridesOf(tile.size, m_plan.sharesScale ? bytesOf(m_pixels.type()) : sizeof(double));
    }

    void scale(std::uint64_t frame, std::vector<std::byte>& samples) const {
        const DicomHeader& header = m_current.header();
        const Polynomial& own = header.scales[frame % header.scales.size()];
        const ValueRange padding = header.padding.value_or(ValueRange{1, 0});
        const SampleType type = m_pixels.type();
        const std::vector<std::byte> stored = samples;
        samples.resize(m_pixels.samplesInFrame() * sizeof(double));
        for (std::uint64_t i = 0; i < m_pixels.samplesInFrame(); ++i) {
            const Value value = valueAt(type, &stored[i * bytesOf(type)]);
            const double physical = value >= padding.low && value <= padding.high
                                        ? scaledPadding
                                        : static_cast<double>(value) * own[1] + own[0];
            std::memcpy(&samples[i * sizeof physical], &physical, sizeof physical);
        }
    }

    InputFile m_opened;
    SeriesPlan m_plan;
    DicomPixels m_pixels;
    DicomFrames m_current;
    std::size_t m_file = 0;
};

class DicomDecoder final : public Decoder {
public:
    explicit DicomDecoder(InputFile file) : m_opened(std::move(file)) {}

    DecoderListing list(const std::string& /*wanted*/) override {
        std::vector<Series> all;
        for (const std::string& name : fileNames()) {
            withSlice(m_opened, name, [&](const InputFile& file) {
                if (std::optional<DicomHeader> header =
                        name.empty() ? framesOf(file).header() : readDicomHeader(file)) {
                    header->data.clear();
                    addSlice(all, name, *header);
                }
            });
        }
        std::ranges::stable_sort(all, {}, [](const Series& series) { return series.first.seriesNumber; });
        DecoderListing listing;
        for (Series& series : all) {
            const SeriesPlan plan = planFor(series);
            const DatasetInfo info = infoOf(series.first, plan.sharesScale);
            const std::string name = fmt::format("series {}", series.first.seriesNumber.value_or(0));
            const bool isTaken = std::ranges::count(listing.entries, name, &Entry::name) != 0;
            listing.entries.push_back({all.size() == 1 ? ""
                                       : isTaken       ? fmt::format("{},{}", name, listing.entries.size())
                                                       : name,
                                       std::string(nameOf(physicalType(info.type, info.declared))),
                                       axesOf(series.first, plan.ends.back(), plan.names.size() > 1),
                                       Layout::RowMajor});
            listing.locators.push_back(plan.asLocator());
        }
        listing.preferred = largestOf(listing.entries);
        return listing;
    }

    Decoded open(const std::string& locator, std::uint64_t /*page*/, bool /*again*/) override {
        const SeriesPlan plan = SeriesPlan::fromLocator(locator);
        DicomFrames first = withSlice(m_opened, plan.names.at(0), framesOf);
        DatasetInfo info = infoOf(first.header(), plan.sharesScale);
        const Shape shape = shapeOf(axesOf(first.header(), plan.ends.back(), false));
        info.pixels = volumeOf(shape);
        Tiling frames{shape, shape};
        frames.tile[0] = plan.ends.back() > 1 ? 1 : shape[0];
        return {info, {}, std::make_shared<SeriesChunks>(frames, m_opened, plan, std::move(first))};
    }

private:
    /// In natural order. A file that is named .dcm must be DICOM, or a slice that is cut short would go unnoticed.
    std::vector<std::string> fileNames() const {
        if (m_opened.handle().size()) {
            return {""};
        }
        std::vector<std::string> names;
        for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(m_opened.path())) {
            const std::string name = entry.path().filename();
            const auto isDicom = [](const InputFile& file) { return bytesAt(file, 128, 4) == "DICM"; };
            if (entry.is_regular_file() && !name.starts_with('.') &&
                (lowerCase(name).ends_with(".dcm") ||
                 (hasContent(entry.path()) && withSlice(m_opened, name, isDicom)))) {
                names.push_back(name);
            }
        }
        std::ranges::sort(names, {}, naturalKey);
        return names;
    }

    /// Images of another size in the same series, such as a localiser, are a volume of their own.
    static void addSlice(std::vector<Series>& all, const std::string& name, const DicomHeader& header) {
        auto series = std::ranges::find_if(all, [&](const Series& each) {
            return each.first.series == header.series && each.first.pixels == header.pixels;
        });
        series = series != all.end() ? series : all.insert(all.end(), {header});
        for (std::size_t axis = 0; axis < header.normal.size(); ++axis) {
            series->isParallel &=
                header.depth && std::abs(header.normal.at(axis) - series->first.normal.at(axis)) < 1e-3;
        }
        const bool hasOneScale = std::ranges::count(header.scales, header.scales[0]) == std::ssize(header.scales);
        series->slices.push_back({name, header.frames, hasOneScale ? header.scales[0] : Polynomial(), header.padding,
                                  header.depth, header.instanceNumber});
    }

    static SeriesPlan planFor(Series& series) {
        std::ranges::stable_sort(series.slices, {}, [&](const Slice& slice) {
            return std::pair(series.isParallel ? slice.depth : std::nullopt, slice.number);
        });
        SeriesPlan plan;
        for (const Slice& slice : series.slices) {
            plan.sharesScale &= slice.scale == series.first.scales[0] && slice.padding == series.first.padding;
            plan.names.push_back(slice.name);
            plan.ends.push_back((plan.ends.empty() ? 0 : plan.ends.back()) + slice.frames);
        }
        return plan;
    }

    InputFile m_opened;
};

} // namespace

std::unique_ptr<Decoder> openDecoder(const InputFile& file) {
    gdcm::Trace::WarningOff();
    gdcm::Trace::ErrorOff();
    return std::make_unique<DicomDecoder>(file);
}

} // namespace warptally
