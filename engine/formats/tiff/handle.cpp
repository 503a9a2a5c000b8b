#include "engine/formats/tiff/handle.h"

#include "engine/io/file_bytes.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <mutex>

namespace warptally {
namespace {

/// The first complaint of the libtiff call that this thread is in.
thread_local std::string complaint;

void onError(const char* /*module*/, const char* format, va_list arguments) {
    if (complaint.empty()) {
        std::array<char, 256> text{};
        std::vsnprintf(text.data(), text.size(), format, arguments);
        complaint = text.data();
    }
}

/// Most warnings are about tags. These are from codecs that fill in what they could not decode.
void onWarning(const char* module, const char* format, va_list arguments) {
    std::array<char, 256> text{};
    std::vsnprintf(text.data(), text.size(), format, arguments);
    constexpr std::array signs{"Premature", "Corrupt JPEG", "Line length mismatch", "Not enough data",
                               "Terminating PackBits"};
    const std::string_view warning = text.data();
    if (complaint.empty() && std::ranges::any_of(signs, [&](const char* sign) { return warning.starts_with(sign); })) {
        complaint = module == nullptr ? warning : std::string(module).append(": ").append(warning);
    }
}

/// The file's header, changed to name this directory as the first. Moving a handle from one directory to another would
/// cost some versions of libtiff a search through all that it has seen.
std::string tiffHeaderFor(const InputFile& file, std::uint64_t directory) {
    std::string header = bytesAt(file, 0, 8);
    const bool bigEndian = header.starts_with('M');
    const unsigned wordBytes = (bigEndian ? bigAt : littleAt)(header, 2, 2) == TIFF_VERSION_BIG ? 8 : 4;
    header.resize(wordBytes);
    for (unsigned i = 0; i < wordBytes; ++i) {
        header += static_cast<char>(directory >> 8 * (bigEndian ? wordBytes - 1 - i : i));
    }
    return header;
}

} // namespace

TiffHandle::TiffHandle(const InputFile& file, std::uint64_t directory)
    : m_file(file), m_directory(directory), m_header(tiffHeaderFor(file, directory)) {
    static std::once_flag handlersSet;
    std::call_once(handlersSet, [] {
        TIFFSetErrorHandler(onError);
        TIFFSetWarningHandler(onWarning);
    });
    complaint.clear();
    m_tiff = TIFFClientOpen(
        "TIFF", "rm", this, onRead, [](thandle_t, void*, tmsize_t) { return tmsize_t{-1}; }, onSeek,
        [](thandle_t) { return 0; },
        [](thandle_t self) -> toff_t { return static_cast<TiffHandle*>(self)->m_file.size(); }, nullptr, nullptr);
    require(m_tiff != nullptr);
    m_passedEnd = false; // A tag that libtiff could do without may have led there.
    if (field<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE) == COMPRESSION_JPEG) {
        TIFFSetField(m_tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    }
}

TiffHandle::~TiffHandle() {
    TIFFClose(m_tiff);
}

tmsize_t TiffHandle::onRead(thandle_t self, void* target, tmsize_t size) {
    auto& handle = *static_cast<TiffHandle*>(self);
    try {
        const std::span wanted(static_cast<std::byte*>(target), static_cast<std::size_t>(size));
        const std::size_t got = handle.m_file.readUpTo(handle.m_position, wanted);
        handle.redirectHeader(wanted.first(got));
        handle.m_position += got;
        handle.m_passedEnd |= got < wanted.size();
        return static_cast<tmsize_t>(got);
    } catch (const FileError&) {
        handle.m_readFailure = std::current_exception();
        return -1;
    }
}

void TiffHandle::redirectHeader(std::span<std::byte> bytes) const {
    if (m_position < m_header.size()) {
        const auto rest = std::as_bytes(std::span(m_header)).subspan(m_position);
        std::copy_n(rest.begin(), std::min(rest.size(), bytes.size()), bytes.begin());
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

void TiffHandle::decode(std::uint32_t piece, std::span<std::byte> target) {
    complaint.clear();
    const auto size = static_cast<tmsize_t>(target.size());
    const auto read = TIFFIsTiled(m_tiff) != 0 ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
    require(read(m_tiff, piece, target.data(), size) == size && complaint.empty());
}

void TiffHandle::decodeRow(std::uint32_t row, std::uint16_t plane, std::span<std::byte> target) {
    complaint.clear();
    require(TIFFScanlineSize64(m_tiff) == target.size() && TIFFReadScanline(m_tiff, target.data(), row, plane) == 1 &&
            complaint.empty());
}

} // namespace warptally
