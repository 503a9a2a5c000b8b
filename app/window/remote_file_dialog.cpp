#include "app/window/remote_file_dialog.h"

#include "engine/core/wording.h"
#include "engine/remote/connection.h"

namespace warptally {

RemoteFileDialog::RemoteFileDialog(Engine& engine, const QString& title, const std::string& start, bool takesFolders,
                                   QWidget* parent)
    : QDialog(parent), m_query(this, std::bind_front(&RemoteFileDialog::list, this),
                               [&engine](const std::string& folder, const auto& progress) {
                                   return engine.browse(folder, progress.stop);
                               }) {
    setWindowTitle(title + " on " + qt(engine.connection()->host().name));
    setAttribute(Qt::WA_DeleteOnClose);
    resize(720, 480);
    setName(m_path, "Folder there");
    setName(m_items, "Files there");
    setRole(m_items, "dense");
    m_items->setUniformItemSizes(true);
    QPushButton* const local = makeButton("From this computer…");
    QPushButton* const close = makeButton("Close");
    QPushButton* const folder = makeButton("Open this folder");
    QPushButton* const open = makeButton("Open", "primary");
    for (QPushButton* const button : {local, close, folder, open}) {
        button->setAutoDefault(false); // Enter belongs to the field and to the list.
    }
    setLayout(makeColumn({m_path, m_note, {m_items, 1}, makeRow({local, Stretch{1}, close, folder, open}, {8})},
                         {10, {16, 16, 16, 16}}));
    folder->setVisible(takesFolders);
    m_note->setText("Listing…");
    connect(m_path, &QLineEdit::returnPressed, this, [this] { m_query.start(m_path->text().toStdString()); });
    connect(m_items, &QListWidget::itemActivated, this, [this](QListWidgetItem* item) { enter(m_items->row(item)); });
    connect(open, &QPushButton::clicked, this, [this] { enter(m_items->currentRow()); });
    connect(folder, &QPushButton::clicked, this, [this] {
        if (m_listed) {
            choose(m_listed->path, true);
        }
    });
    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    connect(local, &QPushButton::clicked, this, [this] {
        reject();
        emit localWanted();
    });
    m_query.start(start);
}

void RemoteFileDialog::list(const std::optional<Diagnostic>& failure) {
    m_note->setText(failure ? inWindowTerms(*failure) : "");
    m_note->setVisible(failure.has_value());
    if (failure) {
        return;
    }
    m_listed = m_query.answer();
    m_path->setText(qt(m_listed->path));
    m_items->clear();
    m_items->addItem("../");
    for (const FolderContent::Item& item : m_listed->items) {
        m_items->addItem(qt(printable(item.name) + (item.isFolder ? "/" : "   ·   " + byteSize(item.bytes))));
    }
    m_items->setCurrentRow(m_listed->items.empty() ? 0 : 1);
    m_items->setFocus();
}

void RemoteFileDialog::enter(int row) {
    if (row >= 0 && m_listed) {
        const FolderContent::Item item = row == 0 ? FolderContent::Item{"..", true} : m_listed->items.at(row - 1);
        const std::string path = std::filesystem::path(m_listed->path) / item.name;
        item.isFolder ? m_query.start(path) : choose(path, false);
    }
}

void RemoteFileDialog::choose(const std::string& path, bool isFolder) {
    accept();
    emit chosen(path, isFolder);
}

} // namespace warptally
