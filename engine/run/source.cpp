#include "engine/run/source.h"

#include "engine/formats/formats.h"
#include "engine/synthetic/built_in_samples.h"

namespace warptally {

Subset subsetOf(const Source& source) {
    if (const auto* file = std::get_if<FileSource>(&source)) {
        return file->subset;
    }
    const auto* const sample = std::get_if<SampleSource>(&source);
    return sample != nullptr ? sample->subset : Subset{};
}

Source withSubset(Source source, const Subset& subset) {
    if (auto* const file = std::get_if<FileSource>(&source)) {
        file->subset = subset;
    } else if (auto* const sample = std::get_if<SampleSource>(&source)) {
        sample->subset = subset;
    }
    return source;
}

std::shared_ptr<Dataset> openSource(const Source& source, const std::stop_token& stop) {
    if (const auto* file = std::get_if<FileSource>(&source)) {
        return openSubset(select(openContainer(*file, stop), *file, stop), file->subset);
    }
    if (const auto* sample = std::get_if<SampleSource>(&source)) {
        return openSubset(openBuiltInSample(sample->id), sample->subset);
    }
    return openSynthetic(std::get<Synthetic>(source));
}

} // namespace warptally
