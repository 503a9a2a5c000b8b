#pragma once

#include "app/document/kernel_draft.h"

#include <QScrollArea>

namespace warptally {

/// What the last check found: problems with their causes first, or what limits a right kernel.
class VerdictList : public QScrollArea {
    Q_OBJECT

public:
    explicit VerdictList(const KernelDraft& draft);

signals:
    void lineWanted(unsigned line);
    void stepWanted(const warptally::TriedProblem& problem);

private:
    void refresh();
    QWidget* makeEntry(const char* role, const QString& title, const QString& text, QLayout* more = nullptr);
    QLayout* makeLinks(const TriedProblem& problem);

    const KernelDraft& m_draft;
};

} // namespace warptally
