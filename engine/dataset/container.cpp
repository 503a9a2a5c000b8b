#include "engine/dataset/container.h"

#include "engine/core/wording.h"
#include "engine/dataset/array_view.h"
#include "engine/dataset/physical_values.h"

#include <fmt/format.h>

namespace warptally {
namespace {

Option entryOption(const Container& container) {
    return container.content == Content::Table ? Option::Column : Option::Entry;
}

std::size_t entryAtPath(const Container& container, const FileSource& source, const std::string& path) {
    const auto rooted = [](const std::string& name) { return name.starts_with('/') ? name : "/" + name; };
    std::vector<std::string> names;
    std::size_t found = 0;
    for (std::size_t index = 0; index < container.entries.size(); ++index) {
        const std::string& name = container.entries[index].name;
        if (rooted(name) == rooted(path)) {
            return index;
        }
        if (name.ends_with("/" + path)) {
            names.push_back(name);
            found = index;
        }
    }
    if (names.size() > 1) {
        throw UsageError(Option::Entry, fmt::format("in {}, '{}' could be {}. Give its whole path.", source.path,
                                                    printable(path), someNames(names)));
    }
    return names.empty() ? throw noSuchEntry(container, source) : found;
}

std::size_t chosenEntry(const Container& container, const FileSource& source) {
    const std::vector<Entry>& entries = container.entries;
    const std::optional<std::string>& name = source.selection.entry;
    if (entries.empty()) {
        throw DecodeError(source.path, fmt::format("there is no {} in it.", container.entryNoun));
    }
    if (name && container.hasPaths) {
        return entryAtPath(container, source, *name);
    }
    if (!name && container.preferred) {
        return *container.preferred;
    }
    const auto chosen =
        name ? std::ranges::find(entries, *name, &Entry::name) : std::ranges::find(entries, true, &Entry::countable);
    if (name && (chosen == entries.end() || !container.hasNames())) {
        throw noSuchEntry(container, source);
    }
    return chosen == entries.end() ? 0 : static_cast<std::size_t>(chosen - entries.begin());
}

std::shared_ptr<Dataset> selectPages(const Entry& entry, const OpenPage& open, const PageKind& kindOf,
                                     const FileSource& source, const std::stop_token& stop) {
    const Selection& selection = source.selection;
    if (selection.channelAxis) {
        throw UsageError(Option::ChannelAxis, source.path + " is no array, so it has no axes to choose from.");
    }
    const std::uint64_t pages = elementsOf(entry.axes);
    const std::uint64_t page = requirePage(source, pages);
    std::shared_ptr<Dataset> dataset =
        selection.allPages && pages > 1 ? allPagesOf(pages, open, kindOf, stop) : open(page);
    DatasetInfo& info = dataset->mutableInfo();
    info.pages = pages;
    info.page = selection.allPages && !entry.axes.empty() ? std::nullopt : std::optional(page);
    info.axes = pages > 1 && (info.page || info.height != 0) ? entry.axes : Axes();
    addPixelAxes(info);
    return dataset;
}

std::shared_ptr<Dataset> selectFrom(const Container& container, std::size_t index, const FileSource& source,
                                    const std::stop_token& stop) {
    const Entry& entry = container.entries[index];
    const std::shared_ptr<Dataset> dataset =
        entry.layout == Layout::Pages
            ? selectPages(entry, std::bind_front(container.open, index), container.kindOf, source, stop)
            : selectFromArray(
                  entry, [open = container.open, index] { return open(index, 0); },
                  openEntry(container, source.path, index), container.content, source, stop);
    DatasetInfo& info = dataset->mutableInfo();
    info.content = container.content;
    info.entries = container.hasNames() ? container.entries : std::vector<Entry>();
    info.entry = entry.name;
    info.entryNoun = container.entryNoun;
    std::vector<Diagnostic> parts;
    if (!source.selection.entry && std::ranges::count(info.entries, false, &Entry::holdsLabels) > 1) {
        parts.push_back({fmt::format("This file has {}. Only '{}' is counted.",
                                     counted(info.entries.size(), info.entryNoun), printable(entry.name)),
                         Diagnostic::Part,
                         Option::None,
                         {{entryOption(container)}}});
    }
    if (info.pages > 1 && info.page) {
        parts.emplace_back(fmt::format("This file has {}. Only page {} is counted (they count from 0).",
                                       counted(info.pages, "page"), *info.page),
                           Diagnostic::Part);
    }
    info.notices.insert(info.notices.begin(), parts.begin(), parts.end());
    info.notices.insert(info.notices.end(), container.notices.begin(), container.notices.end());
    if (container.finish) {
        container.finish(info);
    }
    info.hasMaskBand = container.openMask != nullptr;
    if (info.hasMaskBand && !source.keepsNoData) {
        const std::shared_ptr<Dataset> band = selectPages(entry, container.openMask, {}, source, stop);
        if (band->info().pixels != info.pixels || band->info().width != info.width) {
            throw DecodeError(source.path, "its mask band is not of the picture's size.", {{Option::Ignore, "none"}});
        }
        dataset->masks().push_back(band);
    }
    return asDeclared(dataset, source);
}

} // namespace

Container containerOfPages(Axes axes, OpenPage open) {
    return {{{.axes = std::move(axes)}},
            [open = std::move(open)](std::size_t, std::uint64_t page) { return open(page); }};
}

UsageError noSuchEntry(const Container& container, const FileSource& source) {
    if (!container.hasNames()) {
        return {Option::Entry, source.path + " holds one array or picture, which has no name."};
    }
    std::vector<std::string> names(container.entries.size());
    std::ranges::transform(container.entries, names.begin(), &Entry::name);
    return {entryOption(container), fmt::format("{} has no {} '{}'. It has {}.", source.path, container.entryNoun,
                                                source.selection.entry.value_or(""), someNames(names))};
}

std::shared_ptr<Dataset> openEntry(const Container& container, const std::string& path, std::size_t entry) {
    if (const Entry& listed = container.entries.at(entry); !listed.countable) {
        throw EntryError(path, !listed.problem.empty()
                                   ? listed.problem
                                   : fmt::format("its {} '{}' has the type {}, which cannot be counted.",
                                                 container.entryNoun, printable(listed.name), printable(listed.type)));
    }
    return container.open(entry, 0);
}

std::shared_ptr<Dataset> select(const Container& container, const FileSource& source, const std::stop_token& stop) {
    std::vector<EntryError> failures;
    for (const std::size_t index :
         container.candidates.empty() ? std::vector{chosenEntry(container, source)} : container.candidates) {
        try {
            std::shared_ptr<Dataset> dataset = selectFrom(container, index, source, stop);
            for (std::size_t i = 0; i < failures.size(); ++i) {
                dataset->addNotice(fmt::format("The {} '{}' is passed over: {}", container.entryNoun,
                                               printable(container.entries[container.candidates[i]].name),
                                               failures[i].problem));
            }
            return dataset;
        } catch (EntryError& failure) {
            std::vector<Remedy>& remedies = failure.diagnostic.remedies;
            constexpr std::size_t mostOffered = 100;
            for (const Entry& other : container.entries) {
                remedies.insert(
                    remedies.end() - 1,
                    other.countable && &other != &container.entries[index] && remedies.size() < mostOffered ? 1 : 0,
                    {entryOption(container), other.name});
            }
            if (!failure.holdsNoNumbers) {
                throw;
            }
            failures.push_back(failure);
        }
    }
    throw EntryError(failures.front());
}

} // namespace warptally
