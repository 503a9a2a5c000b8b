// A kernel file as one more method.
#pragma once

#include "engine/kernel_file/judge.h"

namespace warptally {

/// Adds it to the registry, in the place of an earlier one of its name, and returns its id: the file's name, without
/// `.cu` unless a built-in method has that. One that has not passed declines every count.
std::string addKernelMethod(const std::string& fileName, const Judgement& judgement);

/// For a lesson's race. Its id is the file's whole name, and it is judged when it first counts. Unless it is
/// `reliable`, it may have races and so wrong counts, but no other problem.
void addLessonMethod(const KernelFile& file, bool reliable);

/// All that another machine needs to have such a method.
struct KernelMethodSource {
    std::string id;
    bool reliable = true;
    KernelFile file;

    bool operator==(const KernelMethodSource&) const = default;
};

/// Nothing for a method that is no kernel file.
std::optional<KernelMethodSource> kernelSourceOf(const Method& method);
/// It is judged when it first counts.
void addKernelMethod(const KernelMethodSource& source);

} // namespace warptally
