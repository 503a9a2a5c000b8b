#include "engine/run/session.h"

#include "engine/core/clock.h"
#include "engine/core/errors.h"
#include "engine/core/parallel.h"
#include "engine/gpu/gpu_methods.h"
#include "engine/run/auto_method.h"
#include "engine/run/registry.h"
#include "engine/synthetic/darts.h"

#include <fmt/format.h>

#include <utility>

namespace warptally {
namespace {

/// In place, each page's piece of a region costs its own launches and waits. Many small pieces are better gathered.
bool isWorthCountingInPlace(const PixelRegion& region, const DatasetInfo& part) {
    constexpr std::uint64_t fewPages = 16;
    constexpr std::uint64_t largePiece = 1 << 20;
    return !part.isColumnMajor() &&
           (part.pixels <= fewPages * region.pixels() || region.pixels() * part.pixelBytes() >= largePiece);
}

void capSharedMemoryOf(Device* device, const Request& request) {
    if (device != nullptr) {
        device->capSharedMemory(std::size_t{1024} * request.sharedKilobytes);
    }
}

} // namespace

std::unique_ptr<Device> leaveCardAlone(int /*index*/) {
    throw NoCard("This work is done on the CPU.");
}

void Session::dropFeeds() {
    m_part.feed.reset();
    m_all.feed.reset();
}

/// The window may ask for the glimpse's pixels, so it stands in for what is open while it is told.
void Session::showGlimpse(const Request& request, const std::shared_ptr<Dataset>& beginning, double share,
                          const Progress<Result>& progress) {
    OpenData glimpse;
    glimpse.replace(openSubset(beginning, subsetOf(request.source)));
    glimpse.feed.emplace(*glimpse.dataset, nullptr, false);
    Result partial = countOpenData(glimpse, withAutoMethod(request), {progress.stop});
    partial.stage = Stage::Reading;
    partial.progress = share;
    partial.request = request;
    partial.whole = std::make_shared<SourceInfo>(SourceInfo{wholeOf(request.source), {}, beginning->info()});
    const OpenSource held = std::exchange(m_whole, {partial.whole, beginning});
    attempt([&] { progress.onPartial(std::move(partial)); });
    m_whole = held;
}

std::shared_ptr<Dataset> Session::openWatched(const Request& request, const Progress<Result>& progress) {
    Source whole = wholeOf(request.source);
    const Clock clock;
    double next = 0.08; // A file that opens sooner shows only its result.
    const auto watcher = std::make_shared<const Glimpses::Watcher>([&](double share, const Glimpses::Make& make) {
        if (const double began = clock.seconds(); began >= next) {
            // A failure is ignored, because the request may suit the whole file where it does not suit its beginning.
            attempt([&] { showGlimpse(request, make(), share, progress); });
            next = began + std::max(0.2, 10 * (clock.seconds() - began));
        }
    });
    if (auto* const file = std::get_if<FileSource>(&whole); file != nullptr && progress.onPartial && !file->mask) {
        file->glimpses.watcher = watcher;
    }
    return openWhole(whole, progress.stop);
}

void Session::open(const Request& request, const Progress<Result>& progress) {
    const Source& source = request.source;
    // A file that has changed is read afresh. One that has gone keeps what was learnt of it, until it is reloaded.
    const FileStamp stamp = stampOf(source);
    const Source whole = wholeOf(source);
    const SourceInfo* const held = m_whole.description.get();
    const bool isOpen = held != nullptr && request.reloads == m_reloads && held->source == whole &&
                        (held->stamp == stamp || stamp == FileStamp{});
    if (isOpen && source == m_source) {
        return;
    }

    const std::shared_ptr<Dataset> all = isOpen ? m_all.dataset : openWatched(request, progress);
    const std::shared_ptr<Dataset> part = openSubsetInAnyOrder(all, subsetOf(source));
    m_part.replace(part == all ? nullptr : part);
    if (!isOpen) {
        m_all.replace(all);
        const bool isShared = all->mayBeShared() && std::ranges::all_of(all->masks(), &Dataset::mayBeShared);
        m_whole = {std::make_shared<SourceInfo>(SourceInfo{whole, stamp, all->info()}), isShared ? all : nullptr};
    }
    m_source = source;
    m_reloads = request.reloads;
}

std::optional<OnDevice> Session::onDevice(const std::shared_ptr<const SourceInfo>& whole, const Subset& subset) {
    const std::optional<ChunkFeed>& feed = data().feed;
    const bool isOpen = m_source && m_whole.description == whole && subsetOf(*m_source) == subset;
    if (!isOpen || !feed || !feed->resident() || feed->resident()->pixels() != data().dataset->info().pixels ||
        feed->resident()->leftOut.flagged || feed->device()->properties().emulated) {
        return std::nullopt;
    }
    return OnDevice{*feed->device(), *feed->resident(), !data().dataset->info().tileOrder};
}

Device& Session::card(int index) {
    if (!m_card || index != m_cardIndex) {
        std::unique_ptr<Device> opened = m_openCard(index);
        dropFeeds();
        m_card = std::move(opened);
        m_cardIndex = index;
    }
    return *m_card;
}

Device& Session::emulator(const DatasetInfo& info, const std::stop_token& stop) {
    requireEmulable(info.samples());
    if (!m_emulator) {
        m_emulator = std::make_unique<kernels::emulator::EmulatedDevice>();
    }
    // One launch of a large grid can take minutes.
    const kernels::emulator::Observer watch = [stop](const kernels::emulator::Step&) { throwIfStopped(stop); };
    m_emulator->setObserver(stop.stop_possible() ? watch : nullptr);
    return *m_emulator;
}

Device* Session::deviceFor(const Request& request, const DatasetInfo& info, const std::stop_token& stop,
                           std::vector<Diagnostic>& notices) {
    const RunsOn runsOn = methodNamed(request.method).runsOn();
    // Flags stay on the host, so a card would only add a second pass.
    if (runsOn == RunsOn::Cpu ||
        (runsOn == RunsOn::Either && info.leftOut.flagged && !request.device && !request.emulate)) {
        return nullptr;
    }
    if (request.emulate) {
        return &emulator(info, stop);
    }
    const bool wantsCard = runsOn == RunsOn::Gpu || request.device || m_policy == FallbackPolicy::Lenient ||
                           worthStartingGpu(info.type, info.samples(), workerCount());
    try {
        return wantsCard ? &card(request.device.value_or(0)) : nullptr;
    } catch (const NoCard& missing) {
        if (request.device) {
            throw;
        }
        if (runsOn == RunsOn::Either) {
            return nullptr;
        }
        if (m_policy == FallbackPolicy::Strict) {
            throw DiagnosticError({fmt::format("{} needs an NVIDIA card. {}", request.method, missing.what()),
                                   Diagnostic::Declined,
                                   Option::None,
                                   {{Option::Emulate}, {Option::Method, "cpu"}}});
        }
        notices.emplace_back(fmt::format("There is no GPU to use, so {} runs in the emulator.", request.method));
        return &emulator(info, stop);
    }
}

Result Session::countOn(Device* device, const Request& request, const Progress<Result>& progress) {
    capSharedMemoryOf(device, request);
    OpenData& open = data();
    if (!open.feed || open.feed->device() != device) {
        const Subset subset = subsetOf(request.source);
        if (subset.roi && !subset.luma && !open.dataset->info().leftOut.any() && m_all.feed &&
            m_all.feed->device() == device && m_all.feed->resident() &&
            isWorthCountingInPlace(*subset.roi, open.dataset->info())) {
            open.feed.emplace(*open.dataset, *m_all.feed, *subset.roi);
        } else {
            // A script that needs a second pass, or percentiles, saves the later uploads too.
            const bool keep = m_policy == FallbackPolicy::Lenient || !hasValueTable(open.dataset->info()) ||
                              needsExtremes(request.bins, open.dataset->info().type);
            open.feed.emplace(*open.dataset, device, keep);
        }
    }
    return countOpenData(open, request, progress);
}

JointResult Session::countPairs(const JointRequest& request, const std::stop_token& stop) {
    std::vector<Diagnostic> notices;
    const auto device = [&](const DatasetInfo& cells) {
        Device* const chosen = deviceFor(request.counting, cells, stop, notices);
        capSharedMemoryOf(chosen, request.counting);
        return chosen;
    };
    JointResult result = countJoint(request, device, stop);
    result.notices.insert(result.notices.end(), notices.begin(), notices.end());
    return result;
}

Result Session::count(const Request& request, const Progress<Result>& progress) {
    const std::stop_token& stop = progress.stop;
    const Clock clock;
    validate(request.bins);
    methodNamed(request.method).validate(request.settings);
    open(request, progress);
    const double openSeconds = clock.seconds();

    std::vector<Diagnostic> notices;
    const auto completed = [&](Result result) {
        result.notices.insert(result.notices.end(), notices.begin(), notices.end());
        result.request = request;
        result.whole = m_whole.description;
        return result;
    };
    Progress<Result> context{stop};
    if (progress.onPartial) {
        context.onPartial = [&](Result partial) { progress.onPartial(completed(std::move(partial))); };
    }
    Request tried = request;
    for (bool onCpu = false;;) {
        try {
            const Clock starting;
            Device* const device = onCpu ? nullptr : deviceFor(tried, data().dataset->info(), stop, notices);
            const double startSeconds = starting.seconds();
            Result result = countOn(device, tried, context);
            result.execution.timing.start = startSeconds;
            result.execution.timing.read += openSeconds;
            result.execution.timing.total = clock.seconds();
            const auto* const synthetic = std::get_if<Synthetic>(&request.source);
            if (const auto estimate = synthetic != nullptr && result.execution.reliable
                                          ? describeDarts(*synthetic, result.histogram)
                                          : std::nullopt) {
                notices.emplace_back(*estimate);
            }
            return completed(std::move(result));
        } catch (const Declined& refusal) {
            if (m_policy == FallbackPolicy::Strict || (tried.method == "auto" && !tried.emulate)) {
                throw;
            }
            notices = {fmt::format("{} Counted with auto instead.", refusal.what())};
        } catch (const DeviceError& failure) {
            dropFeeds();
            if (m_policy == FallbackPolicy::Strict && (request.method != "auto" || request.device || request.emulate)) {
                throw;
            }
            notices = {fmt::format("Counted on the CPU instead. {}", failure.what())};
            onCpu = true;
        }
        tried = withAutoMethod(std::move(tried));
        tried.emulate = false;
    }
}

} // namespace warptally
