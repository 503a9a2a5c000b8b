// Serves one request after another, and keeps what the next may use: the open file, its statistics, and the card.
#pragma once

#include "engine/inspect/on_device.h"
#include "engine/run/counting.h"
#include "engine/run/joint.h"
#include "engine/run/open_source.h"
#include "kernels/emulator/emulated_device.h"
#include "kernels/runtime/cards.h"

namespace warptally {

enum class FallbackPolicy {
    /// Counts once, wherever it finishes first. A method that was named and cannot run is an error.
    Strict,
    /// Counts on the GPU where there is one, and keeps the data there. Where a method cannot run, another does, and a
    /// notice says so.
    Lenient,
};

using CardOpener = std::function<std::unique_ptr<Device>(int index)>;

/// The CardOpener for work that should leave the card to others. Throws NoCard.
std::unique_ptr<Device> leaveCardAlone(int index);

class Session {
public:
    explicit Session(FallbackPolicy policy, CardOpener openCard = kernels::openCard)
        : m_policy(policy), m_openCard(std::move(openCard)) {}

    /// Throws Error or Cancelled. After a failure to open, what was open stays open.
    Result count(const Request& request, const Progress<Result>& progress = {});

    JointResult countPairs(const JointRequest& request, const std::stop_token& stop);

    const OpenSource& whole() const { return m_whole; }

    /// Where a count has left all of that on a card. It lasts until the next count.
    std::optional<OnDevice> onDevice(const std::shared_ptr<const SourceInfo>& whole, const Subset& subset);

    /// Starts CUDA ahead of the first request. Throws DeviceError.
    Device& card(int index);

private:
    void showGlimpse(const Request& request, const std::shared_ptr<Dataset>& beginning, double share,
                     const Progress<Result>& progress);
    std::shared_ptr<Dataset> openWatched(const Request& request, const Progress<Result>& progress);
    void open(const Request& request, const Progress<Result>& progress);
    Device* deviceFor(const Request& request, const DatasetInfo& info, const std::stop_token& stop,
                      std::vector<Diagnostic>& notices);
    Device& emulator(const DatasetInfo& info, const std::stop_token& stop);
    void dropFeeds();
    OpenData& data() { return m_part.dataset ? m_part : m_all; }
    Result countOn(Device* device, const Request& request, const Progress<Result>& progress);

    FallbackPolicy m_policy;
    CardOpener m_openCard;
    std::unique_ptr<Device> m_card;
    int m_cardIndex = 0;
    std::unique_ptr<kernels::emulator::EmulatedDevice> m_emulator;
    std::optional<Source> m_source;
    unsigned m_reloads = 0;

    OpenSource m_whole;

    // After the devices, because their buffers must go first.
    OpenData m_all;  ///< Kept under a subset, so that another region needs no decoding and no upload.
    OpenData m_part; ///< Empty where there is no subset.
};

} // namespace warptally
