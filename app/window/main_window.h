#pragma once

#include "app/document/comparison.h"
#include "app/document/document.h"
#include "app/window/pasting.h"
#include "app/window/preferences.h"

#include <QMainWindow>

namespace warptally {

class CompareView;
class DeviceChooser;
class ExploreView;
class KernelPanel;
class LearnView;
class Segments;

/// Arranges the views around what is open, and takes files from the dialog and from drops.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    enum View { Explore, Compare, Learn };

    MainWindow(Document& document, Comparison& comparison, Preferences& preferences);

    Preferences& preferences() const { return m_preferences; }
    ExploreView& explore() const { return *m_explore; }
    CompareView& compare() const { return *m_compare; }
    DeviceChooser& devices() const { return *m_devices; }
    LearnView& learn() const { return *m_learn; }

    View view() const;
    void showView(View view);
    KernelPanel& writeKernel();

    /// A file or a folder of this machine.
    void openFile(const QString& path);
    /// One whose whereabouts the document knows.
    void openData(const std::string& path, bool isFolder);
    // Counting goes on behind these dialogs.
    void askForFile();
    void askForFolder();
    void askForFileToPin();
    void askToSaveRun(const QString& suffix);
    void paste();
    /// Where dialogs start. It may be empty.
    QString folder() const;

signals:
    /// Another view is in sight.
    void changed();

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    enum class Wanted { Any, File, Folder };

    /// On the engine's machine, or on this one.
    void askForData(const QString& title, Wanted wanted,
                    const std::function<void(const std::string&, bool isFolder)>& use);
    bool isHere(const std::string& path) const;

    Document& m_document;
    Comparison& m_comparison;
    Preferences& m_preferences;
    PastedFiles m_pasted;
    ExploreView* m_explore;
    CompareView* m_compare;
    LearnView* m_learn;
    DeviceChooser* m_devices;
    Segments* m_views;
};

} // namespace warptally
