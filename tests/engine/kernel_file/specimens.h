// The kernels of right.txt and wrong.txt, and the compilers of this machine.
#pragma once

#include "app/options/kernel_options.h"
#include "engine/kernel_file/judge.h"
#include "tests/support/suite.h"

#include <QFile>

namespace warptally::tests {

/// With their names.
inline std::vector<std::pair<QString, QString>> kernelsIn(const QString& list) {
    QFile file(":/engine/kernel_file/" + list);
    std::vector<std::pair<QString, QString>> kernels;
    for (const QString& part : QString(file.open(QIODevice::ReadOnly) ? file.readAll() : "").split("\n=== ").mid(1)) {
        kernels.emplace_back(part.section('\n', 0, 0), part.section('\n', 1));
    }
    return kernels;
}

/// A row for each kernel and compiler.
inline void addKernelRows(const std::vector<std::pair<QString, QString>>& kernels) {
    QTest::addColumn<QString>("name");
    QTest::addColumn<QString>("source");
    QTest::addColumn<bool>("byNvcc");
    for (const auto& [name, source] : kernels) {
        QTest::addRow("%s, nvcc", qPrintable(name)) << name << source << true;
        QTest::addRow("%s, Clang", qPrintable(name)) << name << source << false;
    }
}

inline KernelFile kernelFileWith(const QString& source) {
    return kernelFileOf("mine.cu", source.toStdString());
}

inline QString problemsOf(const Judgement& judgement) {
    QString text;
    for (const Problem& problem : judgement.problems) {
        text += QString::fromStdString(inOneLine(problem) + "\n");
    }
    return text;
}

} // namespace warptally::tests

#define FETCH_KERNEL                                                                                                   \
    QFETCH(const QString, source);                                                                                     \
    QFETCH(const bool, byNvcc);                                                                                        \
    const Compiler compiler = byNvcc ? findNvcc() : findClang();                                                       \
    if (compiler.program.empty()) {                                                                                    \
        QSKIP("That compiler is not installed.");                                                                      \
    }
