#include "engine/formats/tiff/handle.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>

namespace warptally {
namespace {

/// What a buffer holds before it is decoded into, so that bytes show that were not written.
constexpr std::byte unwrittenMark{0xa5};

/// The first complaint of the libtiff call that this thread is in.
thread_local std::string complaint;

void onError(const char* /*module*/, const char* format, va_list arguments) {
    if (complaint.empty()) {
        std::array<char, 256> text{};
        std::vsnprintf(text.data(), text.size(), format, arguments);
        complaint = text.data();
    }
}

/// Whether that call decodes a tile. At the edge of a page, a tile's JPEG may be cropped to what is visible.
thread_local bool inTile = false;

/// Most warnings are about tags. These are from codecs that fill in or pass over what they could not decode.
void onWarning(const char* module, const char* format, va_list arguments) {
    std::array<char, 256> text{};
    std::vsnprintf(text.data(), text.size(), format, arguments);
    constexpr std::array signs{"Premature",       "Corrupt JPEG",         "Line length mismatch",
                               "Not enough data", "Terminating PackBits", "Only decoded",
                               "stride "};
    const std::string_view warning = text.data();
    const bool isDamage = std::ranges::any_of(signs, [&](const char* sign) { return warning.starts_with(sign); }) ||
                          (!inTile && warning.starts_with("Improper JPEG strip"));
    if (complaint.empty() && isDamage) {
        complaint = module == nullptr ? warning : std::string(module).append(": ").append(warning);
    }
}

/// A message that is handled goes no further, so the host program's own handlers do not see it.
template <TIFFErrorHandler Handler>
int handled(TIFF* /*tiff*/, void* /*user*/, const char* module, const char* format, va_list arguments) {
    Handler(module, format, arguments);
    return 1;
}

/// libtiff carries on without a tag that it cannot read: with no colour map, a palette picture becomes grey.
void requireValuesOf(TiffTags& tags) {
    constexpr auto essential =
        std::to_array<std::uint16_t>({TIFFTAG_BITSPERSAMPLE, TIFFTAG_STRIPOFFSETS, TIFFTAG_STRIPBYTECOUNTS,
                                      TIFFTAG_TILEOFFSETS, TIFFTAG_TILEBYTECOUNTS, TIFFTAG_EXTRASAMPLES,
                                      TIFFTAG_SAMPLEFORMAT, TIFFTAG_JPEGTABLES, private_tag::lercParameters});
    for (std::size_t index = 0; index < tags.size(); ++index) {
        const TiffTag tag = tags.at(index);
        if (tags.isCutShort(tag) &&
            (std::ranges::count(essential, tag.number) != 0 ||
             (tag.number == TIFFTAG_COLORMAP && tags.value(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_PALETTE))) {
            refuseCutShort(tags.file(), "TIFF");
        }
    }
}

} // namespace

TiffHandle::TiffHandle(const InputFile& file, std::uint64_t directory) : m_file(file), m_directory(directory) {
    TiffTags tags(file, directory);
    requireValuesOf(tags);
    m_patches = tiffPatchesFor(tags);
    complaint.clear();
    open();
    require(m_tiff != nullptr);
    m_passedEnd = false; // A tag that libtiff could do without may have led there.
    if (field<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE) == COMPRESSION_JPEG) {
        TIFFSetField(m_tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    }
}

void TiffHandle::open() {
    const auto onWrite = [](thandle_t, void*, tmsize_t) { return tmsize_t{-1}; };
    const auto onClose = [](thandle_t) { return 0; };
    const auto onSize = [](thandle_t self) -> toff_t { return static_cast<TiffHandle*>(self)->m_file.size(); };
#if TIFFLIB_VERSION >= 20221213
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                               TIFFOpenOptionsFree);
    if (!options) {
        throw std::bad_alloc();
    }
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), handled<onError>, nullptr);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), handled<onWarning>, nullptr);
    m_tiff = TIFFClientOpenExt("TIFF", "rm", this, onRead, onWrite, onSeek, onClose, onSize, nullptr, nullptr,
                               options.get());
#else
    // Before 4.5, libtiff has only handlers for the whole process. They are set each time, because a host program may
    // have replaced them.
    TIFFSetErrorHandler(onError);
    TIFFSetWarningHandler(onWarning);
    m_tiff = TIFFClientOpen("TIFF", "rm", this, onRead, onWrite, onSeek, onClose, onSize, nullptr, nullptr);
#endif
}

TiffHandle::~TiffHandle() {
    TIFFClose(m_tiff);
}

tmsize_t TiffHandle::onRead(thandle_t self, void* target, tmsize_t size) {
    auto& handle = *static_cast<TiffHandle*>(self);
    try {
        const std::span wanted(static_cast<std::byte*>(target), static_cast<std::size_t>(size));
        const std::size_t got = handle.m_file.readUpTo(handle.m_position, wanted);
        applyPatches(handle.m_patches, handle.m_position, wanted.first(got));
        handle.m_position += got;
        handle.m_passedEnd |= got < wanted.size();
        return static_cast<tmsize_t>(got);
    } catch (const FileError&) {
        handle.m_readFailure = std::current_exception();
        return -1;
    }
}

