#include "engine/kernel_file/compiled_kernel.h"

#include "engine/core/errors.h"
#include "engine/core/wording.h"
#include "engine/cpu/cpu_methods.h"
#include "engine/kernel_file/launch_line.h"

#include <fmt/format.h>

#include <algorithm>

namespace warptally {
namespace {

namespace ptx = kernels::ptx;

constexpr std::size_t maxLaunches = 16;
constexpr std::size_t maxParameters = 32;
constexpr std::int64_t maxEmulatedScratchBytes = 256 << 20;

/// The compiler itself finds each launch's kernel, instantiates it, and says what its parameters are: for each, its
/// kind and 256 times its size.
constexpr std::string_view parameterProbe = R"(namespace warptally_probe {
template <class T> struct Kind { static const unsigned code = 256 * sizeof(T) + (__is_class(T) || __is_union(T) ? 2 : 0); };
template <> struct Kind<float> { static const unsigned code = 256 * 4 + 1; };
template <> struct Kind<double> { static const unsigned code = 256 * 8 + 1; };
template <class T> struct Kind<T*> { static const unsigned code = 256 * sizeof(T) + 3; };
template <> struct Kind<void*> { static const unsigned code = 3; };
template <> struct Kind<const void*> { static const unsigned code = 3; };
struct Kinds { unsigned codes[32]; };
template <class... A> __host__ __device__ constexpr Kinds kindsOf(void (*)(A...)) { return {{Kind<A>::code...}}; }
})";

std::string describe(const std::array<std::int64_t, 3>& sides) {
    return sides[1] == 1 && sides[2] == 1 ? std::to_string(sides[0])
                                          : fmt::format("{} × {} × {}", sides[0], sides[1], sides[2]);
}

/// Nothing where a side is less than 1, or more than its limit.
std::optional<ptx::Extent> extentWithin(const std::array<std::int64_t, 3>& sides,
                                        const std::array<std::int64_t, 3>& most) {
    ptx::Extent extent;
    for (unsigned axis = 0; axis < 3; ++axis) {
        if (sides.at(axis) < 1 || sides.at(axis) > most.at(axis)) {
            return std::nullopt;
        }
        extent.sides.at(axis) = static_cast<unsigned>(sides.at(axis));
    }
    return extent;
}

} // namespace

CompiledKernel::CompiledKernel(KernelFile file, const Compiler& compiler, const std::stop_token& stop)
    : m_file(std::move(file)) {
    const std::string& text = m_file.text;
    if (m_file.problem) {
        throw Fault(*m_file.problem);
    }
    const std::vector<Directive> launches = directivesIn(text, "launch");
    const std::string howToLaunch =
        "give its grid, block and arguments in a comment such as: " + suggestedLaunchLine(text);
    if (const unsigned line = hostCodeLineOf(text); line != 0) {
        throw Fault({Problem::Compile, line,
                     "This is host code. Keep only the __global__ and __device__ functions and their constants. Remove "
                     "main, the allocations, the copies and the launches, which are done for you" +
                         (launches.empty() ? ", and " + howToLaunch : ".")});
    }
    if (launches.empty() || launches.size() > maxLaunches) {
        throw Fault(launches.empty()
                        ? Problem{Problem::Compile, 0, "There is no launch line. Above the kernel, " + howToLaunch}
                        : Problem{Problem::Compile, launches.back().line,
                                  fmt::format("A file has at most {} launches.", maxLaunches)});
    }
    for (const Directive& scratch : directivesIn(text, "scratch")) {
        evaluateSize(m_scratch.emplace(scratch), {});
    }
    std::string appendix = appendixFor(launches[0].line) + std::string(parameterProbe);
    for (const Directive& line : launches) {
        appendix +=
            appendixFor(line.line) +
            fmt::format(
                "extern \"C\" {{ __device__ auto* warptally_kernel_{0} = &{1}; __device__ warptally_probe::Kinds "
                "warptally_kinds_{0} = warptally_probe::kindsOf(decltype(&{1})()); }}\n",
                m_sites.size(), evaluateLaunch(line, {}).kernel);
        m_sites.push_back({line});
    }
    if (m_file.ptx.empty()) {
        m_file.ptx = compileToPtx(compiler, text, appendix, stop);
    }
    try {
        m_module = ptx::parseModule(m_file.ptx, compiledFileName);
    } catch (const Error& error) {
        throw Fault({Problem::Unsupported, 0, error.what()});
    }
    for (const unsigned shared : m_module.sharedVariables) {
        m_module.variables[shared].rowLength = rowLengthOf(text, m_module.variables[shared].name);
    }
    for (std::size_t number = 0; number < m_sites.size(); ++number) {
        bind(m_sites[number], number);
    }
}

