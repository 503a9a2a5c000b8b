#include "app/cli/figure_program.h"

#include "engine/core/errors.h"
#include "engine/core/wording.h"
#include "engine/io/file_bytes.h"
#include "engine/io/output_file.h"
#include "engine/process/platform.h"
#include "engine/report/count_json.h"
#include "engine/report/descriptions.h"
#include "engine/saved/run.h"

namespace warptally {

FigureProgram::FigureProgram() : m_path(platform::findProgram(platform::ownFolder() / "warptally")) {
    m_path = m_path.empty() ? platform::findProgram("warptally") : m_path;
    if (m_path.empty()) {
        throw Error("A chart is drawn by the window's program, warptally, which is not installed here. Save the counts "
                    "as JSON, and open them where it is.");
    }
}

std::string FigureProgram::draw(const Result& result, FigureStyle style, FigureFormat format) const {
    const bool namesChannel = result.channel && result.source.channelCount() > 1;
    style.title =
        style.title.value_or((namesChannel ? printable(result.source.channels[*result.channel].name) + " of " : "") +
                             describeSubject(result));
    return drawSaved(countJson(result, reportedChannels(result)), style.words(), format);
}

std::string FigureProgram::draw(const BenchRun& run) const {
    return drawSaved(benchJson(run), {"--theme=light", "--run"}, FigureFormat::Png);
}

std::string FigureProgram::drawSaved(const std::string& saved, std::vector<std::string> words,
                                     FigureFormat format) const {
    const platform::TemporaryFolder folder;
    const std::string input = folder.path() / "saved.json";
    const std::string chart =
        folder.path() / std::array{"chart.png", "chart.svg", "chart.pdf"}.at(static_cast<std::size_t>(format));
    OutputFile file(input);
    file.write(saved);
    file.commit();
    words.insert(words.begin(), {m_path, "--figure", chart});
    words.push_back(input);
    try {
        platform::ChildProcess child({words});
        child.allow(std::chrono::minutes(10));
        std::string said(4096, '\0');
        said.resize(child.read(std::as_writable_bytes(std::span(said))));
        if (!child.succeeded()) {
            throw Error("The chart could not be drawn. " + std::string(trimmed(said)));
        }
    } catch (const platform::ChildProcess::TimedOut&) {
        throw Error("The chart was not drawn within ten minutes.");
    }
    const InputFile drawn{chart, std::stop_token()};
    return bytesAt(drawn, 0, drawn.size());
}

} // namespace warptally
