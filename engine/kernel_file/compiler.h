// CUDA to PTX, by nvcc where there is one, and otherwise by Clang. None of the code is run.
#pragma once

#include "engine/kernel_file/kernel_file.h"

#include <chrono>
#include <filesystem>
#include <stop_token>

namespace warptally {

/// What the PTX calls the source.
inline constexpr std::string_view compiledFileName = "kernel.cu";

struct Compiler {
    std::filesystem::path program;
    std::chrono::milliseconds timeLimit = std::chrono::seconds(20);
    std::uint64_t memoryLimit = std::uint64_t{3} << 30;

    bool isNvcc() const { return program.filename().string().find("nvcc") != std::string::npos; }
    std::string name() const { return program.empty() ? "" : isNvcc() ? "nvcc" : "Clang"; }
};

/// For these two, `program` is empty where that compiler is not installed.
Compiler findNvcc();
Compiler findClang();
/// The one that WARPTALLY_COMPILER names, or else the first of those. Throws Error.
Compiler findCompiler();
/// None for a file that is compiled already.
inline Compiler compilerFor(const KernelFile& file) {
    return file.ptx.empty() ? findCompiler() : Compiler{};
}

/// `appendix` follows the source, and its `#line` directives say what each part is for. Throws Fault with the first
/// error, Error where the compiler itself is broken, or Cancelled.
std::string compileToPtx(const Compiler& compiler, const std::string& source, const std::string& appendix,
                         const std::stop_token& stop);

/// Starts a part of an appendix whose errors are those of a launch line.
std::string appendixFor(unsigned launchLine);

} // namespace warptally
