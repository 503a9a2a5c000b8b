// What to open: a file, a built-in sample or synthetic data.
#pragma once

#include "engine/dataset/file_source.h"
#include "engine/synthetic/synthetic.h"

#include <stop_token>
#include <variant>

namespace warptally {

struct Container;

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
/// Applies `change` to the subset of `source`.
template <class Change>
void changeSubset(Source& source, Change change) {
    Subset subset = subsetOf(source);
    change(subset);
    source = withSubset(std::move(source), subset);
}
Source wholeOf(Source source);

/// With nothing left out, whatever its subset.
std::shared_ptr<Dataset> openWhole(const Source& source, const std::stop_token& stop = {});
/// The same from a file that is open already.
std::shared_ptr<Dataset> openWhole(const Container& container, const FileSource& file, const std::stop_token& stop);
/// Throws FileError, UsageError or Cancelled.
std::shared_ptr<Dataset> openSource(const Source& source, const std::stop_token& stop = {});

} // namespace warptally
