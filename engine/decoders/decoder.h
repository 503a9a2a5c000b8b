// What a decoder's program gives to the one that started it. Each program defines `openDecoder`.
#pragma once

#include "engine/dataset/chunks.h"
#include "engine/dataset/stored_samples.h"

#include <functional>

namespace warptally {

struct DecoderListing {
    std::vector<Entry> entries = {};
    /// For each entry: what any process of this decoder needs to open it, without listing the file again.
    std::vector<std::string> locators = {};
    std::optional<std::size_t> preferred = {};
    std::vector<Diagnostic> notices = {};

    /// One entry with no name, of so many pictures.
    static DecoderListing ofPictures(std::uint64_t pages) {
        return {{{.axes = Axes(pages > 1 ? 1 : 0, {pages})}}, {""}};
    }
};

/// An array or a picture. It has one of the three ways to its samples.
struct Decoded {
    DatasetInfo info;
    std::optional<Storage> storage = {}; ///< Where they lie in the file as they are, for the parent to read.
    std::shared_ptr<Chunks> chunks = {};
    std::function<void(std::byte* pixels)> picture = {}; ///< Decodes all of it.
};

class Decoder {
public:
    Decoder() = default;
    Decoder(const Decoder&) = delete;
    Decoder& operator=(const Decoder&) = delete;
    virtual ~Decoder() = default;

    /// `wanted` is the entry that was asked for, or empty. All calls throw FileError.
    virtual DecoderListing list(const std::string& wanted) = 0;
    /// Only the newest is read. With `again`, another process has opened it, so slow checks and notices may be left
    /// out.
    virtual Decoded open(const std::string& locator, std::uint64_t page, bool again) = 0;
};

/// Of a folder, `file` has only the path.
std::unique_ptr<Decoder> openDecoder(const InputFile& file);

/// Where the library crashes or is stopped from now on, the file is refused with this problem.
void refuseOnCrash(const std::string& problem);
/// The process is killed when its library goes round in circles. This gives it the time to decode so many bytes, of
/// which a real file takes a small part. It is called before each request, by the size of the file or of what is read.
void allowWorkFor(std::uint64_t bytes);

} // namespace warptally
