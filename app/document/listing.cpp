#include "app/document/listing.h"

#include "app/document/parts.h"
#include "engine/core/wording.h"

namespace warptally {

Listing::Listing(Document& document)
    : m_document(document), m_filesQuery(this, std::bind_front(&Listing::takeFiles, this),
                                         [&engine = document.engine()](const FileSource& source, const auto& progress) {
                                             return engine.files(source, progress.stop);
                                         }),
      m_overview(
          this, [this](const auto& /*failure*/) { takeFigures(); }, // The count reports what cannot be opened.
          [&engine = document.engine()](const Question& question, const Progress<Overview>& progress) {
              return engine.overview(question.request, progress);
          }) {
    connect(&document, &Document::changed, this, &Listing::followDocument);
    connect(&document, &Document::replaced, this, [this] {
        m_filesQuery.forget();
        m_tried.reset();
    });
}

void Listing::open(const Request& request) {
    emit m_document.replaced();
    m_opening = request;
    m_filesQuery.start(std::get<FileSource>(request.source));
}

void Listing::takeFiles(const std::optional<Diagnostic>& failure) {
    if (failure) {
        m_document.reportFailure(*failure);
        return;
    }
    m_folder = std::get<FileSource>(m_opening.source);
    m_files = *m_filesQuery.answer();
    m_kind = RowKind::File;
    m_listed.reset();
    m_tried = m_lastFile = 0;
    m_opening.source = m_folder.only(m_files.front());
    m_document.submit(m_opening);
}

std::string Listing::nounOf(RowKind kind) const {
    return kind == RowKind::Entry && m_listed ? m_listed->info.entryNoun : kind == RowKind::Page ? "page" : "file";
}

std::optional<std::size_t> Listing::currentFile() const {
    const FileSource* const file = m_document.file();
    if (file == nullptr || !file->otherPaths.empty()) {
        return std::nullopt;
    }
    const auto found = std::ranges::find(m_files, file->path);
    return found != m_files.end() ? std::optional<std::size_t>(found - m_files.begin()) : std::nullopt;
}

void Listing::followDocument() {
    constexpr std::size_t mostTried = 8;
    if (m_tried && !m_document.isCounting()) {
        if (const std::size_t next = *m_tried + 1; m_document.failure() && next < std::min(m_files.size(), mostTried)) {
            m_tried = next;
            m_opening.source = m_folder.only(m_files[next]);
            m_document.submit(m_opening);
            return;
        }
        m_tried.reset();
    }
    const std::shared_ptr<const Result>& result = m_document.result();
    const std::shared_ptr<const SourceInfo> whole = result ? result->whole : nullptr;
    if (const std::optional<std::size_t> file = currentFile()) {
        m_lastFile = *file;
    } else if (!m_document.isCounting() && !m_files.empty() &&
               (m_document.file() == nullptr || !isFolder(*m_document.file()))) {
        m_files.clear();
        m_listed.reset();
    }
    if (!whole || whole != m_listed) {
        m_listed = whole;
        listNames();
    }
    askForFigures();
    emit changed();
}

void Listing::listNames() {
    const DatasetInfo* const info =
        m_listed && std::holds_alternative<FileSource>(m_listed->source) ? &m_listed->info : nullptr;
    const bool wasOutermost = m_kinds.empty() || m_kind == m_kinds.front();
    m_kinds.clear();
    if (m_files.size() > 1) {
        m_kinds.push_back(RowKind::File);
    }
    if (info != nullptr && info->entries.size() > 1) {
        m_kinds.push_back(RowKind::Entry);
    }
    if (info != nullptr && info->files == 1 && info->pages > 1 && info->pages <= mostPages) {
        m_kinds.push_back(RowKind::Page);
    }
    if (!m_kinds.empty() && (wasOutermost || std::ranges::count(m_kinds, m_kind) == 0)) {
        m_kind = m_kinds.front();
    }
    std::vector<std::string> keys = !m_kinds.empty() && m_kind == RowKind::File ? m_files : std::vector<std::string>();
    if (info != nullptr && !m_kinds.empty() && m_kind == RowKind::Entry) {
        std::ranges::transform(info->entries, std::back_inserter(keys), &Entry::name);
    }
    for (std::uint64_t page = 0; info != nullptr && !m_kinds.empty() && m_kind == RowKind::Page && page < info->pages;
         ++page) {
        keys.push_back(std::to_string(page));
    }
    if (keys == m_keys) {
        return;
    }
    m_keys = std::move(keys);
    m_places.clear();
    m_names.clear();
    const auto parentOf = [](const std::string& path) { return std::filesystem::path(path).parent_path(); };
    const bool shareFolder = m_kind == RowKind::File && std::ranges::all_of(m_keys, [&](const std::string& path) {
                                 return parentOf(path) == parentOf(m_keys.front());
                             });
    for (const std::string& key : m_keys) {
        m_places.emplace(key, m_names.size());
        m_names +=
            QString::fromStdString(printable(shareFolder ? std::filesystem::path(key).filename().string() : key));
    }
    m_overview.forget();
    m_rows.assign(m_keys.size(), nullptr);
}

void Listing::showKind(RowKind kind) {
    if (kind != m_kind && std::ranges::count(m_kinds, kind) != 0) {
        m_kind = kind;
        listNames();
        askForFigures();
        emit changed();
    }
}

std::optional<OverviewRequest> Listing::request() const {
    return m_overview.question() ? std::optional(m_overview.question()->request) : std::nullopt;
}

void Listing::askForFigures() {
    const std::shared_ptr<const Result>& result = m_document.result();
    if (m_document.isCounting() || !result || result->stage != Stage::Complete) {
        return;
    }
    FileSource source = wayOfReading(*result);
    if (m_kind == RowKind::File) {
        source.path = m_folder.path;
        source.otherPaths = m_folder.otherPaths;
    } else if (m_kind == RowKind::Entry) {
        source = forAnyEntry(source);
    } else {
        source.selection = {source.selection.entry, source.selection.channelAxis};
    }
    // Each column of a table, and each plane of an array in Fortran order, takes a pass over all of its file.
    const bool isSlow = m_keys.size() > 256 && (m_kind == RowKind::Page ? result->source.layout == Layout::ColumnMajor
                                                                        : m_kind == RowKind::Entry &&
                                                                              result->source.content == Content::Table);
    const Question question{{source, m_kind, miniatureChannels},
                            m_kind != RowKind::File && m_listed ? m_listed->stamp : FileStamp{},
                            result->request.reloads};
    const bool hasNone = m_keys.empty() || isSlow || (m_kind != RowKind::File && result->source.files > 1);
    if (hasNone || question != m_overview.question()) {
        m_overview.forget();
        m_rows.assign(m_keys.size(), nullptr);
        if (!hasNone) {
            m_overview.start(question);
        }
    }
}

void Listing::takeFigures() {
    if (const std::shared_ptr<const Overview>& overview = m_overview.answer()) {
        for (const Row& row : overview->rows) {
            if (const auto place = m_places.find(row->name); place != m_places.end()) {
                m_rows[place->second] = row;
            }
        }
    }
    emit changed();
}

std::optional<std::size_t> Listing::current() const {
    const FileSource* const file = m_document.file();
    if (m_kind == RowKind::File || file == nullptr || !m_listed) {
        return m_kind == RowKind::File ? currentFile() : std::nullopt;
    }
    if (m_kind == RowKind::Page) {
        const std::optional<std::uint64_t> page = pageAskedFor(*file, m_listed->info);
        return page < m_keys.size() ? page : std::nullopt;
    }
    const auto place =
        m_places.find(m_document.isCounting() ? file->selection.entry.value_or("") : m_listed->info.entry);
    return place != m_places.end() ? std::optional(place->second) : std::nullopt;
}

void Listing::pick(std::size_t index) {
    const std::string key = m_keys.at(index);
    if (index == current()) {
        return;
    }
    if (m_kind == RowKind::File) {
        m_document.openAlike(key);
    } else if (m_kind == RowKind::Entry) {
        m_document.revise([&](Request& request) { chooseEntry(request, key); });
    } else {
        m_document.adjust([index](Request& request) { choosePage(request, index); });
    }
}

void Listing::setPooled(bool together) {
    if (m_kind == RowKind::Page) {
        m_document.revise(
            [together](Request& request) { choosePage(request, together ? std::nullopt : std::optional(0)); });
    } else if (m_kind == RowKind::File && !m_files.empty()) {
        together ? m_document.openAlike(m_folder.path, m_folder.otherPaths)
                 : m_document.openAlike(m_files.at(m_lastFile));
    }
}

void Listing::stepThroughFiles(int by) {
    const FileSource* const from = m_document.latestFile(); // A file that failed is passed.
    if (m_files.size() < 2 || from == nullptr) {
        m_document.stepThroughFolder(by);
        return;
    }
    const auto found = std::ranges::find(m_files, from->path);
    const std::size_t next =
        found == m_files.end() || !from->otherPaths.empty() ? m_lastFile : found - m_files.begin() + by;
    next < m_files.size() ? m_document.openAlike(m_files[next])
                          : emit m_document.remarked(QString("This is the %1 file.").arg(by > 0 ? "last" : "first"));
}

} // namespace warptally
