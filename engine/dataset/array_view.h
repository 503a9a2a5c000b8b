// What .npy, .npz and safetensors share: making a dataset of a tensor's shape.
#pragma once

#include "engine/dataset/container.h"

namespace warptally {

struct TensorLayout {
    SampleType type = SampleType::U8;
    std::vector<std::uint64_t> shape;
    bool fortranOrder = false;

    /// The largest number where it overflows.
    std::uint64_t bytes() const;
};

/// Makes a dataset of the samples that start `offset` bytes into the tensor.
using OpenSamples = std::function<std::unique_ptr<Dataset>(DatasetInfo info, std::uint64_t offset)>;

/// `info` has the path, the format and the choice of tensor. Throws UsageError where the channels fit no axis.
std::unique_ptr<Dataset> openTensor(DatasetInfo info, const TensorLayout& layout, unsigned channels,
                                    const OpenSamples& open);

/// The first few of a file's own names, for a message.
std::string someNames(const std::vector<std::string>& names);

} // namespace warptally
