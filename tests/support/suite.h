// Test classes share an executable, which keeps linking short. Its first argument names the class to run.
#pragma once

#include <QTest>

#include <functional>
#include <map>
#include <memory>

namespace warptally::tests {

inline std::map<QString, std::function<std::unique_ptr<QObject>()>>& suites() {
    static std::map<QString, std::function<std::unique_ptr<QObject>()>> all;
    return all;
}

template <class Suite>
bool addSuite(const char* name) noexcept {
    suites()[name] = [] { return std::make_unique<Suite>(); };
    return true;
}

/// With no class named, runs them all.
inline int runSuites(QStringList arguments) {
    if (arguments.size() > 1) {
        const auto suite = suites().find(arguments.takeAt(1));
        return suite == suites().end() ? 2 : QTest::qExec(suite->second().get(), arguments);
    }
    int failures = 0;
    for (const auto& [name, make] : suites()) {
        failures += QTest::qExec(make().get(), arguments);
    }
    return failures == 0 ? 0 : 1;
}

/// The message of the `Exception` that `work` throws; empty where it throws none.
template <class Exception, class Work>
QString messageOf(Work work) {
    try {
        work();
    } catch (const Exception& error) {
        return error.what();
    }
    return {};
}

inline QString complaintUnlessContains(const QString& text, const QString& part) {
    return text.contains(part) ? QString() : "'" + part + "' is not in: " + text;
}

} // namespace warptally::tests

/// A test file named `name`_test.cpp ends with this, outside any namespace.
#define WARPTALLY_SUITE(name, Suite)                                                                                   \
    const bool name##Added = warptally::tests::addSuite<warptally::tests::Suite>(#name);

#define VERIFY_CONTAINS(text, part)                                                                                    \
    do {                                                                                                               \
        const QString complaint = warptally::tests::complaintUnlessContains(text, part);                               \
        QVERIFY2(complaint.isEmpty(), qPrintable(complaint));                                                          \
    } while (false)
