// Lessons from files. Their kernels' `histogram:` lines take options of `count`, so they are read here.
#pragma once

#include "engine/learn/lesson.h"

namespace warptally {

/// With the kernels and the speeds that lie beside it. Throws FileError.
Lesson loadLesson(const std::string& path);

/// Those of a folder's Markdown files, other than a README, in natural order. Throws FileError.
std::vector<Lesson> loadCourse(const std::string& folder);

} // namespace warptally
