#include "app/widgets/theme.h"
#include "engine/kernel_file/card_process.h"
#include "tests/support/suite.h"

#include <QApplication>

int main(int argc, char** argv) {
    if (warptally::serveAsCardProcess(argc, argv)) {
        return 0;
    }
    qputenv("QT_QPA_PLATFORM", qEnvironmentVariable("WARPTALLY_TEST_PLATFORM", "offscreen").toUtf8());
    const QApplication application(argc, argv);
    warptally::applyTheme(true);
    return warptally::tests::runSuites(QApplication::arguments());
}
