// A benchmark: what to race, and what came of it.
#pragma once

#include "engine/core/bin_options.h"
#include "engine/core/method.h"
#include "engine/run/source.h"

namespace warptally {

struct MethodConfig {
    std::string method;
    Settings settings = {};

    /// "trish k=63"
    std::string label() const;
    bool operator==(const MethodConfig&) const = default;
};

/// The data taken as rows of `stride` pixels, of which only `width`, from `left` on, are counted.
struct StridedRegion {
    std::uint64_t stride = 0;
    std::uint64_t left = 0;
    std::uint64_t width = 0;
};

/// Some methods on one input.
struct BenchCase {
    Source source;
    BinOptions bins = {};
    std::vector<MethodConfig> configs = {};
    std::optional<StridedRegion> region = {};
    std::string sweep = {};        ///< The axis of the sweep that it is part of, if any.
    std::string requestClass = {}; ///< In the preset `classes`.

    /// As far as the options tell it.
    unsigned binCount() const;
};

/// Seconds for one run: the median and its quartiles.
struct Spread {
    double lower = 0;
    double median = 0;
    double upper = 0;
    unsigned runs = 0;
};

/// `seconds` must not be empty.
Spread spreadOf(std::vector<double> seconds);

enum class Verdict { Exact, Differs, Unreliable, NotRun };

std::string_view nameOf(Verdict verdict);

struct Row {
    MethodConfig config;
    bool onGpu = false;
    Verdict verdict = Verdict::NotRun;
    std::string note = {}; ///< Why it did not run, or how its counts differ.
    Plan plan = {};
    std::uint64_t bytes = 0; ///< Less than the case's, where a slow method ran on a share of the data.
    Spread seconds = {};     ///< From zeroing the counters to a complete result, on the device that counts.
    double downloadSeconds = 0;

    bool ran() const { return verdict != Verdict::NotRun; }
    double gigabytesPerSecond() const { return ran() ? static_cast<double>(bytes) / seconds.median / 1e9 : 0; }
};

struct CaseResult {
    std::string data; ///< The file's name, or the distribution.
    bool synthetic = false;
    std::string sweep;
    std::string requestClass;
    SampleType type = SampleType::U8;
    unsigned channels = 1;
    unsigned bins = 0;
    bool strided = false;
    std::uint64_t bytes = 0;
    std::string note;
    double readSeconds = 0; ///< For synthetic data, the time to make it.
    double uploadSeconds = 0;
    std::optional<Row> ceiling;
    std::vector<Row> rows;

    /// "uniform u8, 256 bins, 1 GiB"
    std::string title() const;
    /// CUB as its best user would call it, where it ran.
    const Row* peer() const;
    // Nothing for a row of the CPU in a case with no GPU, and for one that did not run.
    std::optional<double> shareOfCeiling(const Row& row) const;
    std::optional<double> ratioToPeer(const Row& row) const;
    /// The row's time for all of the case's bytes: scaled up, where it ran on a share.
    double countSeconds(const Row& row) const;
    /// Read, upload, count and download, one after another.
    double endToEndSeconds(const Row& row) const;
};

struct Machine {
    std::string date;
    std::string program;
    std::string processor;
    unsigned cores = 0;
    std::string card; ///< Empty where there was none.
    unsigned smCount = 0;
    std::string driver;
    std::string cudaRuntime;
    std::string cub;
    double startSeconds = 0; ///< What CUDA took to start.
};

struct BenchSettings {
    unsigned runs = 20;
    /// A method that would take longer than this for one run gets a share of the data. It also bounds Cancel.
    double secondsPerRun = 0.04;
    unsigned sharedKilobytes = 0; ///< The cap on shared memory a block. Zero is none.

    bool operator==(const BenchSettings&) const = default;
};

struct BenchRun {
    Machine machine;
    std::string preset;
    BenchSettings settings;
    std::vector<CaseResult> cases;
    double progress = 1; ///< The share of its rows that are done.

    /// Whether every method of ours that claims to be exact was.
    bool verified() const;
};

struct Match {
    const BenchRun* run;
    CaseResult result; ///< With one row for each method, in their order.
};

/// The largest case on the same kind of synthetic data, in as many bins, in which all the methods ran.
std::optional<Match> findMatch(std::span<const BenchRun> runs, const BenchCase& benchCase);

} // namespace warptally