void CompiledKernel::bind(LaunchSite& site, std::size_t number) const {
    const auto probe = [&](const char* what) {
        const auto found =
            std::ranges::find(m_module.variables, fmt::format("warptally_{}_{}", what, number), &ptx::Variable::name);
        return found == m_module.variables.end() ? ptx::Variable{} : *found;
    };
    const auto refuse = [&](const std::string& message) {
        throw Fault({Problem::Compile, site.line.line, message,
                     "The pointers are in, out and scratch. The numbers are expressions over n, bins and sms."});
    };
    const LaunchCall call = evaluateLaunch(site.line, {});
    site.symbol = probe("kernel").pointsTo;
    if (!m_module.kernels.contains(site.symbol)) {
        refuse(call.kernel + " is not a __global__ function.");
    }
    const std::size_t count = m_module.kernels.at(site.symbol).parameters.size();
    if (count != call.arguments.size() || count > maxParameters) {
        refuse(fmt::format("{} has {}, and the launch line gives it {}.", call.kernel, counted(count, "parameter"),
                           call.arguments.size()));
    }
    std::vector<std::byte> codes = probe("kinds").initial;
    codes.resize(maxParameters * sizeof(std::uint32_t));
    std::vector<std::string> names = parameterNamesOf(m_file.text, call.kernel);
    if (names.size() != count) {
        names.assign(count, "");
    }
    for (std::size_t which = 0; which < count; ++which) {
        const auto code = wordAt<std::uint32_t>(codes.data(), which);
        const Parameter& parameter =
            site.parameters.emplace_back(Parameter{static_cast<Parameter::Kind>(code % 4), code / 256, names[which]});
        const LaunchCall::Argument& argument = call.arguments[which];
        const bool isPointer = std::holds_alternative<ptx::FixedVariable>(argument);
        if (parameter.kind == Parameter::Other || isPointer != (parameter.kind == Parameter::Pointer) ||
            (std::holds_alternative<double>(argument) && parameter.kind != Parameter::Float)) {
            refuse(fmt::format("Parameter {} of {}{} is {}, and the launch line gives it {}.", which + 1, call.kernel,
                               parameter.name.empty() ? "" : ", " + parameter.name + ",",
                               std::array{"an integer", "a number", "a struct", "a pointer"}.at(parameter.kind),
                               std::array{"a number", "a fraction", "a pointer"}.at(argument.index())));
        }
    }
}

std::string CompiledKernel::sharedArrayName() const {
    const std::vector<unsigned>& shared = m_module.sharedVariables;
    return shared.size() == 1 && m_module.variables[shared[0]].rowLength == 0 ? m_module.variables[shared[0]].name : "";
}

bool CompiledKernel::keepsState() const {
    return std::ranges::any_of(m_module.kernels, [this](const auto& named) {
        return std::ranges::any_of(named.second.variables, [this](unsigned index) {
            return m_module.variables[index].space == ptx::Variable::Global;
        });
    });
}

ptx::Launch CompiledKernel::launchOf(const LaunchSite& site, std::uint64_t samples,
                                     const kernels::DeviceProperties& device) const {
    const LaunchCall call = evaluateLaunch(
        site.line, LaunchSizes{static_cast<std::int64_t>(samples), m_file.histogram.bins.size(), device.smCount});
    const ptx::Kernel& kernel = m_module.kernels.at(site.symbol);
    const auto refusal = [&](const std::string& asked, const std::string& rule, const char* hint = "") {
        return Fault({Problem::Launch, site.line.line,
                      fmt::format("Where n is {}, this asks for {}. {}.", grouped(samples), asked, rule), hint});
    };
    const std::optional<ptx::Extent> block = extentWithin(call.block, {1024, 1024, 64});
    if (!block || block->size() > std::min<std::uint64_t>(kernel.mostThreads, kernels::maxBlockThreads)) {
        throw refusal("blocks of " + describe(call.block) + " threads",
                      block && block->size() <= kernels::maxBlockThreads
                          ? fmt::format("The kernel's __launch_bounds__ allow {}", kernel.mostThreads)
                          : "A card takes 1 to 1,024, and at most 64 along z",
                      "The first figure is the number of blocks, and the second the threads in each.");
    }
    const std::optional<ptx::Extent> grid = extentWithin(call.grid, {INT32_MAX, 65535, 65535});
    if (!grid) {
        throw refusal("a grid of " + describe(call.grid) + " blocks",
                      "A card takes at least 1, and at most 65,535 along y and z",
                      "Division rounds down. To round up, write (n + 255) / 256.");
    }
    const std::uint64_t fixed = ptx::staticSharedBytes(m_module, kernel);
    if (fixed > 48 << 10) {
        throw refusal(byteSize(fixed) + " of __shared__ arrays", "A card takes 48 KiB of those",
                      "More must be an extern __shared__ array, whose size is the third figure of the launch line.");
    }
    if (call.sharedBytes < 0 || fixed + static_cast<std::uint64_t>(call.sharedBytes) > device.sharedPerBlock) {
        throw refusal(fmt::format("{} bytes of shared memory", readable(Value(call.sharedBytes) + fixed)),
                      fmt::format("{} gives a block at most {}", device.emulated ? "An H100" : device.name,
                                  grouped(device.sharedPerBlock)));
    }
    ptx::Launch launch{site.symbol, *grid, *block, static_cast<std::uint64_t>(call.sharedBytes)};
    for (std::size_t which = 0; const Parameter& parameter : site.parameters) {
        const LaunchCall::Argument& given = call.arguments[which++];
        ptx::Argument& argument = launch.arguments.emplace_back(ptx::Argument{0, {}, parameter.name, parameter.bytes});
        if (parameter.kind == Parameter::Pointer) {
            argument.array = std::get<ptx::FixedVariable>(given);
        } else if (parameter.kind == Parameter::Integer) {
            argument.bits = static_cast<std::uint64_t>(std::get<std::int64_t>(given));
        } else {
            const double value = std::visit([](auto number) { return static_cast<double>(number); }, given);
            argument.bits = parameter.bytes == 8 ? std::bit_cast<std::uint64_t>(value)
                                                 : std::bit_cast<std::uint32_t>(static_cast<float>(value));
        }
    }
    return launch;
}

