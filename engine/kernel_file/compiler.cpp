#include "engine/kernel_file/compiler.h"

#include "engine/core/errors.h"
#include "engine/core/wording.h"
#include "engine/io/file_bytes.h"
#include "engine/io/output_file.h"
#include "engine/process/platform.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <sstream>

namespace warptally {
namespace {

constexpr std::string_view launchFileName = "launch-line";
constexpr std::uint64_t maxPtxBytes = 32 << 20;

/// Our own stand-ins for CUDA's headers, for a machine without them.
const std::initializer_list<std::pair<const char*, const char*>> clangHeaders{
    {
        "cuda_runtime.h",
#include "engine/kernel_file/prelude/basics.inc"
#include "engine/kernel_file/prelude/numbers.inc"
#include "engine/kernel_file/prelude/threads.inc"
    },
    {
        "cuda_fp16.h",
#include "engine/kernel_file/prelude/halves.inc"
    },
    {
        "cooperative_groups.h",
#include "engine/kernel_file/prelude/groups.inc"
    },
    {"cooperative_groups/reduce.h", "#include <cooperative_groups.h>\n"},
    {"cuda_bf16.h", "#include <cuda_fp16.h>\n"},
    {"cuda.h", ""},
    {"cuda_runtime_api.h", ""},
    {"device_functions.h", ""},
    {"device_atomic_functions.h", ""},
    {"device_launch_parameters.h", ""},
    {"vector_types.h", ""}};

std::vector<std::string> argumentsFor(const Compiler& compiler) {
    if (compiler.isNvcc()) {
        return {"-ptx", "-lineinfo", "-arch=compute_80", "--expt-relaxed-constexpr", "-allow-unsupported-compiler"};
    }
    return {"-x",
            "cuda",
            "--cuda-device-only",
            "-nocudainc",
            "-nocudalib",
            "--cuda-path=.",
            "--cuda-gpu-arch=sm_80",
            "-Xclang",
            "-target-feature",
            "-Xclang",
            "+ptx70",
            "-O2",
            "-fno-strict-aliasing",
            "-gline-tables-only",
            "-isystem",
            ".",
            "-include",
            "cuda_runtime.h",
            "-S"};
}

struct Complaint {
    std::string file;
    unsigned line = 0;
    std::string text;
};

/// From `kernel.cu(8): error: …` or `kernel.cu:7:26: fatal error: …`. An error inside a header gets the line of the
/// source that its notes name.
Complaint firstErrorIn(const std::string& output) {
    std::optional<Complaint> first;
    unsigned includedAt = 0;
    std::istringstream lines(output);
    for (std::string line; std::getline(lines, line);) {
        const std::size_t mark = line.find("error");
        const std::size_t place = line.find_first_of("(:");
        if (!first && mark != line.npos && place < mark && !line.starts_with(' ') &&
            line.find(':', mark) != line.npos) {
            first = {line.substr(0, place), 0,
                     std::string(trimmed(std::string_view(line).substr(line.find(':', mark) + 1)))};
            std::from_chars(&line[place + 1], line.data() + line.size(), first->line);
            if (first->file == compiledFileName || first->file == launchFileName) {
                return *first;
            }
        } else if (const std::size_t named = line.find(compiledFileName); named != line.npos && includedAt == 0) {
            const std::size_t number =
                line.find("at line ") != line.npos ? line.find("at line ") + 8 : named + compiledFileName.size() + 1;
            std::from_chars(line.data() + std::min(number, line.size()), line.data() + line.size(), includedAt);
        }
    }
    return first ? Complaint{first->file, includedAt, first->text} : Complaint{};
}

const char* hintFor(const std::string& error) {
    const auto has = [&](const char* words) { return error.find(words) != std::string::npos; };
    if (has("No such file") || has("file not found")) {
        return "A kernel file stands alone. Copy into it what it needs from that header. Libraries such as CUB need "
               "the CUDA Toolkit.";
    }
    return (has("__shfl") || has("__ballot") || has("__any") || has("__all")) && !has("_sync")
               ? "The warp's functions now end in _sync, and take a mask first: __shfl_down_sync(0xffffffff, value, 1)."
               : "";
}

/// Returns the PTX, or sets `output` to what the compiler said.
std::optional<std::string> runCompiler(const Compiler& compiler, const std::string& source, std::string& output,
                                       const std::stop_token& stop) {
    const platform::TemporaryFolder folder;
    const auto put = [&](std::string_view name, std::string_view text) {
        std::filesystem::create_directory((folder.path() / name).parent_path());
        platform::File::createNew(folder.path() / name).write(std::as_bytes(std::span(text)));
    };
    put(compiledFileName, source);
    for (const auto& [name, text] : compiler.isNvcc() ? decltype(clangHeaders)() : clangHeaders) {
        put(name, text);
    }
    std::vector<std::string> words = argumentsFor(compiler);
    words.insert(words.begin(), compiler.program);
    words.insert(words.end(), {"-std=c++17", "-w", "-o", "kernel.ptx", std::string(compiledFileName)});
    platform::ChildProcess child({words, folder.path(), compiler.memoryLimit}, stop);
    child.allow(compiler.timeLimit);
    try {
        output.resize(64 << 10);
        const std::size_t said = child.read(std::as_writable_bytes(std::span(output)));
        const bool isEndless = said == output.size();
        output.resize(said);
        if (isEndless || !child.succeeded()) {
            return std::nullopt;
        }
    } catch (const platform::ChildProcess::TimedOut&) {
        throw Fault({Problem::Compile, 0,
                     fmt::format("The compiler is stopped after {}.",
                                 duration(std::chrono::duration<double>(compiler.timeLimit).count())),
                     "Unroll less, and nest fewer templates and macros."});
    }
    const InputFile ptx(folder.path() / "kernel.ptx", stop);
    if (ptx.size() > maxPtxBytes) {
        throw Fault(
            {Problem::Compile, 0, "It compiles to more than " + byteSize(maxPtxBytes) + " of PTX.", "Unroll less."});
    }
    return wholeContent(ptx);
}

} // namespace

Compiler findNvcc() {
    const std::filesystem::path onPath = platform::findProgram("nvcc");
    return {onPath.empty() ? platform::findProgram("/usr/local/cuda/bin/nvcc") : onPath};
}

Compiler findClang() {
    std::filesystem::path program = platform::findProgram("clang++");
    for (int version = 30; version >= 14 && program.empty(); --version) {
        program = platform::findProgram(fmt::format("clang++-{}", version));
    }
    // The window's bundle carries one.
    return {program.empty() ? platform::findProgram(platform::ownFolder() / "../libexec/warptally/clang++") : program};
}

Compiler findCompiler() {
    if (const char* const named = std::getenv("WARPTALLY_COMPILER"); named != nullptr && *named != 0) {
        const Compiler compiler{platform::findProgram(named)};
        return compiler.program.empty()
                   ? throw Error(fmt::format("WARPTALLY_COMPILER is '{}', and there is no such program.", named))
                   : compiler;
    }
    const Compiler nvcc = findNvcc();
    const Compiler compiler = nvcc.program.empty() ? findClang() : nvcc;
    return compiler.program.empty()
               ? throw Error("A kernel file needs a compiler. Install Clang 14 or later (on Debian and "
                             "Ubuntu, the package clang), or the CUDA Toolkit.")
               : compiler;
}

std::string appendixFor(unsigned launchLine) {
    return fmt::format("\n#line {} \"{}\"\n", launchLine, launchFileName);
}

std::string compileToPtx(const Compiler& compiler, const std::string& source, const std::string& appendix,
                         const std::stop_token& stop) {
    std::string output;
    if (std::optional<std::string> ptx = runCompiler(compiler, source + "\n" + appendix, output, stop)) {
        return *ptx;
    }
    Complaint error = firstErrorIn(output);
    // An open brace or comment also shows only in the appendix. And a compiler that fails on nothing is broken.
    if (error.file == launchFileName) {
        if (runCompiler(compiler, source + "\n", output, stop)) {
            throw Fault({Problem::Compile, error.line,
                         "The launch line names no kernel of this file: " + printable(error.text) + ".",
                         "Give the name of one __global__ function, with its namespace. A template needs all its "
                         "arguments, as in count<256>."});
        }
        error = firstErrorIn(output);
    } else if (error.line == 0 && !runCompiler(compiler, "", output, stop)) {
        throw Error(
            fmt::format("{} does not work: {}", compiler.program.string(), printable(trimmed(output).substr(0, 300))));
    }
    if (error.text.empty()) {
        throw Fault(
            {Problem::Compile, 0,
             "The compiler gave up, as it does past its limit of " + byteSize(compiler.memoryLimit) + " of memory."});
    }
    const auto lastLine = static_cast<unsigned>(std::ranges::count(source, '\n')) + (source.ends_with('\n') ? 0 : 1);
    throw Fault({Problem::Compile, std::min(error.line, lastLine),
                 compiler.name() + " says: " + printable(error.text.substr(0, 400)), hintFor(error.text)});
}

} // namespace warptally
