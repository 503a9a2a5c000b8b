#pragma once

#include "app/document/document.h"

#include <QFrame>

namespace warptally {

/// What shows while nothing is open.
class WelcomeView : public QFrame {
    Q_OBJECT

public:
    explicit WelcomeView(Document& document);

signals:
    void openWanted();
};

} // namespace warptally
