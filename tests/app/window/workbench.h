// A folder of files to open in the window, and a shell to compare it with the command line.
#pragma once

#include "tests/app/window/driven_window.h"
#include "tests/support/opening.h"

#include <QClipboard>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QRegularExpression>

namespace warptally::tests {

class Workbench {
protected:
    /// Red is 100 + x but for a clipped last column, green is y + `lift`, and blue is 50.
    std::string photo(const std::string& name, unsigned lift) const {
        PngPicture picture{40, 30, 8, 2, {}};
        for (unsigned pixel = 0; pixel < 40 * 30; ++pixel) {
            for (const unsigned sample : {pixel % 40 >= 37 ? 255 : 100 + pixel % 40, pixel / 40 + lift, 50U}) {
                picture.samples.push_back(static_cast<std::uint16_t>(sample));
            }
        }
        writePng(m_folder.path(name), picture);
        return m_folder.path(name);
    }

    std::string model(const std::vector<std::pair<std::string, std::vector<std::uint16_t>>>& tensors) const {
        QJsonObject header;
        std::vector<std::uint16_t> all;
        for (const auto& [name, samples] : tensors) {
            header[qt(name)] =
                QJsonObject{{"dtype", "F16"},
                            {"shape", QJsonArray{int(samples.size())}},
                            {"data_offsets", QJsonArray{int(2 * all.size()), int(2 * (all.size() + samples.size()))}}};
            all.insert(all.end(), samples.begin(), samples.end());
        }
        const std::string text = QJsonDocument(header).toJson(QJsonDocument::Compact).toStdString();
        const std::string content = packed({std::ssize(text)}, 8) + text +
                                    std::string(reinterpret_cast<const char*>(all.data()), 2 * all.size());
        return m_folder.writeText("model.safetensors", content);
    }

    static QString cli() { return "'" + QCoreApplication::applicationDirPath() + "/warptally-cli'"; }

    QString shell(const QString& command) const {
        QProcess process;
        process.setWorkingDirectory(qt(m_folder.path("")));
        process.start("bash", {"-c", command});
        return process.waitForFinished() ? process.readAllStandardOutput() : "";
    }

    static QString copied(DrivenWindow& driven, const QString& entry) {
        driven.trigger(entry);
        return driven.settle() ? QGuiApplication::clipboard()->text() : "";
    }

    /// What Copy Command gives, with the program that was built.
    static QString copiedCommand(DrivenWindow& driven) {
        return copied(driven, "Copy Command").replace(QRegularExpression("^warptally-cli"), cli());
    }

    QString exported(DrivenWindow& driven, const QString& entry, const std::string& name) const {
        driven.chooseFile(entry, m_folder.path(name));
        return driven.settle() ? qt(textOf(m_folder.path(name))) : "";
    }

    Folder m_folder;
};

} // namespace warptally::tests
