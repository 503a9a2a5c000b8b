// The files, entries or pages of what is open, each with its figures.
#pragma once

#include "app/document/document.h"

namespace warptally {

/// The names are known at once. The figures are counted in the background, for the kind that is listed.
class Listing : public QObject {
    Q_OBJECT

public:
    using Row = std::shared_ptr<const OverviewRow>;

    /// With more pages than this, only the sliders turn them.
    static constexpr std::uint64_t mostPages = 100'000;
    static constexpr unsigned miniatureChannels = 8;

    explicit Listing(Document& document);

    /// Of a folder, or of several paths, it opens the first file that can be read, and lists them all.
    void open(const Request& request);
    bool isWorking() const { return m_filesQuery.isWorking() || m_overview.isWorking(); }
    const std::vector<std::string>& files() const { return m_files; }
    /// The folder that lists this file, or else the file.
    std::string folderOf(const std::string& path) const {
        return m_folder.otherPaths.empty() && std::ranges::count(m_files, path) != 0 ? m_folder.path : path;
    }

    /// Those that there are several of, the outermost first.
    const std::vector<RowKind>& kinds() const { return m_kinds; }
    RowKind kind() const { return m_kind; }
    void showKind(RowKind kind);
    /// "file", "tensor", "column", "page"
    std::string nounOf(RowKind kind) const;

    const QStringList& names() const { return m_names; }
    /// For each name. Null until it is counted.
    const std::vector<Row>& rows() const { return m_rows; }
    /// What the figures are of. Nothing where the rows get none.
    std::optional<OverviewRequest> request() const;
    double progress() const { return m_overview.answer() ? m_overview.answer()->progress : 0; }

    /// The one that is open; nothing where all are.
    std::optional<std::size_t> current() const;
    void pick(std::size_t index);
    bool canPool() const { return m_kind != RowKind::Entry; }
    void setPooled(bool together);
    /// Among the listed files, or else in the open one's folder.
    void stepThroughFiles(int by);

signals:
    void changed();

private:
    struct Question {
        OverviewRequest request;
        FileStamp stamp;
        unsigned reloads = 0;

        bool operator==(const Question&) const = default;
    };

    void takeFiles(const std::optional<Diagnostic>& failure);
    void followDocument();
    void listNames();
    void askForFigures();
    void takeFigures();
    bool isFolder(const FileSource& file) const {
        return file.path == m_folder.path && file.otherPaths == m_folder.otherPaths;
    }
    std::optional<std::size_t> currentFile() const;

    Document& m_document;
    Request m_opening;
    FileSource m_folder;
    std::vector<std::string> m_files;
    std::optional<std::size_t> m_tried; ///< Until one of a folder's files has opened.
    std::size_t m_lastFile = 0;
    std::shared_ptr<const SourceInfo> m_listed;

    std::vector<RowKind> m_kinds;
    RowKind m_kind = RowKind::File;
    std::vector<std::string> m_keys; ///< The engine's names.
    std::unordered_map<std::string, std::size_t> m_places;
    QStringList m_names;
    std::vector<Row> m_rows;
    AsyncQuery<FileSource, std::vector<std::string>> m_filesQuery;
    AsyncQuery<Question, Overview> m_overview;
};

} // namespace warptally