toff_t TiffHandle::onSeek(thandle_t self, toff_t offset, int whence) {
    auto& handle = *static_cast<TiffHandle*>(self);
    const std::uint64_t origin = whence == SEEK_CUR ? handle.m_position : 0;
    handle.m_position = (whence == SEEK_END ? handle.m_file.size() : origin) + offset;
    return handle.m_position;
}

void TiffHandle::require(bool succeeded) const {
    if (succeeded) {
        return;
    }
    if (m_readFailure) {
        std::rethrow_exception(m_readFailure);
    }
    if (m_passedEnd) {
        refuseCutShort(m_file, "TIFF");
    }
    refuseDamaged(m_file, "TIFF", complaint.empty() ? "its data ends early" : complaint);
}

std::size_t TiffHandle::sampleBytes() const {
    const auto bits = field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE, 1);
    return bits % 8 == 0 ? bits / 8 : 1;
}

void TiffHandle::decodeUnchecked(std::uint32_t piece, std::span<std::byte> target) {
    complaint.clear();
    inTile = TIFFIsTiled(m_tiff) != 0;
    const auto size = static_cast<tmsize_t>(target.size());
    const auto read = inTile ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
    require(read(m_tiff, piece, target.data(), size) == size && complaint.empty());
}

/// Several codecs succeed with a picture that is smaller than its strip or tile. All begin at the top left, so the last
/// wanted sample tells. A byte that was written cannot equal two different marks.
void TiffHandle::decode(std::uint32_t piece, std::span<std::byte> target, std::size_t wantedBytes) {
    const auto compression = field<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    if (compression == COMPRESSION_ADOBE_DEFLATE || compression == COMPRESSION_DEFLATE) {
        inflate(piece, target);
        return;
    }
    const std::span<std::byte> corner = target.first(wantedBytes).last(sampleBytes());
    unsigned unchanged = ~0U; // A bit for each byte of the corner.
    for (const std::byte mark : {unwrittenMark, ~unwrittenMark}) {
        std::ranges::fill(corner, mark);
        decodeUnchecked(piece, target);
        unsigned marked = 0;
        for (const std::byte byte : corner) {
            marked = marked << 1 | (byte == mark ? 1 : 0);
        }
        unchanged &= marked;
        if (unchanged == 0) {
            return;
        }
    }
    refuseDamaged(m_file, "TIFF", "the picture in a strip or tile is smaller than that strip or tile");
}

/// A stream may hold more than its strip, as where the last strip is padded. libdeflate then stops before the match or
/// block that does not fit, and libtiff takes that for success. zlib is slower, and fills the strip.
void TiffHandle::inflate(std::uint32_t piece, std::span<std::byte> target) {
    const std::size_t size = sampleBytes();
    const bool planar = field<std::uint16_t>(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) == PLANARCONFIG_SEPARATE;
    const std::size_t step = size * (planar ? 1 : field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1));
    const bool predicts = field<std::uint16_t>(TIFFTAG_PREDICTOR, PREDICTOR_NONE) != PREDICTOR_NONE;
    const bool oneColumn =
        field<std::uint32_t>(TIFFIsTiled(m_tiff) != 0 ? TIFFTAG_TILEWIDTH : TIFFTAG_IMAGEWIDTH, 1) == 1;
    if (!predicts || (!oneColumn && target.size() >= 2 * step)) {
        std::ranges::fill(target.last(size), unwrittenMark);
        decodeUnchecked(piece, target);
        std::uint64_t last = 0;
        std::uint64_t before = 0; // What either predictor has added to it.
        std::memcpy(&last, &target[target.size() - size], size);
        if (predicts) {
            std::memcpy(&before, &target[target.size() - size - step], size);
        }
        last -= before;
        if (std::ranges::count(std::as_bytes(std::span(&last, 1)).first(size), unwrittenMark) == 0) {
            return;
        }
    }
    const int usual = field<int>(TIFFTAG_DEFLATE_SUBCODEC, DEFLATE_SUBCODEC_ZLIB);
    TIFFSetField(m_tiff, TIFFTAG_DEFLATE_SUBCODEC, DEFLATE_SUBCODEC_ZLIB);
    decodeUnchecked(piece, target);
    TIFFSetField(m_tiff, TIFFTAG_DEFLATE_SUBCODEC, usual);
}

void TiffHandle::decodeRow(std::uint32_t row, std::uint16_t plane, std::span<std::byte> target) {
    complaint.clear();
    inTile = false;
    require(TIFFScanlineSize64(m_tiff) == target.size() && TIFFReadScanline(m_tiff, target.data(), row, plane) == 1 &&
            complaint.empty());
}

} // namespace warptally
