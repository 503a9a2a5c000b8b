#include "engine/remote/sent_files.h"

#include "engine/core/host_buffer.h"
#include "engine/formats/formats.h"
#include "engine/io/file_bytes.h"
#include "engine/io/linked_files.h"
#include "engine/remote/wire.h"
#include "engine/run/open_source.h"

#include <set>

namespace warptally {
namespace {

/// All visible files of a folder, because the far end chooses among them, and all that is in a store or a series.
std::set<std::string> filesToSend(const std::string& folder, const std::stop_token& stop) {
    std::vector<std::string> stores;
    attempt([&] { stores = filesOf({folder}, stop); });
    throwIfStopped(stop);
    std::erase_if(stores, [](const std::string& path) { return !std::filesystem::is_directory(path); });
    std::set<std::string> all;
    for (const std::string& store : stores) {
        const LinkedFiles links(store);
        for (const std::filesystem::directory_entry& entry : std::filesystem::recursive_directory_iterator(store)) {
            if (entry.is_symlink()) { // One that leaves the store is refused, as its reader would.
                links.require(entry.path().lexically_relative(store));
            }
            if (entry.is_regular_file()) {
                all.insert(entry.path());
            }
        }
    }
    for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(folder)) {
        if (entry.is_regular_file() && !entry.path().filename().string().starts_with('.')) {
            all.insert(entry.path());
        }
    }
    return all;
}

std::string pieceOf(const std::string& name, std::uint64_t offset, const std::string& bytes) {
    wire::Identities none;
    wire::Writer out = wire::questionFor(wire::Call::Put, 0, none);
    wire::put(out, name);
    out.number(offset);
    wire::put(out, bytes);
    return std::move(out.bytes);
}

/// Relative to the far end's folder for copies. It ends in no slash.
std::string copyNameOf(const std::string& path) {
    const std::filesystem::path whole = std::filesystem::absolute(path).lexically_normal();
    return path == "-" ? "input/-" : "files" + (whole.has_filename() ? whole : whole.parent_path()).string();
}

} // namespace

void SentFiles::setSending(const std::optional<Sending>& sending) {
    const std::scoped_lock lock(m_mutex);
    m_sending = sending;
}

std::optional<SentFiles::Sending> SentFiles::sending() const {
    const std::scoped_lock lock(m_mutex);
    return m_sending;
}

std::string SentFiles::send(const std::string& path, const std::string& name, std::uint64_t neededBytes,
                            const std::stop_token& stop) try {
    const std::optional<InputFile> file =
        neededBytes != 0 ? std::optional(InputFile(path, stop, neededBytes)) : std::nullopt;
    const std::uint64_t size = file ? file->size() : 0;
    std::uint64_t offset = 0;
    for (; file && offset + mebibyte < size; offset += mebibyte) {
        setSending(Sending{path, static_cast<double>(offset) / static_cast<double>(size)});
        m_link.tell(pieceOf(name, offset, bytesAt(*file, offset, mebibyte)), stop);
    }
    std::string root = m_link.confirm(pieceOf(name, offset, file ? bytesAt(*file, offset, mebibyte) : ""), stop);
    setSending({});
    return root;
} catch (...) {
    setSending({});
    throw;
}

std::string SentFiles::place(const std::string& path, std::uint64_t neededBytes, bool refreshes,
                             const std::stop_token& stop) {
    const std::string name = copyNameOf(path);
    const std::string ending = name + (path.ends_with('/') ? "/" : "");
    if (const std::scoped_lock lock(m_mutex); !refreshes) {
        if (const auto known = std::ranges::find(m_spellings, path, [](const auto& each) { return each.second; });
            known != m_spellings.end()) {
            return known->first;
        }
    }
    std::unique_lock turn(m_turn, std::defer_lock);
    while (!turn.try_lock_for(std::chrono::milliseconds(10))) {
        throwIfStopped(stop);
    }
    const bool isFolder = std::filesystem::is_directory(path);
    std::set<std::string> present;
    for (const std::string& file : isFolder ? filesToSend(path, stop) : std::set{path}) {
        const std::string& own = *present.insert(copyNameOf(file)).first;
        const bool isPlain = std::filesystem::is_regular_file(file);
        const Copy now{stampOf(FileSource{file}), isFolder && !hasContent(file) ? 0
                                                  : isPlain                     ? ~std::uint64_t{0}
                                                                                : neededBytes};
        const auto known = m_copies.find(own);
        // A file that has gone is still there as its copy.
        if (known == m_copies.end() || (isPlain && known->second.stamp != now.stamp) ||
            known->second.neededBytes < now.neededBytes) {
            m_copies.erase(own);
            m_root = send(file, own, now.neededBytes, stop);
            m_copies[own] = now;
        }
    }
    if (present.empty()) {
        throw FileError(path, "this folder has no file to send. Subfolders are not searched.");
    }
    for (auto copy = m_copies.lower_bound(name + "/");
         isFolder && copy != m_copies.end() && copy->first.starts_with(name + "/");) {
        const bool isGone =
            !present.contains(copy->first) && !std::filesystem::exists(copy->first.substr(copy->first.find('/')));
        if (isGone) {
            m_link.confirm(pieceOf(copy->first, wire::removal, ""), stop);
        }
        copy = isGone ? m_copies.erase(copy) : std::next(copy);
    }
    const std::scoped_lock lock(m_mutex);
    return m_spellings.insert_or_assign(m_root + "/" + ending, path).first->first;
}

std::string SentFiles::restorePaths(std::string text) const {
    const std::scoped_lock lock(m_mutex);
    const auto namesACopy = [&] {
        return text.find("/files/") != std::string::npos || text.find("/input/") != std::string::npos;
    };
    for (auto spelling = m_spellings.begin(); spelling != m_spellings.end() && namesACopy(); ++spelling) {
        const auto& [there, here] = *spelling;
        for (std::size_t at = 0; (at = text.find(there, at)) != std::string::npos; at += here.size()) {
            text.replace(at, there.size(), here);
        }
    }
    return text;
}

} // namespace warptally
