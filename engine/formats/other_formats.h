// Formats that have no reader, known only so that a notice can name them.
#pragma once

#include <string>
#include <string_view>

namespace warptally {

inline constexpr std::string_view cameraRawFormat = "a camera raw file";

/// Many cameras write a TIFF whose first page is a thumbnail. Counting that would pass for counting the photograph.
bool isTiffLikeCameraRaw(std::string_view head, std::string_view extension);

/// As "a DICOM file". Empty where the first bytes are of no known format.
std::string_view otherFormatOf(std::string_view head);

std::string countedAsBytesNotice(std::string_view otherFormat);

} // namespace warptally
