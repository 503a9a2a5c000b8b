// Thousands of seeded actions, which the `asan` preset runs under the address and undefined-behaviour sanitizers.
#include "app/views/explore/data_view.h"
#include "app/views/learn/learn_view.h"
#include "engine/report/count_json.h"
#include "tests/app/window/driven_window.h"
#include "tests/support/opening.h"

#include <QApplication>
#include <QSlider>

#include <random>

namespace warptally::tests {

class StressTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        const Bytes noise = randomBytes(3 * 24 * 20);
        writePng(m_folder.path("color.png"), {24,
                                              20,
                                              8,
                                              2,
                                              {reinterpret_cast<const std::uint8_t*>(noise.data()),
                                               reinterpret_cast<const std::uint8_t*>(noise.data()) + noise.size()}});
        writeTiff(m_folder.path("stack.tif"),
                  std::vector<TiffPicture>(3, {20, 18, SampleType::U16, 1, randomBytes(2 * 20 * 18), 8}));
        writeTiff(m_folder.path("float.tif"), {{15, 12, SampleType::F32, 2, noise}});
        const std::string header =
            R"({"a":{"dtype":"F16","shape":[4,5],"data_offsets":[0,40]},"b":{"dtype":"I64","shape":[2],"data_offsets":[40,56]}})";
        m_files = {m_folder.path("color.png"),
                   m_folder.path("stack.tif"),
                   m_folder.path("float.tif"),
                   m_folder.write("dump.bin", randomBytes(3001)),
                   m_folder.write("empty", {}),
                   m_folder.write("damaged.png", noise),
                   m_folder.path("missing"),
                   m_folder.path(""),
                   fileWith("table.csv", "a,b\n1,2.5\n3,\n").path,
                   fileWith("model.safetensors",
                            packed({std::ssize(header)}, 8) + header + textOf(m_folder.path("dump.bin")).substr(0, 56))
                       .path};
        for (const std::string& path : {m_files[0], m_files[2]}) {
            const Result result = Session(FallbackPolicy::Strict, noCard).count({FileSource{path}});
            m_files.push_back(fileWith(std::to_string(m_files.size()) + ".json", countJson(result, {0, 1})).path);
        }
        m_endless = Synthetic{Distribution::Ramp, SampleType::U16, std::uint64_t{1} << 40};
    }

    void randomActionsLeaveNoStaleChart_data() {
        QTest::addColumn<int>("seed");
        const int first = qEnvironmentVariableIntValue("WARPTALLY_STRESS_SEED");
        for (int seed = first; seed < first + 8; ++seed) {
            QTest::addRow("seed %d", seed) << seed;
        }
    }

    void randomActionsLeaveNoStaleChart() {
        QFETCH(int, seed);
        m_random.seed(seed);
        DrivenWindow driven;
        for (int action = 1; action <= 300; ++action) {
            act(driven);
            if (below(4) == 0) {
                QCoreApplication::processEvents();
            }
            if (action % 25 == 0) {
                requireFreshChart(driven);
                QVERIFY(!QTest::currentTestFailed());
            }
        }
        driven.document.open(m_endless);
        QVERIFY(driven.window.close());
    }

