#pragma once

#include "app/document/document.h"
#include "app/window/preferences.h"

#include <QMainWindow>

namespace warptally {

class ExploreView;

/// Arranges the views around one Document, and takes files from the dialog and from drops.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    MainWindow(Document& document, Preferences& preferences);

    Preferences& preferences() const { return m_preferences; }
    ExploreView& explore() const { return *m_explore; }

    void openFile(const QString& path);
    /// Counting goes on behind the dialog.
    void askForFile();

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    Document& m_document;
    Preferences& m_preferences;
    ExploreView* m_explore;
};

} // namespace warptally
