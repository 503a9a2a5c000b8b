// Formats that have no reader, known only so that a notice can name them.
#pragma once

#include <string>
#include <string_view>

namespace warptally {

/// As "a PDF document". Empty where the first bytes are of no known format.
std::string_view otherFormatOf(std::string_view head);

std::string countedAsBytesNotice(std::string_view otherFormat);

} // namespace warptally
