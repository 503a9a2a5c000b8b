#include "engine/formats/tiff/xml.h"

#include "engine/core/wording.h"

#include <expat.h>

#include <climits>
#include <memory>
#include <vector>

namespace warptally {
namespace {

struct XmlReading {
    XML_Parser parser;
    const OnXmlElement& onBegin;
    const OnXmlElement& onEnd;
    std::vector<XmlElement> open = {};
    std::exception_ptr failure = {};

    /// No exception may pass through Expat.
    template <class Step>
    static void run(void* self, Step step) {
        auto& reading = *static_cast<XmlReading*>(self);
        try {
            if (!reading.failure) {
                step(reading);
            }
        } catch (...) {
            reading.failure = std::current_exception();
            XML_StopParser(reading.parser, XML_FALSE);
        }
    }

    static void begin(void* self, const char* name, const char** pairs) {
        run(self, [&](XmlReading& reading) {
            const std::string_view whole = name;
            reading.open.push_back({std::string(whole.substr(whole.find(':') + 1)), {}, reading.open.size()});
            for (; *pairs != nullptr; pairs += 2) {
                reading.open.back().attributes[pairs[0]] = pairs[1];
            }
            if (reading.onBegin) {
                reading.onBegin(reading.open.back());
            }
        });
    }

    static void end(void* self, const char* /*name*/) {
        run(self, [](XmlReading& reading) {
            if (reading.onEnd) {
                reading.onEnd(reading.open.back());
            }
            reading.open.pop_back();
        });
    }

    static void addText(void* self, const char* text, int size) {
        run(self, [&](XmlReading& reading) { reading.open.back().text.append(text, text + size); });
    }
};

} // namespace

bool readXml(std::string_view xml, const OnXmlElement& onBegin, const OnXmlElement& onEnd) {
    // Programs for Windows declare UTF-16, which a TIFF's text cannot be.
    const bool mislabelled = lowerCase(std::string(xml.substr(0, 64))).find("utf-16") != std::string::npos;
    const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser(
        XML_ParserCreate(mislabelled ? "UTF-8" : nullptr), XML_ParserFree);
    if (!parser) {
        throw std::bad_alloc();
    }
    XmlReading reading{parser.get(), onBegin, onEnd};
    XML_SetUserData(parser.get(), &reading);
    XML_SetElementHandler(parser.get(), XmlReading::begin, XmlReading::end);
    XML_SetCharacterDataHandler(parser.get(), XmlReading::addText);
    const bool wellFormed = xml.size() <= INT_MAX && XML_Parse(parser.get(), xml.data(), static_cast<int>(xml.size()),
                                                               XML_TRUE) == XML_STATUS_OK;
    if (reading.failure) {
        std::rethrow_exception(reading.failure);
    }
    return wellFormed;
}

} // namespace warptally
