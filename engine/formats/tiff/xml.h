// The XML that writers put into a TIFF's tags, an element at a time.
#pragma once

#include <functional>
#include <map>
#include <string>

namespace warptally {

using XmlAttributes = std::map<std::string, std::string>;

struct XmlElement {
    std::string name; ///< Without the prefix of its namespace.
    XmlAttributes attributes;
    std::size_t depth = 0; ///< The root's is 0.
    std::string text = {}; ///< What stands directly in it. Empty until it ends.
};

using OnXmlElement = std::function<void(XmlElement& element)>;

/// Whether it is well-formed. Either function may be empty. What they throw ends the reading, and is thrown here.
bool readXml(std::string_view xml, const OnXmlElement& onBegin, const OnXmlElement& onEnd);

} // namespace warptally
