#pragma once

#include "engine/trace/trace.h"

#include <QWidget>

namespace warptally {

/// One step: a warp's lanes, the places and banks or sectors that they touch, and the result so far.
class MachinePicture : public QWidget {
    Q_OBJECT

public:
    MachinePicture();

    /// `asLetters` shows bytes as characters.
    void showStep(std::shared_ptr<const Trace> trace, std::size_t index, bool asLetters);

protected:
    void paintEvent(QPaintEvent* event) override;
    bool event(QEvent* event) override;

private:
    std::shared_ptr<const Trace> m_trace;
    std::size_t m_index = 0;
    bool m_asLetters = false;
    std::vector<std::pair<QRectF, QString>> m_tips; ///< Of the last painting.
};

} // namespace warptally
