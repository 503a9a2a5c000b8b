#pragma once

#include "app/widgets/controls.h"
#include "engine/trace/experiment.h"

#include <QLineEdit>

namespace warptally {

class SourceView;

/// Chooses one of the program's own methods and its parameters, and shows the source that was compiled.
class MethodPanel : public QWidget {
    Q_OBJECT

public:
    MethodPanel();

    void setMethod(const Experiment& method);
    void showSite(const Site& site);

signals:
    void chosen(const warptally::Experiment& method);

protected:
    bool event(QEvent* event) override;

private:
    void chooseKernel();
    void chooseSettings();

    Experiment m_method;
    Select* m_kernel = new Select;
    QLineEdit* m_settings = new QLineEdit;
    QLabel* m_about = makeParagraph("muted", "About the method");
    ElidedLabel* m_file = new ElidedLabel("muted");
    SourceView* m_source;
};

} // namespace warptally
