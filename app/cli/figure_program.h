// Charts for the command line, which links no Qt. The window's program draws them.
#pragma once

#include "app/options/figure_style.h"
#include "engine/measure/bench_run.h"
#include "engine/run/request.h"

namespace warptally {

class FigureProgram {
public:
    /// Throws Error where it is not installed.
    FigureProgram();

    /// The bytes of the file. Throws Error.
    std::string draw(const Result& result, FigureStyle style, FigureFormat format) const;

    /// A PNG.
    std::string draw(const BenchRun& run) const;

private:
    /// Writes `saved` to a temporary file, and runs the program with `words` and then that file.
    std::string drawSaved(const std::string& saved, std::vector<std::string> words, FigureFormat format) const;

    std::filesystem::path m_path;
};

} // namespace warptally
