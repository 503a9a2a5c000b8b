#include "tests/support/suite.h"

int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    return warptally::tests::runSuites(QCoreApplication::arguments());
}
