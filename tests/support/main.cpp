#include "engine/kernel_file/card_process.h"
#include "tests/support/suite.h"

int main(int argc, char** argv) {
    if (warptally::serveAsCardProcess(argc, argv)) {
        return 0;
    }
    const QCoreApplication application(argc, argv);
    return warptally::tests::runSuites(QCoreApplication::arguments());
}
