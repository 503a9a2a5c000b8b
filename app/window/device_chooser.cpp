#include "app/window/device_chooser.h"

#include "app/widgets/theme.h"
#include "app/window/menu_entries.h"
#include "engine/core/wording.h"
#include "engine/remote/connection.h"
#include "engine/report/descriptions.h"

#include <QApplication>
#include <QDialog>
#include <QLineEdit>

#include <cstdio>

namespace warptally {
namespace {

constexpr const char* askingMark = "WARPTALLY_ASKS_FOR_SSH";

std::vector<std::string> configuredHosts() {
    QFile file(QDir::home().filePath(".ssh/config"));
    return hostsIn(file.open(QIODevice::ReadOnly) ? file.read(mebibyte).toStdString() : "");
}

/// `accept` is its default button.
QPushButton* layOutDialog(QDialog& dialog, QLayout* content, const QString& accept) {
    QPushButton* const close = makeButton("Cancel");
    QPushButton* const go = makeButton(accept, "primary");
    go->setDefault(true);
    dialog.setMinimumWidth(440);
    dialog.setLayout(makeColumn({content, makeRow({Stretch{1}, close, go}, {8})}, {16, {16, 16, 16, 16}}));
    QObject::connect(close, &QPushButton::clicked, &dialog, &QDialog::reject);
    return go;
}

} // namespace

DeviceChooser::DeviceChooser(Document& document) : m_document(document), m_menu(new QMenu(this)) {
    m_text->setObjectName("Counting on");
    m_text->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    QPushButton* const choose = makeButton("▾", "quiet");
    setName(choose, "Choose a machine");
    choose->setToolTip("Count on another machine.");
    setLayout(makeRow({Stretch{1}, m_light, m_text, m_again, choose}, {6}));
    connect(choose, &QPushButton::clicked, this, [this, choose] {
        offerHosts();
        m_menu->popup(choose->mapToGlobal(choose->rect().bottomRight()) - QPoint(m_menu->sizeHint().width(), 0));
    });
    connect(m_again, &QPushButton::clicked, &document, &Document::reconnect);
    connect(&document, &Document::changed, this, &DeviceChooser::refresh);
    if (document.engine().connection() != nullptr) {
        auto* watch = new QTimer(this);
        connect(watch, &QTimer::timeout, this, &DeviceChooser::refresh);
        watch->start(200);
    }
    refresh();
}

void DeviceChooser::offerHosts() {
    m_menu->clear();
    const Connection* const connection = m_document.engine().connection();
    std::vector<std::string> names = configuredHosts();
    names.insert(names.begin(), "");
    for (const std::string& name : names) {
        addEntry(m_menu, name.empty() ? "This Computer" : "Connect to " + qt(name), {}, [this, name] {
            emit hostWanted({name});
        })->setEnabled(name != (connection != nullptr ? connection->host().name : ""));
    }
    m_menu->addSeparator();
    addEntry(m_menu, "Connect to…", {}, [this] { askForHost(); });
}

void DeviceChooser::askForHost() {
    auto* dialog = new QDialog(window());
    dialog->setWindowTitle("Connect to another machine");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    const Connection* const connection = m_document.engine().connection();
    const Host last = connection != nullptr ? connection->host() : Host{};
    auto* name = new Select({}, true);
    std::ranges::for_each(configuredHosts(), [name](const std::string& host) { name->addItem(qt(host)); });
    if (!last.name.empty()) {
        name->setCurrentText(qt(last.name));
    }
    name->lineEdit()->setPlaceholderText("user@host");
    auto* program = new QLineEdit(qt(last.program));
    auto* prefix = new QLineEdit(qt(last.prefix));
    prefix->setPlaceholderText("On a cluster, such as: srun -G 1");
    QLabel* const note = makeParagraph("muted", "About the host");
    note->setText("The program is started there through your own ssh. What is open here is closed.");
    QFormLayout* const form = makeForm();
    addField(form, "Host", name);
    addField(form, "Program", program);
    addField(form, "Prefix", prefix);
    connect(layOutDialog(*dialog, makeColumn({form, note}, {12}), "Connect"), &QPushButton::clicked, this, [=, this] {
        const Host host{name->currentText().trimmed().toStdString(), program->text().trimmed().toStdString(),
                        prefix->text().trimmed().toStdString()};
        if (const std::optional<Diagnostic> failure = attempt([&] { requireHostName(host.name); })) {
            note->setText(inWindowTerms(*failure));
            setRole(note, "warning");
            return;
        }
        dialog->accept();
        emit hostWanted(host);
    });
    dialog->open();
}

QString DeviceChooser::describeDevice() const {
    const std::shared_ptr<const kernels::CardList>& list = m_document.cards();
    const auto index = static_cast<std::size_t>(m_document.request() ? m_document.request()->device.value_or(0) : 0);
    if (list && index < list->cards.size()) {
        return qt(printable(list->cards[index].name) + " · " + counted(list->cards[index].smCount, "SM"));
    }
    return list ? "No GPU · counting on the CPU" : "Looking for a GPU…";
}

void DeviceChooser::refresh() {
    const std::shared_ptr<const kernels::CardList>& list = m_document.cards();
    QString text = describeDevice();
    QString more = list ? qt(list->whyNone) : "";
    const char* role = list && !list->cards.empty() ? "good" : "muted";
    const Connection* const connection = m_document.engine().connection();
    const std::shared_ptr<Connection::Visit> visit = connection != nullptr ? connection->visit() : nullptr;
    const Link* const link = visit ? &visit->link : nullptr;
    const bool isDown = link && link->state() == Link::Down;
    if (link) {
        const QString host = qt(connection->host().name);
        const std::optional<SentFiles::Sending> sending = visit->files.sending();
        if (isDown) {
            text = host + (m_document.result() ? ": no link. This is the last result" : ": no link");
            more = qt(link->problem());
        } else if (link->state() == Link::Starting) {
            more = qt(link->lastWords());
            text = "Waiting for " + host + "… " + more;
        } else {
            text = host + ": " +
                   (sending ? qt("sending " + shortName({sending->path, ""}) + ", " + percent(sending->share)) : text);
        }
        role = isDown || link->state() == Link::Starting ? "warning" : role;
    }
    m_text->setText(text);
    setRole(m_text, isDown ? "warning" : "muted");
    setRole(m_light, role);
    setToolTip(plainToolTip(more));
    m_again->setVisible(isDown);
    if (!std::exchange(m_isDown, isDown) && isDown && !m_document.failure()) {
        m_document.reportFailure({link->problem()});
    }
}

std::vector<std::string> environmentForSsh() {
    return {"SSH_ASKPASS=" + QCoreApplication::applicationFilePath().toStdString(), "SSH_ASKPASS_REQUIRE=force",
            askingMark + std::string(theme().dark ? "=dark" : "=light")};
}

std::optional<int> answerForSsh(int argc, char** argv) {
    if (!qEnvironmentVariableIsSet(askingMark) || argc != 2) {
        return std::nullopt;
    }
    int ownArguments = 1;
    const QApplication application(ownArguments, argv);
    applyTheme(qgetenv(askingMark) == "dark");
    const QString prompt = QString::fromLocal8Bit(argv[1]).trimmed();
    const bool isKeyQuestion = prompt.contains("(yes/no");
    const bool takesSecret = !isKeyQuestion && qEnvironmentVariableIsEmpty("SSH_ASKPASS_PROMPT");
    QDialog dialog;
    dialog.setWindowTitle("ssh asks");
    dialog.setWindowFlag(Qt::WindowStaysOnTopHint); // The window that it is about may open after it.
    QLabel* const question = makeParagraph("");
    question->setText(prompt);
    question->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* secret = new QLineEdit;
    secret->setEchoMode(QLineEdit::Password);
    QPushButton* const go = layOutDialog(dialog, makeColumn({question, secret}, {12}), isKeyQuestion ? "Yes" : "OK");
    secret->setVisible(takesSecret);
    secret->setFocus();
    QObject::connect(go, &QPushButton::clicked, &dialog, &QDialog::accept);
    if (dialog.exec() != QDialog::Accepted) {
        return 1;
    }
    std::puts(isKeyQuestion ? "yes" : secret->text().toLocal8Bit().constData());
    return 0;
}

} // namespace warptally
