// A small stand-in for the data, gathered as it goes by. It is reduced; the counts never are.
#pragma once

#include "engine/data/dataset.h"

#include <functional>

namespace warptally {

struct Preview {
    /// For a picture: every `step`th pixel of every `step`th row, of its first four channels, as far as it has been
    /// read.
    unsigned width = 0;
    unsigned height = 0;
    unsigned channels = 0;
    std::uint64_t step = 1;
    std::vector<float> samples;

    /// For other data: the entropy in bits a byte, at `places` evenly spaced places, as far as it has been read.
    unsigned places = 0;
    std::vector<float> entropy;
};

class PreviewBuilder {
public:
    /// Returns the `count` pixels from `first` on.
    using Fetch = std::function<const std::byte*(std::uint64_t first, std::uint64_t count)>;

    explicit PreviewBuilder(const DatasetInfo& info);

    /// Takes what it needs from the pixels between the last call's `end` and this one's.
    void advanceTo(std::uint64_t end, const Fetch& fetch);
    const Preview& preview() const { return m_preview; }

private:
    void addPixels(std::uint64_t end, const Fetch& fetch);
    void addEntropy(std::uint64_t end, const Fetch& fetch);

    const DatasetInfo& m_info;
    Preview m_preview;
};

} // namespace warptally
