#pragma once

#include "app/document/comparison.h"
#include "app/document/document.h"
#include "app/window/pasting.h"
#include "app/window/preferences.h"

#include <QMainWindow>

namespace warptally {

class CompareView;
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
    LearnView& learn() const { return *m_learn; }

    void showView(View view);
    KernelPanel& writeKernel();

    void openFile(const QString& path);
    /// Counting goes on behind the dialog.
    void askForFile();
    void paste();
    /// Where dialogs start. It may be empty.
    QString folder() const;

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    void openTogether(const FileSource& files);

    Document& m_document;
    Comparison& m_comparison;
    Preferences& m_preferences;
    PastedFiles m_pasted;
    ExploreView* m_explore;
    CompareView* m_compare;
    LearnView* m_learn;
    Segments* m_views;
};

} // namespace warptally
