#include "engine/formats/pictures/exr_blocks.h"

#include "engine/core/host_buffer.h"
#include "engine/core/wording.h"
#include "engine/io/file_bytes.h"
#include "kernels/runtime/arithmetic.h"

#include <ImfChannelList.h>
#include <zlib.h>

#include <algorithm>
#include <array>

namespace warptally {
namespace {

/// What a block has of one channel.
struct ExrPatch {
    std::uint64_t width = 0;
    std::uint64_t height = 0;
    std::uint64_t bytes = 0;
};

ExrPatch exrPatchOf(const Imf::Channel& channel, const Imath::Box2i& window, const Imath::Box2i& area) {
    const auto samples = [](int origin, int first, int last, int step) {
        return static_cast<std::uint64_t>((last - origin) / step - (std::int64_t{first} - origin + step - 1) / step +
                                          1);
    };
    const std::uint64_t width = samples(window.min.x, area.min.x, area.max.x, channel.xSampling);
    const std::uint64_t height = samples(window.min.y, area.min.y, area.max.y, channel.ySampling);
    return {width, height, width * height * (channel.type == Imf::HALF ? 2 : 4)};
}

bool inflatesTo(std::string_view data, std::uint64_t bytes) {
    const HostBuffer unpacked(bytes);
    uLongf size = bytes;
    const int outcome = uncompress(reinterpret_cast<Bytef*>(unpacked.get()), &size,
                                   reinterpret_cast<const Bytef*>(data.data()), data.size());
    return (outcome == Z_OK || outcome == Z_BUF_ERROR) && size == bytes;
}

std::uint64_t lengthOfRuns(std::string_view data) {
    std::uint64_t length = 0;
    for (std::size_t at = 0; at < data.size();) {
        const std::uint64_t code = littleAt(data, at, 1);
        length += code < 128 ? code + 1 : 256 - code;
        at += code < 128 ? 2 : 257 - code;
    }
    return length;
}

enum class DwaScheme { Deflate, LossyDct, Rle };

/// Each rule is a channel's name after its last dot, a zero, a byte of flags, and a type. The last that fits decides.
DwaScheme dwaSchemeOf(std::string_view rules, const std::string& name, Imf::PixelType type) {
    DwaScheme scheme = DwaScheme::Deflate;
    for (std::size_t end = 0; (end = rules.find('\0')) < rules.size() && end + 3 <= rules.size();
         rules.remove_prefix(end + 3)) {
        const std::uint64_t flags = littleAt(rules, end + 1, 1);
        if (rules[end + 2] == type && rules.substr(0, end) == ((flags & 1) != 0 ? lowerCase(name) : name)) {
            scheme = static_cast<DwaScheme>(flags >> 2 & 3);
        }
    }
    return scheme;
}

/// Blocks of the first versions list no rules.
DwaScheme oldDwaSchemeOf(const std::string& name, Imf::PixelType type) {
    constexpr auto colors =
        std::to_array<std::string_view>({"r", "red", "g", "grn", "green", "b", "blu", "blue", "y", "by", "ry"});
    if (type != Imf::UINT && std::ranges::count(colors, lowerCase(name)) != 0) {
        return DwaScheme::LossyDct;
    }
    return lowerCase(name) == "a" ? DwaScheme::Rle : DwaScheme::Deflate;
}

/// It begins with the sizes of its sections. The library holds most of them against the sections, and none against the
/// channels.
bool isWholeDwaBlock(std::string_view data, const Imf::Header& header, const Imath::Box2i& area) {
    enum Field { Version, DeflatedBytes = 2, AcBytes, RunSamples = 7, DcCount = 9, Rules = 11 };
    const auto field = [&](Field which) { return littleAt(data, 8 * which, 8); };
    const bool listsRules = field(Version) >= 2;
    const std::size_t start = 8 * Rules;
    const std::size_t ruleBytes = listsRules ? littleAt(data, start, 2) : 0;
    if (data.size() < start + ruleBytes || (listsRules && ruleBytes < 2)) {
        return false;
    }
    std::uint64_t deflated = 0;
    std::uint64_t inRuns = 0;
    std::uint64_t dctBlocks = 0;
    for (auto each = header.channels().begin(); each != header.channels().end(); ++each) {
        const std::string whole = each.name();
        const std::string name = whole.substr(whole.rfind('.') + 1);
        const DwaScheme scheme = listsRules
                                     ? dwaSchemeOf(data.substr(start + 2, ruleBytes - 2), name, each.channel().type)
                                     : oldDwaSchemeOf(name, each.channel().type);
        const ExrPatch patch = exrPatchOf(each.channel(), header.dataWindow(), area);
        deflated += scheme == DwaScheme::Deflate ? patch.bytes : 0;
        inRuns += scheme == DwaScheme::Rle ? patch.bytes : 0;
        dctBlocks += scheme == DwaScheme::LossyDct ? divideUp(patch.width, 8) * divideUp(patch.height, 8) : 0;
    }
    return field(RunSamples) >= inRuns && field(DcCount) >= dctBlocks && (dctBlocks == 0 || field(AcBytes) != 0) &&
           (deflated == 0 || inflatesTo(data.substr(start + ruleBytes, field(DeflatedBytes)), deflated));
}

bool isWholeExrBlock(const InputFile& file, std::uint64_t offset, std::uint64_t bytes, const Imf::Header& header,
                     const Imath::Box2i& area) {
    std::uint64_t wanted = 0;
    for (auto each = header.channels().begin(); each != header.channels().end(); ++each) {
        wanted += exrPatchOf(each.channel(), header.dataWindow(), area).bytes;
    }
    if (bytes >= wanted) {
        return true; // Any codec stores a block as it is where it cannot shrink it.
    }
    switch (header.compression()) {
    case Imf::NO_COMPRESSION:
        return false;
    case Imf::RLE_COMPRESSION:
        return lengthOfRuns(bytesAt(file, offset, bytes)) >= wanted;
    case Imf::ZIPS_COMPRESSION:
    case Imf::ZIP_COMPRESSION:
        return inflatesTo(bytesAt(file, offset, bytes), wanted);
    case Imf::DWAA_COMPRESSION:
    case Imf::DWAB_COMPRESSION:
        return isWholeDwaBlock(bytesAt(file, offset, bytes), header, area);
    default:
        return bytes != 0; // These write all their samples or fail, once they have any data.
    }
}

} // namespace

void requireWholeExrBlock(const InputFile& file, std::uint64_t offset, std::uint64_t bytes, const Imf::Header& header,
                          const Imath::Box2i& area) {
    if (!isWholeExrBlock(file, offset, bytes, header, area)) {
        refuseDamaged(file, "OpenEXR", "a block holds fewer samples than it covers");
    }
}

} // namespace warptally
