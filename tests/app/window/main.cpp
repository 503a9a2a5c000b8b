#include "app/widgets/theme.h"
#include "tests/support/suite.h"

#include <QApplication>

int main(int argc, char** argv) {
    qputenv("QT_QPA_PLATFORM", qEnvironmentVariable("WARPTALLY_TEST_PLATFORM", "offscreen").toUtf8());
    const QApplication application(argc, argv);
    warptally::applyTheme(true);
    return warptally::tests::runSuites(QApplication::arguments());
}
