// A small file of every format, and of each way in which a format is decoded.
#pragma once

#include <map>
#include <string>

namespace warptally::tests {

/// The content of each, by a name with its suffix.
std::map<std::string, std::string> specimenFiles();

} // namespace warptally::tests
