// The Netpbm family: PBM, PGM and PPM as text or binary, PAM and PFM. Pictures that follow one another are pages.
#include "engine/core/number_text.h"
#include "engine/dataset/deferred_picture.h"
#include "engine/dataset/stored_samples.h"
#include "engine/formats/format.h"
#include "engine/formats/leftover.h"

#include <fmt/format.h>

#include <map>

namespace warptally {
namespace {

constexpr std::string_view netpbm = "Netpbm";

bool isPnmSpace(int byte) {
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

struct PnmPicture {
    char kind = 0; ///< The letter after P.
    std::uint64_t width = 0;
    std::uint64_t height = 0;
    std::uint64_t depth = 1;
    std::uint64_t maximum = 1;
    std::string tupleType;
    bool bigEndian = true;
    std::uint64_t offset = 0; ///< Of the samples.

    bool isText() const { return kind >= '1' && kind <= '3'; }
    bool isBitmap() const { return kind == '1' || kind == '4'; }
    bool isFloat() const { return kind == 'f' || kind == 'F'; }
    SampleType type() const { return isFloat() ? SampleType::F32 : maximum > 255 ? SampleType::U16 : SampleType::U8; }
    std::uint64_t rowBytes() const { return kind == '4' ? divideUp(width, 8) : width * depth * bytesOf(type()); }
};

class PnmScanner {
public:
    PnmScanner(const InputFile& file, std::uint64_t offset, const std::stop_token& stop)
        : m_file(file), m_cursor(file, netpbm, offset, stop) {}

    /// Skips space and comments, and returns where the next word starts.
    std::uint64_t skipSpace() {
        for (int next = m_cursor.peek(); isPnmSpace(next) || next == '#'; next = m_cursor.peek()) {
            next == '#' ? skipComment() : static_cast<void>(m_cursor.take());
        }
        return m_cursor.position();
    }

    PnmPicture header() {
        PnmPicture picture;
        m_cursor.take();
        picture.kind = static_cast<char>(m_cursor.take());
        const bool startsWithReturn = m_cursor.peek() == '\r';
        if (picture.kind == '7') {
            readPamFields(picture);
        } else {
            picture.depth = picture.kind == '3' || picture.kind == '6' || picture.kind == 'F' ? 3 : 1;
            picture.width = number();
            picture.height = number();
            if (picture.isFloat()) {
                picture.bigEndian = scale() > 0;
            } else if (!picture.isBitmap()) {
                picture.maximum = number();
            }
        }
        if (picture.width == 0 || picture.height == 0 || picture.maximum == 0 || picture.maximum > 65535) {
            refuseDamaged(m_file, netpbm, "its width or height is 0, or its maximum is not from 1 to 65,535");
        }
        requireChannels(m_file, netpbm, picture.depth);
        endHeader(picture, startsWithReturn);
        return picture;
    }

    std::uint16_t textSample(const PnmPicture& picture) {
        skipSpace();
        // The digits of a bitmap need no space between them.
        const std::uint64_t value = picture.isBitmap() ? m_cursor.take() - '0' : number();
        if (value > picture.maximum) {
            refuseDamaged(m_file, netpbm, fmt::format("a sample is not from 0 to its maximum, {}", picture.maximum));
        }
        return static_cast<std::uint16_t>(value);
    }

private:
    void skipComment() {
        while (m_cursor.peek() != ByteCursor::end && m_cursor.peek() != '\n' && m_cursor.peek() != '\r') {
            m_cursor.take();
        }
    }

    std::string word() {
        skipSpace();
        std::string text(1, static_cast<char>(m_cursor.take()));
        while (m_cursor.peek() != ByteCursor::end && !isPnmSpace(m_cursor.peek()) && m_cursor.peek() != '#') {
            text += static_cast<char>(m_cursor.take());
            if (text.size() > 64) {
                refuseDamaged(m_file, netpbm, "a word in it is too long to be a number or a name");
            }
        }
        return text;
    }

    template <class Number = std::uint32_t>
    Number number() {
        const std::string text = word();
        const auto value = numberSpelt<Number>(std::string_view(text).substr(text.starts_with('+') ? 1 : 0));
        if (!value) {
            refuseDamaged(m_file, netpbm, fmt::format("'{}' stands where a number belongs", text));
        }
        return *value;
    }

    double scale() {
        const auto value = number<double>();
        if (!(value > 0 || value < 0)) {
            refuseDamaged(m_file, netpbm, "its scale has no sign to give the byte order");
        }
        return value;
    }

    void readPamFields(PnmPicture& picture) {
        picture.depth = 0;
        picture.maximum = 0;
        const std::map<std::string, std::uint64_t*> numbers{{"WIDTH", &picture.width},
                                                            {"HEIGHT", &picture.height},
                                                            {"DEPTH", &picture.depth},
                                                            {"MAXVAL", &picture.maximum}};
        for (std::string key = word(); key != "ENDHDR"; key = word()) {
            if (numbers.contains(key)) {
                *numbers.at(key) = number();
            } else if (key == "TUPLTYPE") {
                while (m_cursor.peek() != '\n') {
                    const unsigned byte = m_cursor.take();
                    if (!isPnmSpace(static_cast<int>(byte)) && picture.tupleType.size() <= 64) {
                        picture.tupleType += static_cast<char>(byte);
                    }
                }
            } else {
                refuseDamaged(m_file, netpbm, fmt::format("its header has an unknown field, '{}'", key));
            }
        }
    }

    /// One byte of space ends the header: the samples may themselves look like space.
    void endHeader(PnmPicture& picture, bool startsWithReturn) {
        if (m_cursor.peek() == '#') {
            skipComment();
        }
        const unsigned last = m_cursor.take();
        picture.offset = m_cursor.position();
        const std::uint64_t least =
            cappedProduct(picture.height, picture.isText() ? picture.width * picture.depth : picture.rowBytes());
        requireBytes(m_file, netpbm, picture.offset, least);
        if (picture.isText() || last == '\n') {
            return;
        }
        // Some programs end the line with more. That shows in the size, or in the first line ending the same way.
        const std::string next = bytesAt(m_file, picture.offset, 16);
        const std::size_t blanks = next.find_first_not_of(" \t\r");
        const std::uint64_t spare = m_file.size() - picture.offset - least;
        if (hasAt(next, blanks, "\n") &&
            (spare == blanks + 1 || (spare > blanks && startsWithReturn && (last == '\r' || blanks != 0)))) {
            picture.offset += blanks + 1;
        }
    }

    const InputFile& m_file;
    ByteCursor m_cursor;
};

Channels pnmChannels(const PnmPicture& picture) {
    const std::string& type = picture.tupleType;
    Channels names;
    if (picture.kind == '7' ? type.starts_with("RGB") : picture.depth == 3) {
        names = colorChannels(3);
    } else if (type.starts_with("CMYK")) {
        names = cmykChannels();
    } else if (picture.kind != '7' || type.starts_with("GRAYSCALE") || type.starts_with("BLACKANDWHITE")) {
        names = {ChannelRole::Gray};
    }
    if (type.ends_with("_ALPHA")) {
        names.emplace_back(ChannelRole::Alpha);
    }
    return names.size() == picture.depth ? names : numberedChannels(picture.depth);
}

void decodePnm(const InputFile& file, const PnmPicture& picture, MemoryDataset& target) {
    std::byte* out = target.row(0);
    if (picture.isText()) {
        PnmScanner scanner(file, picture.offset, {});
        const unsigned sampleBytes = bytesOf(picture.type());
        for (std::uint64_t left = target.info().samples(); left != 0; --left, out += sampleBytes) {
            const std::uint16_t sample = scanner.textSample(picture);
            std::memcpy(out, &sample, sampleBytes);
        }
        return;
    }
    ByteCursor cursor(file, netpbm, picture.offset, {});
    for (std::uint64_t y = 0; y < picture.height; ++y) {
        unsigned bits = 0;
        for (std::uint64_t x = 0; x < picture.width; ++x) {
            bits = x % 8 == 0 ? cursor.take() : bits;
            *out++ = static_cast<std::byte>(bits >> (7 - x % 8) & 1);
        }
    }
}

std::unique_ptr<Dataset> openPnmPicture(const SharedFile& file, const PnmPicture& picture) {
    const char* format = picture.depth == 3 ? "ppm" : "pgm";
    format = picture.isBitmap() ? "pbm" : picture.isFloat() ? "pfm" : picture.kind == '7' ? "pam" : format;
    DatasetInfo info =
        pictureInfo(file->path(), format, picture.type(), pnmChannels(picture), picture.width, picture.height);
    info.storedBits = picture.isBitmap() ? 1 : 0;
    if (picture.isText() || picture.isBitmap()) {
        return std::make_unique<DeferredPicture>(std::move(info),
                                                 [=](MemoryDataset& target) { decodePnm(*file, picture, target); });
    }
    return openStored(std::move(info), file,
                      {picture.offset, picture.bigEndian, picture.rowBytes(), picture.isFloat()});
}

/// Two letters are too common a start, so the first field of the header must follow.
bool beginsLikePnm(std::string_view head, std::string_view /*suffix*/) {
    if (head.size() < 4 || head[0] != 'P' || std::string_view("1234567fF").find(head[1]) == std::string_view::npos ||
        !(isPnmSpace(head[2]) || head[2] == '#')) {
        return false;
    }
    if (head[1] == '7') {
        return head.find("ENDHDR") != std::string_view::npos;
    }
    std::size_t at = 2;
    for (int field = 0; field < 2; ++field) {
        while (at < head.size() && (isPnmSpace(head[at]) || head[at] == '#')) {
            at = head[at] == '#' ? head.find_first_of("\r\n", at) : at + 1;
        }
        if (at >= head.size()) {
            return head.size() == recognitionBytes; // A long comment.
        }
        if (head[at] < '0' || head[at] > '9') {
            return false;
        }
        at = head.find_first_not_of("0123456789", at);
    }
    return true;
}

Container openPnm(const InputFile& input, const FileSource& /*source*/, const std::stop_token& stop) {
    const SharedFile file = share(input);
    std::vector<PnmPicture> pictures;
    std::uint64_t next = 0;
    do {
        PnmScanner scanner(*file, next, stop);
        const PnmPicture& picture = pictures.emplace_back(scanner.header());
        if (picture.isText()) {
            requireDecodable(file->path(), picture.width * picture.height, picture.depth * bytesOf(picture.type()));
            for (std::uint64_t left = picture.width * picture.height * picture.depth; left != 0; --left) {
                scanner.textSample(picture);
            }
            next = scanner.skipSpace();
        } else {
            next = PnmScanner(*file, picture.offset + picture.height * picture.rowBytes(), stop).skipSpace();
        }
    } while (beginsLikePnm(bytesAt(*file, next, recognitionBytes), {}));
    Container container =
        containerOfPages({{pictures.size()}}, [=](std::uint64_t page) { return openPnmPicture(file, pictures[page]); });
    if (next < file->size()) {
        container.notices.emplace_back(leftoverNotice("the picture", file->size() - next));
    }
    return container;
}

} // namespace

Format pnmFormat() {
    return {.name = netpbm,
            .content = Content::Picture,
            .open = openPnm,
            .suffixes = {".pbm", ".pgm", ".ppm", ".pnm", ".pam", ".pfm"},
            .mimeTypes = {"image/x-portable-anymap", "image/x-portable-bitmap", "image/x-portable-graymap",
                          "image/x-portable-pixmap", "image/x-portable-arbitrarymap", "image/x-pfm"},
            .claims = beginsLikePnm};
}

} // namespace warptally
