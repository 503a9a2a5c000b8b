#include "app/options/count_options.h"

#include "app/options/values.h"
#include "engine/core/errors.h"
#include "engine/core/wording.h"
#include "engine/synthetic/built_in_samples.h"

namespace warptally {

using Text = const std::string&;

void CountOptions::addBinOptions(Options& options) {
    options.group("Bins");
    options.value(
        "--bins", "N|auto",
        "This many bins of equal width; count and the window also take auto, which suits the steps between the values",
        [this](Text text) {
            automaticBins = lowerCase(text) == "auto";
            bins.bins = automaticBins ? std::nullopt : std::optional(parseCount(text, maxBins));
        });
    options.value("--bin-width", "W", "Bins of this width", [this](Text text) { bins.width = parseNumber(text); });
    options.flag("--exact", bins.exact, "A bin for each distinct value (types of at most 16 bits)");
    options.value("--edges", "E0,E1,E2", "Bins between these edges", [this](Text text) {
        for (const std::string& edge : splitAtCommas(text)) {
            bins.edges.push_back(parseNumber(edge));
        }
    });
    options.value("--range", "LO:HI", "What the bins span; by default, the data",
                  [this](Text text) { bins.range = parseInterval(text); });
    options.flag("--open-end", bins.openEnd, "Count samples that equal HI as above, not in the last bin");
    options.flag("--log-bins", bins.logarithmic, "Bins of equal ratio");
}

void CountOptions::addDataOptions(Options& options) {
    addBinOptions(options);
    addReadingOptions(options);
}

std::vector<std::string> CountOptions::inputs() const {
    std::vector<std::string> paths = file.otherPaths;
    paths.insert(paths.end(), {file.path, file.mask.value_or(""), kernelFile.value_or("")});
    return paths;
}

void CountOptions::addReadingOptions(Options& options) {
    options.group("Reading");
    RawOptions& raw = file.raw;
    options.flag("--raw", raw.forced, "Count the bytes of any file, even a picture");
    options.value("--type", "T", "Raw samples: u8 i8 u16 i16 u32 i32 u64 i64 f16 bf16 f32 f64",
                  [&raw](Text text) { raw.type = sampleTypeNamed(text); });
    options.choice("--endian", {"little", "big"}, "Byte order of raw samples",
                   [&raw](std::size_t index) { raw.bigEndian = index == 1; });
    options.value("--offset", "BYTES", "Where raw samples start", [&raw](Text text) { raw.offset = parseCount(text); });
    options.value("--length", "BYTES", "How much raw data to count",
                  [&raw](Text text) { raw.length = parseCount(text); });
    options.value("--channels", "N", "Interleaved channels of raw data or an array",
                  [&raw](Text text) { raw.channels = static_cast<unsigned>(parseCount(text, maxChannels)); });
    options.value("--channel-axis", "K",
                  "The axis of an array that gives the channels: from 0, or negative from the end",
                  [this](Text text) { file.selection.channelAxis = parseIndex(text); });
    options.value("--width", "W", "Pixels in a row of raw data", [&raw](Text text) { raw.width = parseCount(text); });
    options.value("--stride", "BYTES", "From one row of raw data to the next",
                  [&raw](Text text) { raw.stride = parseCount(text); });
    options.value("--roi", "X,Y,W,H", "Count only this rectangle of a picture",
                  [this](Text text) { file.subset.roi = parseRegion(text); });
    options.flag("--luma", file.subset.luma, "Count the luma that is derived from red, green and blue");
    options.value(
        "--page", "N|all|each",
        "Page of a stack or plane of an array, from 0, or all together; with each, a region is cut from every plane",
        [this](Text text) {
            eachPage = lowerCase(text) == "each";
            file.selection.allPages = eachPage || lowerCase(text) == "all";
            file.selection.page = file.selection.allPages ? std::nullopt : std::optional(parseCount(text));
        });
    options.value("--entry,--tensor", "NAME",
                  "An array of the file: a tensor, an HDF5 or Zarr path, a variable, a FITS image or a column",
                  [this](Text text) { file.selection.entry = text; });
    options.value("--column", "NAME", "Column of a table, by name or by number from 1", [this](Text text) {
        file.selection.entry = text;
        file.asTable = true;
    });
    options.choice("--decimal", {"point", "comma"}, "Decimal mark of a table that leaves it in doubt",
                   [this](std::size_t index) { file.decimal = index == 0 ? DecimalMark::Point : DecimalMark::Comma; });
    options.value("--header", "LINE|none", "Line of a table that has the names, from 1", [this](Text text) {
        file.lines.header = parseHeader(text);
        file.asTable = true;
    });
    options.value("--lines", "FIRST:LAST", "Lines of a table that have the data; either end may be left open",
                  [this](Text text) {
                      std::tie(file.lines.first, file.lines.last) = parseLines(text);
                      file.asTable = true;
                  });
    options.value("--ignore", "X...", "Leave out a value, a range LO:HI or transparent pixels; none counts no-data too",
                  [this](Text text) { addIgnored(text, file.subset.ignored, file.keepsNoData); });
    options.value("--mask", "FILE", "Count only the pixels where this picture or array is not 0",
                  [this](Text text) { file.mask = text; });
    options.choice("--values", {"stored", "physical"}, "Whether a scale that the file declares is applied",
                   [this](std::size_t index) { file.values = index == 0 ? ValueKind::Stored : ValueKind::Physical; });
    options.choice("--palette", {"index", "color"}, "What to count of a palette picture",
                   [this](std::size_t index) { file.palette = index == 0 ? PaletteUse::Index : PaletteUse::Color; });
    std::string samples;
    for (const BuiltInSample& each : builtInSamples()) {
        samples.append(" ").append(each.id);
    }
    options.value("--sample", "NAME", "A built-in sample, in place of a file:" + samples,
                  [this](Text text) { sample = text; });
}

void CountOptions::addChannelOption(Options& options) {
    options.value("--channel", "NAME", "Show only this channel, in bins and with findings of its own",
                  [this](Text text) { channel = text; });
}

void CountOptions::addMethodOptions(Options& options) {
    addChannelOption(options);
    addCountingOptions(options);
}

void CountOptions::addCountingOptions(Options& options) {
    options.group("Counting");
    options.value("--method", "ID", "One of 'warptally-cli methods'; by default, auto",
                  [this](Text text) { method = text; });
    options.flag("--emulate", emulate, "Run a GPU method's kernel on the CPU (small input only)");
    addTuningOptions(options);
}

void CountOptions::addTuningOptions(Options& options) {
    addKernelOptions(options);
    options.value("--device", "N", "Use this card of 'warptally-cli devices'",
                  [this](Text text) { device = static_cast<int>(parseCount(text, 1023)); });
}

Request CountOptions::request() const {
    if (automaticBins && (bins.width || bins.exact || !bins.edges.empty() || bins.logarithmic)) {
        throw UsageError(Option::Bins,
                         "auto chooses even bins by itself. Leave out their width, their edges and their spacing.");
    }
    return {source(), bins, method, settings, device, emulate, sharedKilobytes, automaticBins, channel};
}

const BinOptions& CountOptions::givenBins() const {
    return automaticBins ? throw UsageError(Option::Bins, "only count takes auto. Give a number.") : bins;
}

Source CountOptions::source() const {
    if (sample && file.mask) {
        throw UsageError(Option::Mask, "a built-in sample takes none.");
    }
    FileSource chosen = file;
    // Unless planes are asked for, a region of an array is a run of its samples. A taller one can only be a rectangle.
    const std::optional<PixelRegion>& roi = file.subset.roi;
    const bool isRectangle = eachPage || (file.selection.allPages && roi && (roi->y != 0 || roi->height != 1));
    chosen.selection.asOneRow = roi && !file.selection.page && !isRectangle;
    return sample ? Source(SampleSource{*sample, file.subset}) : Source(chosen);
}

void CountOptions::requireOneInput(const std::string& command) const {
    if (file.path.empty() != sample.has_value()) {
        throw UsageError(command + " needs one FILE, or - for standard input, or --sample.");
    }
}

void CountOptions::addKernelOptions(Options& options) {
    options.value("--set", "NAME=VALUE...", "A method's parameter",
                  [this](Text text) { parseSetting(text, settings); });
    options.choice("--shared-kb", {"48", "64", "99"}, "Plan as for a card with this much shared memory a block",
                   [this](std::size_t index) { sharedKilobytes = sharedMemoryCaps.at(index); });
}

} // namespace warptally
