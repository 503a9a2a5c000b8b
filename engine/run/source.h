// What to open: a file, a built-in sample or synthetic data.
#pragma once

#include "engine/dataset/file_source.h"
#include "engine/synthetic/synthetic.h"

#include <stop_token>
#include <variant>

namespace warptally {

/// One of `builtInSamples()`.
struct SampleSource {
    std::string id;
    Subset subset = {};

    bool operator==(const SampleSource&) const = default;
};

using Source = std::variant<FileSource, SampleSource, Synthetic>;

/// Synthetic data has none.
Subset subsetOf(const Source& source);
Source withSubset(Source source, const Subset& subset);

/// Throws FileError, UsageError or Cancelled.
std::shared_ptr<Dataset> openSource(const Source& source, const std::stop_token& stop = {});

} // namespace warptally
