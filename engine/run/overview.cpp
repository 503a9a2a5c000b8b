#include "engine/run/overview.h"

#include "engine/core/clock.h"
#include "engine/core/parallel.h"
#include "engine/formats/formats.h"
#include "engine/run/counting.h"

#include <mutex>

namespace warptally {
namespace {

/// What one row counts.
struct RowPlan {
    std::size_t file = 0;
    std::string name;
    std::optional<std::size_t> entry = {};
    std::optional<std::uint64_t> page = {};
};

/// One thread's way to the data. It keeps its last file open, because a model or a stack may have thousands of rows.
class RowReader {
public:
    RowReader(const std::vector<std::string>& paths, const FileSource& source, const std::stop_token& stop)
        : m_paths(paths), m_source(source), m_stop(stop) {}

    const Container& container(std::size_t file) {
        if (!m_container || m_file != file) {
            m_container.reset();
            m_container = openContainer(m_source.only(m_paths[file]), m_stop);
            m_file = file;
        }
        return *m_container;
    }

    std::shared_ptr<Dataset> open(const RowPlan& plan) {
        FileSource source = m_source.only(m_paths[plan.file]);
        if (plan.page) {
            source.selection.page = plan.page;
            source.selection.allPages = false;
        }
        const Container& whole = container(plan.file);
        if (!plan.entry) {
            return openWhole(whole, source, m_stop);
        }
        source.selection.entry = whole.entries[*plan.entry].name;
        if (whole.content == Content::Table) { // Its reader has rules of its own for the column that is asked for.
            return openWhole(source, m_stop);
        }
        // A dataset has a copy of its file's list, so that is cut to two: enough to say that it is one of several.
        const std::size_t entry = *plan.entry;
        Container narrowed{{whole.entries[entry], whole.entries[entry == 0 ? 1 : 0]},
                           [open = whole.open, entry](std::size_t, std::uint64_t page) { return open(entry, page); }};
        narrowed.content = whole.content;
        narrowed.entryNoun = whole.entryNoun;
        return openWhole(narrowed, source, m_stop);
    }

private:
    const std::vector<std::string>& m_paths;
    const FileSource& m_source;
    const std::stop_token& m_stop;
    std::optional<Container> m_container;
    std::size_t m_file = 0;
};

/// Rows by channel are made from those of files.
std::vector<RowPlan> plansFor(RowReader& reader, std::size_t file, const std::string& path, const std::string& prefix,
                              RowKind kind) {
    std::vector<RowPlan> plans;
    attempt([&] { // A file that does not open gets one row, which then says why.
        const std::vector<Entry>& entries =
            kind == RowKind::Entry ? reader.container(file).entries : std::vector<Entry>();
        for (std::size_t entry = 0; entry < entries.size() && entries.size() > 1; ++entry) {
            plans.insert(plans.end(), entries[entry].holdsLabels ? 0 : 1, {file, prefix + entries[entry].name, entry});
        }
        const std::uint64_t pages = kind == RowKind::Page ? reader.open({file, path})->info().pages : 0;
        for (std::uint64_t page = 0; page < pages; ++page) {
            plans.push_back({file, prefix + std::to_string(page), {}, page});
        }
    });
    return plans.empty() ? std::vector<RowPlan>{{file, path}} : plans;
}

RowKind outermostKind(RowReader& reader, const Selection& selection) {
    RowKind kind = RowKind::File;
    attempt([&] {
        if (!selection.entry && std::ranges::count(reader.container(0).entries, false, &Entry::holdsLabels) > 1) {
            kind = RowKind::Entry;
            return;
        }
        const DatasetInfo info = reader.open({})->info();
        kind = info.pages > 1 && !selection.page && !selection.allPages ? RowKind::Page
               : info.channelCount() > 1                                ? RowKind::Channel
                                                                        : kind;
    });
    return kind;
}

std::shared_ptr<const Miniature> miniatureOf(const Histogram& histogram, unsigned channel) {
    const std::span<const std::uint64_t> counts = histogram.counts(channel);
    return std::make_shared<const Miniature>(
        Miniature{{histogram.bins().low(), histogram.bins().high()}, {counts.begin(), counts.end()}});
}

OverviewRow measuredRow(const RowPlan& plan, const std::shared_ptr<Dataset>& whole, const OverviewRequest& asked,
                        const std::stop_token& stop) {
    const Subset& subset = asked.source.subset;
    OpenData data;
    data.replace(openSubsetInAnyOrder(whole, subset));
    data.feed.emplace(*data.dataset, nullptr, false);
    data.grids[std::nullopt] = {}; // No search for one: it matters only to bins that are shown in full.
    Request request;
    request.source = FileSource{.path = whole->info().path, .subset = subset};
    const Result result = countOpenData(data, request, {stop});
    const Analysis analysis =
        needsData(result.countedData()) ? analyzeData(result.countedData(), whole, subset, {stop}) : *result.analysis;
    OverviewRow row{
        plan.name, {}, result.source.type, shapeOf(result.source.axes), {}, analysis.findings, result.source.notices};
    for (unsigned channel = 0; channel < result.source.channelCount(); ++channel) {
        row.channels.push_back(
            {result.source.channels[channel].name, result.samples(channel), result.leftOut(channel),
             result.histogram.outside(channel, kernels::NotANumber), result.summaries[channel],
             channel < analysis.profiles.size() ? analysis.profiles[channel].percentiles : std::vector<Value>(),
             channel < asked.miniatureChannels ? miniatureOf(result.histogram, channel) : nullptr});
    }
    if (plan.page) { // The other pages have rows of their own.
        Axes axes = result.source.axes;
        std::erase_if(axes, std::mem_fn(&Axis::turnsPages));
        row.shape = shapeOf(axes);
        std::erase_if(row.notices, [](const Diagnostic& notice) {
            return notice.kind == Diagnostic::Part && notice.remedies.empty();
        });
    }
    return row;
}

using SharedRows = std::vector<std::shared_ptr<const OverviewRow>>;

SharedRows splitByChannel(const SharedRows& ofFiles) {
    SharedRows rows;
    for (const std::shared_ptr<const OverviewRow>& file : ofFiles) {
        rows.insert(rows.end(), file->problem ? 1 : 0, file);
        for (unsigned channel = 0; channel < file->channels.size(); ++channel) {
            const OverviewRow::Figures& figures = file->channels[channel];
            OverviewRow row{(ofFiles.size() > 1 ? file->name + ", " : "") + figures.name,
                            {},
                            file->type,
                            file->shape,
                            {figures},
                            {},
                            file->notices};
            std::ranges::copy_if(file->findings, std::back_inserter(row.findings), [&](const Finding& finding) {
                return finding.selection.channels.empty() ||
                       std::ranges::count(finding.selection.channels, channel) != 0;
            });
            rows.push_back(std::make_shared<const OverviewRow>(std::move(row)));
        }
    }
    return rows;
}

} // namespace

Overview overviewOf(const OverviewRequest& request, const Progress<Overview>& progress) {
    const std::stop_token& stop = progress.stop;
    const std::vector<std::string> paths = filesOf(request.source, stop);
    const FileSource source = request.source.only("");
    std::vector<RowReader> readers(workerCount(), RowReader(paths, source, stop));
    const bool isOneFile = paths == std::vector{request.source.path};
    const RowKind kind = request.by         ? *request.by
                         : paths.size() > 1 ? RowKind::File
                                            : outermostKind(readers[0], source.selection);
    std::vector<RowPlan> plans;
    for (std::size_t file = 0; file < paths.size(); ++file) {
        const RowKind listed = kind == RowKind::Entry && source.selection.entry ? RowKind::File : kind;
        std::ranges::copy(plansFor(readers[0], file, paths[file], isOneFile ? "" : paths[file] + ", ", listed),
                          std::back_inserter(plans));
    }
    SharedRows rows(plans.size());
    std::mutex mutex; // Guards these two.
    SharedRows done;
    Throttle throttle;
    const auto measure = [&](std::size_t index, unsigned worker) {
        const StopScope scope(stop);
        OverviewRow row{plans[index].name};
        row.problem =
            attempt([&] { row = measuredRow(plans[index], readers[worker].open(plans[index]), request, stop); });
        throwIfStopped(stop);
        rows[index] = std::make_shared<const OverviewRow>(std::move(row));
        const std::scoped_lock lock(mutex);
        done.push_back(rows[index]);
        if (progress.onPartial && throttle.isDue()) {
            progress.onPartial({kind == RowKind::Channel ? SharedRows() : done,
                                static_cast<double>(done.size()) / static_cast<double>(rows.size())});
        }
    };
    // A few rows each get all cores. Many get a core each.
    if (plans.size() >= std::size_t{4} * workerCount()) {
        parallelJobs(plans.size(), measure);
    } else {
        for (std::size_t row = 0; row < plans.size(); ++row) {
            measure(row, 0);
        }
    }
    return {kind == RowKind::Channel ? splitByChannel(rows) : std::move(rows)};
}

} // namespace warptally
