#include "app/window/pasting.h"

#include "app/widgets/snapshot.h"
#include "engine/core/errors.h"
#include "engine/io/output_file.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QImage>
#include <QMimeData>
#include <QUrl>

namespace warptally {
namespace {

/// Where it can, as the other program encoded it: Qt's own decoding may change the values.
std::pair<QByteArray, QString> encodedPicture(const QMimeData& offered) {
    for (const QString format : {"png", "tiff", "jpeg", "webp", "gif", "bmp"}) {
        if (const QByteArray bytes = offered.data("image/" + format); !bytes.isEmpty()) {
            return {bytes, format};
        }
    }
    const QByteArray png = pngOf(offered.imageData().value<QImage>());
    if (png.isEmpty()) {
        throw Error("The clipboard holds no picture and no file. Copy one, and paste again.");
    }
    return {png, "png"};
}

} // namespace

QString PastedFiles::take() {
    const QMimeData none;
    const QMimeData* const onClipboard = QGuiApplication::clipboard()->mimeData();
    const QMimeData& offered = onClipboard != nullptr ? *onClipboard : none;
    if (const QList<QUrl> urls = offered.urls(); !urls.isEmpty() && urls.front().isLocalFile()) {
        return urls.front().toLocalFile();
    }
    const auto [bytes, suffix] = encodedPicture(offered);
    if (!m_folder && !m_folder.emplace().isValid()) {
        m_folder.reset();
        throw Error("The picture cannot be kept in a temporary folder. Check TMPDIR.");
    }
    QString path = m_folder->filePath(QString("Pasted %1.%2").arg(++m_count).arg(suffix));
    OutputFile file(QFile::encodeName(path).toStdString());
    file.write(std::as_bytes(std::span(bytes)));
    file.commit();
    return path;
}

} // namespace warptally
