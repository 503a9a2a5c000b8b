#include "app/options/lesson_files.h"

#include "app/options/kernel_options.h"
#include "engine/core/errors.h"
#include "engine/core/wording.h"
#include "engine/saved/run.h"

#include <filesystem>

namespace warptally {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t mostLessons = 200;

std::shared_ptr<const BenchRun> speedsIn(const fs::path& folder) {
    const fs::path path = folder / speedsFileName;
    std::error_code failure;
    return fs::exists(path, failure)
               ? std::make_shared<const BenchRun>(parseBenchJson(readSmallText(path, 32 << 20, "a saved run"), path))
               : nullptr;
}

Lesson lessonIn(const fs::path& path, std::shared_ptr<const BenchRun> speeds) {
    Lesson lesson = parseLesson(readSmallText(path, 64 << 10, "a lesson"), path, [&](const std::string& name) {
        const fs::path beside = path.parent_path() / name;
        return kernelFileOf(beside, readKernelText(beside));
    });
    lesson.speeds = std::move(speeds);
    return lesson;
}

} // namespace

Lesson loadLesson(const std::string& path) {
    return lessonIn(path, speedsIn(fs::path(path).parent_path()));
}

std::vector<Lesson> loadCourse(const std::string& folder) {
    std::vector<std::string> paths;
    std::error_code failure;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, failure)) {
        const std::string name = lowerCase(entry.path().filename());
        if (name.ends_with(".md") && name != "readme.md" && !name.starts_with('.')) {
            paths.push_back(entry.path());
        }
    }
    if (failure || paths.empty() || paths.size() > mostLessons) {
        throw FileError(folder, failure         ? "it cannot be read as a folder: " + failure.message() + "."
                                : paths.empty() ? "it has no lessons, which are files whose names end in .md."
                                                : "a course has at most " + counted(mostLessons, "lesson") + ".");
    }
    std::ranges::sort(paths, {}, naturalKey);
    const std::shared_ptr<const BenchRun> speeds = speedsIn(folder);
    std::vector<Lesson> lessons(paths.size());
    std::ranges::transform(paths, lessons.begin(), [&](const std::string& path) { return lessonIn(path, speeds); });
    return lessons;
}

} // namespace warptally
