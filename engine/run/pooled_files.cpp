#include "engine/run/pooled_files.h"

#include "engine/core/host_buffer.h"
#include "engine/core/parallel.h"
#include "engine/core/wording.h"
#include "engine/dataset/array_view.h"
#include "engine/formats/formats.h"

#include <fmt/format.h>

#include <atomic>

namespace warptally {
namespace {

/// A picture in Fortran order is turned, so that a region or a mask means the same in each file.
std::shared_ptr<Dataset> openMember(const FileSource& member, const std::stop_token& stop) {
    return pictureInRows(select(openContainer(member, stop), member, stop), stop);
}

std::string describeKind(const DatasetInfo& info) {
    return fmt::format("{} in {}", nameOf(info.type),
                       info.channelCount() > 1 ? "the channels " + someNames(namesOf(info.channels)) : "one channel");
}

void requireAlike(const DatasetInfo& first, const DatasetInfo& other) {
    const auto refusal = [&](const std::string& difference) {
        return FileError(other.path, difference + ", so they cannot be counted together.");
    };
    if (other.type != first.type || other.channelCount() != first.channelCount() ||
        (first.channelCount() > 1 && other.channels != first.channels)) {
        throw refusal(fmt::format("it has {}, and {} has {}", describeKind(other), first.path, describeKind(first)));
    }
    if (other.noData != first.noData || other.hasMaskBand != first.hasMaskBand) {
        throw refusal("it marks no data in another way than " + first.path);
    }
    if (other.unit() != first.unit() && !other.unit().empty() && !first.unit().empty()) {
        throw refusal(
            fmt::format("it is in {}, and {} is in {}", printable(other.unit()), first.path, printable(first.unit())));
    }
}

std::string fileNameOf(const DatasetInfo& member) {
    return std::filesystem::path(member.path).filename();
}

/// The first column of one table may be the third of the next.
void requireSameEntry(const std::vector<DatasetInfo>& members) {
    const DatasetInfo& first = members.front();
    const Option option = first.content == Content::Table ? Option::Column : Option::Entry;
    for (const DatasetInfo& other : members) {
        if (other.entry != first.entry) {
            throw FileError(other.path,
                            fmt::format("'{}' would be counted, together with '{}' of {}. Choose one for all files.",
                                        printable(other.entry), printable(first.entry), first.path),
                            {{option, first.entry}, {option, other.entry}});
        }
    }
}

/// Each once, with the files that it is about.
std::vector<Diagnostic> pooledNotices(const std::vector<DatasetInfo>& members) {
    DatasetInfo all;
    for (const DatasetInfo& member : members) {
        mergeNotices(all, member);
    }
    for (Diagnostic& notice : all.notices) {
        const auto hasIt = [&](const DatasetInfo& member) { return std::ranges::count(member.notices, notice) != 0; };
        const auto others = static_cast<std::uint64_t>(std::ranges::count_if(members, hasIt) - 1);
        notice.text = fmt::format("'{}'{}: {}", printable(fileNameOf(*std::ranges::find_if(members, hasIt))),
                                  others != 0 ? " and " + grouped(others) + " more" : "", notice.text);
        if (notice.kind == Diagnostic::Part) { // No control shows which part of each file is counted.
            notice.kind = Diagnostic::Notice;
            notice.remedies.resize(std::max<std::size_t>(notice.remedies.size(), 1), {Option::Page, "all"});
        }
    }
    return all.notices;
}

/// What holds for all of them.
DatasetInfo pooledInfo(const std::vector<DatasetInfo>& members) {
    DatasetInfo all = members.front();
    all.pixels = 0;
    all.isCompressed = true; // Each pass opens the files again.
    for (const DatasetInfo& member : members) {
        requireAlike(members.front(), member);
        all.pixels += member.pixels;
        all.storedBits = member.storedBits == all.storedBits ? all.storedBits : 0;
        all.declared = member.declared == all.declared
                           ? all.declared
                           : Declared{.scales = all.declared.scales, .unit = all.declared.unit};
        if (member.width != all.width || member.height != all.height || member.isColumnMajor()) {
            all.width = all.height = 0;
        }
    }
    all.notices = pooledNotices(members);
    all.content = all.content == Content::Bytes ? Content::Array : all.content; // A place is no longer an offset.
    all.layout = Layout::Pages;
    all.files = members.size();
    all.pages = all.height != 0 ? all.pixels / (all.width * all.height) : 1;
    all.page.reset();
    if (all.height != 0) {
        std::vector<std::string> names;
        for (const DatasetInfo& member : members) {
            names.insert(names.end(), member.pixels / (all.width * all.height), fileNameOf(member));
        }
        all.fileOfPage = std::make_shared<const std::vector<std::string>>(std::move(names));
    }
    all.axes.assign(all.pages > 1 ? 1 : 0, {all.pages});
    addPixelAxes(all);
    return all;
}

} // namespace

std::shared_ptr<Dataset> openPooled(const std::vector<std::string>& paths, const FileSource& source,
                                    const std::stop_token& stop) {
    // To open some pictures is to decode them, so the first of those are kept.
    constexpr std::uint64_t mostKeptBytes = 128 * mebibyte;
    std::vector<DatasetInfo> members(paths.size());
    std::vector<std::shared_ptr<Dataset>> kept(paths.size());
    std::vector<std::exception_ptr> failures(paths.size());
    std::atomic<std::uint64_t> keptBytes = 0;
    std::atomic<bool> isEntryGuessed = false;
    const FileSource each = source.only("");
    parallelFor(paths.size(), [&](std::size_t file, unsigned /*worker*/) {
        throwIfStopped(stop);
        try {
            const std::shared_ptr<Dataset> dataset = openMember(each.only(paths[file]), stop);
            members[file] = dataset->info();
            if (members[file].entries.size() > 1 && !source.selection.entry) {
                isEntryGuessed = true;
            }
            if (file != 0 || members[file].content != Content::Table) { // The first table's columns are offered.
                members[file].entries = {};
            }
            kept[file] = dataset->memory() != nullptr && (keptBytes += members[file].bytes()) <= mostKeptBytes
                             ? dataset
                             : nullptr;
        } catch (const Error&) { // The first in order is reported, whichever thread met it.
            failures[file] = std::current_exception();
        }
    });
    std::vector<std::uint64_t> starts{0};
    for (std::size_t file = 0; file < paths.size(); ++file) {
        if (failures[file]) {
            std::rethrow_exception(failures[file]);
        }
        starts.push_back(starts.back() + members[file].pixels);
    }
    if (isEntryGuessed) {
        requireSameEntry(members);
    }
    DatasetInfo all = pooledInfo(members);
    all.path = source.path;
    const auto open = [paths, each, kept](std::uint64_t file) {
        return kept[file] ? kept[file] : openMember(each.only(paths[file]), StopScope::current());
    };
    std::shared_ptr<Dataset> pooled = sequenceOf(all, starts, 1, open);
    if (all.hasMaskBand && !source.keepsNoData) {
        const OpenPage openBand = [open](std::uint64_t file) { return open(file)->masks().at(0); };
        DatasetInfo band = all;
        band.type = openBand(0)->info().type;
        band.channels = {ChannelRole::Unnamed};
        pooled->masks().push_back(sequenceOf(band, starts, 1, openBand));
    }
    return pooled;
}

} // namespace warptally
