#pragma once

#include "app/document/document.h"
#include "app/widgets/controls.h"
#include "engine/remote/host.h"

namespace warptally {

/// Says what counts, and how the link to it is. Its menu offers other machines.
class DeviceChooser : public QWidget {
    Q_OBJECT

public:
    explicit DeviceChooser(Document& document);

    void askForHost();

signals:
    /// One with no name is this machine.
    void hostWanted(const warptally::Host& host);

private:
    void offerHosts();
    void refresh();
    QString describeDevice() const;

    Document& m_document;
    QLabel* m_light = makeLabel("●", "muted");
    ElidedLabel* m_text = new ElidedLabel("muted");
    QPushButton* m_again = makeButton("Reconnect", "small");
    QMenu* m_menu;
    bool m_isDown = false;
};

/// Where ssh has started this program to ask the user something: asks, prints the answer, and returns the exit code.
std::optional<int> answerForSsh(int argc, char** argv);
/// That makes ssh do so.
std::vector<std::string> environmentForSsh();

} // namespace warptally