ptx::Job CompiledKernel::jobFor(std::uint64_t samples, const kernels::DeviceProperties& device) const {
    ptx::Job job{{}, m_file.histogram.bins.size(), 1 << 20};
    if (m_scratch) {
        const std::int64_t bytes = evaluateSize(
            *m_scratch, LaunchSizes{static_cast<std::int64_t>(samples), m_file.histogram.bins.size(), device.smCount});
        const std::int64_t most =
            device.emulated ? maxEmulatedScratchBytes : static_cast<std::int64_t>(device.memoryBytes);
        if (bytes < 0 || bytes > most) {
            throw Fault({Problem::Launch, m_scratch->line,
                         fmt::format("Where n is {}, this asks for {} bytes of scratch memory. The limit is {}.",
                                     grouped(samples), readable(bytes), byteSize(most))});
        }
        job.scratchBytes = static_cast<std::uint64_t>(bytes);
    }
    for (const LaunchSite& site : m_sites) {
        job.launches.push_back(launchOf(site, samples, device));
    }
    return job;
}

kernels::LaunchPlan CompiledKernel::planOf(const ptx::Job& job, const kernels::DeviceProperties& device) const {
    const ptx::Launch& first = job.launches.front();
    const kernels::BlockNeeds block{static_cast<unsigned>(first.block.size()),
                                    ptx::staticSharedBytes(m_module, m_module.kernels.at(first.kernel)) +
                                        first.sharedBytes};
    return {static_cast<unsigned>(std::min<std::uint64_t>(first.grid.size(), UINT32_MAX)), device.smCount, block,
            kernels::occupancyOf(device, block)};
}

ptx::Run CompiledKernel::emulate(std::span<const std::byte> samples, const kernels::DeviceProperties& device,
                                 ptx::RunOptions options) const {
    const std::uint64_t count = samples.size() / bytesOf(m_file.histogram.type);
    const std::uint64_t bins = m_file.histogram.bins.size();
    // Enough for one thread that counts everything under a lock, or for a thread for each bin that reads it all.
    options.blockLimit = 2'000'000 + 100 * bins + count * (400 + std::min<std::uint64_t>(bins, 4096) / 2);
    options.jobLimit = options.blockLimit + 40'000'000;
    options.fileName = m_file.name.c_str();
    try {
        return ptx::interpret(m_module, count == 0 ? ptx::Job{{}, bins} : jobFor(count, device), samples, options);
    } catch (const Fault& refused) {
        return {std::vector<std::uint32_t>(bins), {refused.problem}, {}};
    }
}

KernelInput kernelInputOf(const SampleView& view, unsigned channel, const BinSpec& bins) {
    const unsigned bytes = bytesOf(view.type);
    const kernels::Encoding& encoding = encodingOf(view.type);
    const std::optional<std::uint64_t> first = firstKeyFrom(view.type, bins.low());
    const std::optional<std::uint64_t> end = firstKeyFrom(view.type, bins.high());
    KernelInput input{std::vector<std::byte>(view.pixels() * bytes), {}, {}};
    std::vector<std::byte> others;
    std::size_t kept = 0;
    view.forEachRun(0, view.pixels(), [&](const SampleView& run) {
        kernels::withWord(bytes, [&]<class Word>(Word) {
            for (std::uint64_t pixel = 0; pixel < run.width; ++pixel) {
                const Word word = wordAt<Word>(run.data, pixel * run.channels + channel);
                const std::uint64_t key = encoding.keyOf(word);
                if (first && key >= *first && (end ? key < *end : key <= encoding.lastFinite)) {
                    std::memcpy(&input.samples[kept++ * sizeof word], &word, sizeof word);
                } else {
                    const auto raw = std::as_bytes(std::span(&word, 1));
                    others.insert(others.end(), raw.begin(), raw.end());
                }
            }
        });
    });
    input.samples.resize(kept * bytes);
    const Histogram inside = countOnCpu({input.samples.data(), view.type, 1, kept}, bins);
    const Histogram outside = countOnCpu({others.data(), view.type, 1, others.size() / bytes}, bins);
    input.inside.assign(inside.counts(0).begin(), inside.counts(0).end());
    input.outside.assign(outside.counters(0).begin(), outside.counters(0).end());
    return input;
}

} // namespace warptally
