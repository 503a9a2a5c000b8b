#pragma once

#include "app/document/async_query.h"
#include "app/widgets/controls.h"
#include "engine/run/engine.h"

#include <QDialog>
#include <QLineEdit>
#include <QListWidget>

namespace warptally {

/// Browses the engine's machine.
class RemoteFileDialog : public QDialog {
    Q_OBJECT

public:
    /// With no `start`, it starts in the home folder there.
    RemoteFileDialog(Engine& engine, const QString& title, const std::string& start, bool takesFolders,
                     QWidget* parent);

signals:
    void chosen(const std::string& path, bool isFolder);
    /// A file of this machine is wanted instead.
    void localWanted();

private:
    void list(const std::optional<Diagnostic>& failure);
    void enter(int row);
    void choose(const std::string& path, bool isFolder);

    QLineEdit* m_path = new QLineEdit;
    QListWidget* m_items = new QListWidget;
    QLabel* m_note = makeParagraph("warning");
    std::shared_ptr<const FolderContent> m_listed;
    AsyncQuery<std::string, FolderContent> m_query;
};

} // namespace warptally