private:
    int below(qsizetype limit) { return static_cast<int>(m_random() % static_cast<std::size_t>(limit)); }
    QPoint somewhereIn(const QWidget* widget) {
        return {below(widget->width() + 40) - 20, below(widget->height() + 40) - 20};
    }

    /// One that a user could reach, or null. Qt's file dialog is left alone: its questions wait for an answer.
    template <class Widget>
    Widget* any(DrivenWindow& driven) {
        QList<Widget*> all = driven.window.findChildren<Widget*>();
        all.removeIf([](Widget* each) {
            return !each->isVisible() || !each->isEnabled() || qobject_cast<QFileDialog*>(each->window()) != nullptr;
        });
        return all.isEmpty() ? nullptr : all[below(all.size())];
    }

    void point(QWidget* widget, QWidget* keys) {
        const std::array someKeys{Qt::Key_Left,   Qt::Key_Right, Qt::Key_End,
                                  Qt::Key_Return, Qt::Key_Plus,  Qt::Key_Minus};
        const int kind = widget->isVisible() ? below(4) : -1;
        if (kind == 0) {
            DrivenWindow::wheel(widget, somewhereIn(widget), below(40) - 12);
        } else if (kind == 1) {
            QTest::keyClick(keys, someKeys.at(below(someKeys.size())),
                            below(2) == 0 ? Qt::NoModifier : Qt::ShiftModifier);
        } else if (kind > 1) {
            DrivenWindow::drag(widget, somewhereIn(widget), somewhereIn(widget),
                               below(4) == 0 ? Qt::RightButton : Qt::LeftButton);
        }
    }

    void choose(Select* field) {
        const QStringList typed{"0", "3", "-1 to 1e300", "2 to 9", "1, 1, 5, 5", "width 0.5", "x", "", "all", "40%"};
        if (field != nullptr && field->isEditable() && below(3) == 0) {
            emit field->chosen(typed[below(typed.size())]);
        } else if (field != nullptr && field->count() != 0) {
            field->setCurrentIndex(below(field->count()));
            emit field->activated(field->currentIndex());
            emit field->textActivated(field->currentText());
        }
    }

    void act(DrivenWindow& driven) {
        const QStringList entries{"Explore",
                                  "Explore",
                                  "Explore",
                                  "Explore",
                                  "Compare",
                                  "Learn",
                                  "Cancel",
                                  "Reload",
                                  "Next in Folder",
                                  "Previous in Folder",
                                  "Read as Raw Bytes",
                                  "Next Channel",
                                  "Next Match",
                                  "Go to Maximum",
                                  "Zoom In",
                                  "Next Page",
                                  "Copy Command",
                                  "Copy Counts as Table",
                                  "Remove Pins",
                                  "Pin This Histogram",
                                  "Pin This Histogram",
                                  "Histogram",
                                  "Histogram",
                                  "Joint Histogram",
                                  "Overview",
                                  "Threshold",
                                  "Copy Chart as Picture",
                                  "Next Lesson",
                                  "Stretched",
                                  "As the Chart Is Zoomed"};
        const int kind = below(28);
        if (kind < 2) {
            driven.open(m_files[below(std::ssize(m_files))]);
        } else if (kind == 2) {
            below(3) == 0 ? driven.document.open(m_endless)
                          : driven.window.explore().pinFile(m_files[below(std::ssize(m_files))]);
        } else if (kind < 7) {
            driven.trigger(entries[below(entries.size())]);
        } else if (kind < 11) {
            choose(any<Select>(driven));
        } else if (auto* const button = kind < 15 ? any<QPushButton>(driven) : nullptr) {
            // Dialogs and menus wait for a user, and a race is cancelled at once.
            if (!button->text().endsWith("…") && button->menu() == nullptr && button->text() != "Contrast" &&
                button->objectName() != "Open series") {
                button->click();
                driven.comparison.cancel();
            }
        } else if (kind < 18) {
            point(driven.chart()->viewport(), driven.chart());
        } else if (kind < 21) {
            point(driven.find<DataView>("Preview"), driven.find<DataView>("Preview"));
        } else if (auto* const view = kind < 23 ? any<QAbstractItemView>(driven) : nullptr) {
            QTest::mouseClick(view->viewport(), Qt::LeftButton, {}, {10, 1 + below(60)});
        } else if (auto* const slider = kind == 23 ? any<QSlider>(driven) : nullptr) {
            slider->setValue(below(slider->maximum() + 1));
        } else if (auto* const map = kind == 24 ? any<HeatMapChart>(driven) : nullptr) {
            point(map->viewport(), map);
        } else if (kind == 25) {
            driven.find<QLineEdit>("Filter")->setText(QStringList{"", "", "t", "1"}.at(below(4)));
        } else if (auto* const tabs = any<QTabBar>(driven)) {
            QTest::mouseClick(tabs, Qt::LeftButton, {}, {below(tabs->width() + 1), 5});
        }
    }

    /// What is on show is what a fresh count of the last request gives.
    void requireFreshChart(DrivenWindow& driven) {
        const auto isEndless = [&] {
            const Request* const request = driven.document.request();
            return request &&
                   (request->source == Source(m_endless) ||
                    std::ranges::any_of(request->settings, [](const auto& setting) { return setting.second > 256; }));
        };
        while (driven.window.explore().isWorking()) {
            if (isEndless()) {
                driven.document.submit({FileSource{m_files[0]}});
            }
            QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        }
        const std::shared_ptr<const Result> shown = driven.document.result();
        QVERIFY(driven.chart()->content().result == shown);
        QVERIFY(!shown || shown->stage != Stage::Complete ||
                std::ssize(driven.chart()->content().pins) == driven.window.explore().pins().names().size());
        QVERIFY(!shown || shown->request == *driven.document.request());
        if (shown && shown->stage == Stage::Complete && shown->whole && shown->execution.reliable) {
            const Request& asked = shown->request;
            const Request fresh{.source = asked.source,
                                .bins = asked.bins,
                                .method = "reference",
                                .automaticBins = asked.automaticBins,
                                .channel = asked.channel};
            QVERIFY(shown->histogram == Session(FallbackPolicy::Strict, noCard).count(fresh).histogram);
        }
    }

    Folder m_folder;
    std::vector<std::string> m_files;
    Synthetic m_endless;
    std::mt19937 m_random;
};

} // namespace warptally::tests

WARPTALLY_SUITE(stress, StressTest)
#include "stress_test.moc"
