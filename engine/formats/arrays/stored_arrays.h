// A file of arrays that lie in it uncompressed, as a header lists them.
#pragma once

#include "engine/dataset/chunks.h"
#include "engine/dataset/container.h"
#include "engine/formats/arrays/coded_samples.h"

namespace warptally {

struct StoredArray {
    Entry entry = {.layout = Layout::RowMajor};
    SampleType type = SampleType::U8;
    std::uint64_t offset = 0;
    bool bigEndian = false;
    std::optional<Shape> strides = {}; ///< In bytes, where they may not be those of C order.
    const BlockCode* code = nullptr;   ///< Then `type` is ignored.
    Declared declared = {};
    std::vector<Diagnostic> notices = {};

    /// Also names the entry's type.
    void setType(SampleType known);
    StridedStorage storage() const;
};

/// Refuses the file as cut short unless it holds each countable array. `format` is for messages, and `id` for JSON.
Container containerOfArrays(const InputFile& file, std::string_view format, const std::string& id,
                            std::vector<StoredArray> arrays);

} // namespace warptally
