// A kernel file as one more method.
#pragma once

#include "engine/kernel_file/judge.h"

namespace warptally {

/// Adds it to the registry, in the place of an earlier one of its name, and returns its id: the file's name, without
/// `.cu` unless a built-in method has that. One that has not passed declines every count.
std::string addKernelMethod(const std::string& fileName, const Judgement& judgement);

} // namespace warptally
