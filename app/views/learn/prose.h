#pragma once

#include <QImage>
#include <QTextBrowser>

namespace warptally {

/// A lesson's Markdown, as tall as its text. Code wraps, and pictures shrink to its width. HTML in it is only text.
class Prose : public QTextBrowser {
    Q_OBJECT

public:
    explicit Prose(const QString& name);

    /// Pictures are looked for beside `lessonPath`.
    void showMarkdown(const QString& markdown, const std::string& lessonPath = {});
    QVariant loadResource(int type, const QUrl& name) override;

protected:
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    void render();
    void fitHeight();

    QString m_markdown;
    std::string m_lessonPath;
};

/// `name` is a path from the lesson's folder. A drawing is made `width` wide. Null where it cannot be read.
QImage lessonPicture(const std::string& lessonPath, const QString& name, int width);

} // namespace warptally
