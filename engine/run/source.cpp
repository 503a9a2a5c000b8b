#include "engine/run/source.h"

#include "engine/dataset/decoded_once.h"
#include "engine/dataset/masks.h"
#include "engine/formats/formats.h"
#include "engine/run/pooled_files.h"
#include "engine/synthetic/built_in_samples.h"

namespace warptally {

namespace {

std::shared_ptr<Dataset> openMask(const std::string& path, const DatasetInfo& data, const std::stop_token& stop) try {
    const FileSource source{
        .path = path, .selection = {.allPages = true}, .values = ValueKind::Stored, .keepsNoData = true};
    return fittedMask(select(openContainer(source, stop), source, stop), data, stop);
} catch (const DiagnosticError& error) { // Its remedies would be taken for the data's.
    throw DiagnosticError({error.diagnostic.text, error.diagnostic.kind, Option::Mask});
}

std::shared_ptr<Dataset> withMaskOf(const FileSource& file, std::shared_ptr<Dataset> whole,
                                    const std::stop_token& stop) {
    if (file.mask) {
        whole->masks().push_back(openMask(*file.mask, whole->info(), stop));
    }
    return whole;
}

} // namespace

std::shared_ptr<Dataset> openWhole(const Container& container, const FileSource& file, const std::stop_token& stop) {
    return withMaskOf(file, decodedOnce(select(container, file, stop)), stop);
}

Subset subsetOf(const Source& source) {
    if (const auto* file = std::get_if<FileSource>(&source)) {
        return file->subset;
    }
    const auto* const sample = std::get_if<SampleSource>(&source);
    return sample != nullptr ? sample->subset : Subset{};
}

Source wholeOf(Source source) {
    return withSubset(std::move(source), {});
}

Source withSubset(Source source, const Subset& subset) {
    if (auto* const file = std::get_if<FileSource>(&source)) {
        file->subset = subset;
    } else if (auto* const sample = std::get_if<SampleSource>(&source)) {
        sample->subset = subset;
    }
    return source;
}

std::shared_ptr<Dataset> openWhole(const Source& source, const std::stop_token& stop) {
    if (const auto* file = std::get_if<FileSource>(&source)) {
        const std::vector<std::string> paths = filesOf(*file, stop);
        if (paths.size() > 1) {
            return withMaskOf(*file, decodedOnce(openPooled(paths, *file, stop)), stop);
        }
        const FileSource one = paths.front() == file->path ? *file : file->only(paths.front());
        return openWhole(openContainer(one, stop), one, stop);
    }
    const auto* const sample = std::get_if<SampleSource>(&source);
    return sample != nullptr ? openBuiltInSample(sample->id) : openSynthetic(std::get<Synthetic>(source));
}

std::shared_ptr<Dataset> openSource(const Source& source, const std::stop_token& stop) {
    return openSubset(openWhole(source, stop), subsetOf(source));
}

} // namespace warptally
