#include "engine/formats/pictures/exr_file.h"

#include "engine/formats/pictures/exr_blocks.h"
#include "kernels/runtime/arithmetic.h"

#include <IexBaseExc.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfPartType.h>
#include <ImfTileDescription.h>
#include <ImfTiledInputPart.h>
#include <ImfVersion.h>
#include <OpenEXRConfig.h>

#include <utility>

namespace warptally {

/// From 3.3 on, the library has other decoders, which may read a block in parts.
constexpr bool readsBlocksWhole = OPENEXR_VERSION_MAJOR * 100 + OPENEXR_VERSION_MINOR < 303;

class ExrStream final : public Imf::IStream {
public:
    explicit ExrStream(SharedFile file) : Imf::IStream("EXR"), m_file(std::move(file)) {}

    /// The offset and the length of the last read, once.
    std::optional<std::pair<std::uint64_t, std::uint64_t>> takeLastRead() { return std::exchange(m_lastRead, {}); }

    bool read(char* target, int size) override {
        try {
            requireBytes(*m_file, "OpenEXR", m_position, static_cast<std::uint64_t>(size));
            m_file->read(m_position, std::as_writable_bytes(std::span(target, static_cast<std::size_t>(size))));
        } catch (const FileError& error) {
            m_failure = std::current_exception();
            throw Iex::InputExc(error.what());
        }
        m_lastRead = {m_position, static_cast<std::uint64_t>(size)};
        m_position += static_cast<std::uint64_t>(size);
        return m_position < m_file->size();
    }

    std::uint64_t tellg() override { return m_position; }
    void seekg(std::uint64_t position) override { m_position = position; }

    /// Runs calls to OpenEXR, and turns its exceptions into ours.
    template <class Call>
    void guard(Call call) {
        try {
            call();
        } catch (const Error&) {
            throw;
        } catch (const std::exception& error) {
            if (m_failure) {
                std::rethrow_exception(m_failure);
            }
            refuseDamaged(*m_file, "OpenEXR", error.what());
        }
    }

private:
    SharedFile m_file;
    std::uint64_t m_position = 0;
    std::optional<std::pair<std::uint64_t, std::uint64_t>> m_lastRead;
    std::exception_ptr m_failure;
};

namespace {

/// OpenEXR allocates what an attribute says that it has, before it reads it. Each is a name, a type and a size.
void requireExrAttributes(const InputFile& file, std::uint64_t offset) {
    while (true) {
        ByteCursor cursor(file, "OpenEXR", offset, {});
        if (cursor.peek() == 0) {
            return;
        }
        for (int texts = 0; texts < 2;) {
            texts += cursor.take() == 0 ? 1 : 0;
        }
        const std::uint64_t size = 4 + littleAt(bytesAt(file, cursor.position(), 4), 0, 4);
        requireBytes(file, "OpenEXR", cursor.position(), size);
        offset = cursor.position() + size;
    }
}

/// Past these, OpenEXR's own tables for a damaged header fill the memory, so they are checked before it opens the file.
void requireWithinExrLimits(const SharedFile& file) {
    constexpr std::int64_t longestSide = 1 << 24;
    constexpr unsigned longestTileSide = 1 << 14;
    ExrStream stream(file);
    stream.seekg(8);
    auto version = static_cast<int>(littleAt(bytesAt(*file, 4, 4), 0, 4));
    do {
        requireExrAttributes(*file, stream.tellg());
        Imf::Header header;
        stream.guard([&] { header.readFrom(stream, version); });
        const Imath::Box2i& window = header.dataWindow();
        if (std::int64_t{window.max.x} - window.min.x >= longestSide ||
            std::int64_t{window.max.y} - window.min.y >= longestSide) {
            refuseFeature(*file, "OpenEXR", "a side of more than 16,777,216 pixels");
        }
        if (header.hasTileDescription() &&
            std::max(header.tileDescription().xSize, header.tileDescription().ySize) > longestTileSide) {
            refuseFeature(*file, "OpenEXR", "tiles with a side of more than 16,384 pixels");
        }
    } while (Imf::isMultiPart(version) && littleAt(bytesAt(*file, stream.tellg(), 1), 0, 1) != 0);
}

bool isTiledPart(const Imf::Header& header) {
    return header.hasType() && Imf::isTiled(header.type());
}

} // namespace

ExrBlockSize exrBlockSizeOf(const Imf::Header& header) {
    if (isTiledPart(header)) {
        return {header.tileDescription().xSize, header.tileDescription().ySize};
    }
    constexpr std::array<std::uint64_t, 10> rowsOfCodec{1, 1, 1, 16, 32, 16, 32, 32, 32, 256};
    return {static_cast<std::uint64_t>(header.dataWindow().size().x) + 1,
            rowsOfCodec[std::min<std::size_t>(header.compression(), rowsOfCodec.size() - 1)]};
}

struct ExrFile::Reader {
    explicit Reader(SharedFile file) : stream(std::move(file)) {
        // A table of blocks that was never filled in is made anew. A block that is missing fails when it is read.
        stream.guard([this] { parts = std::make_unique<Imf::MultiPartInputFile>(stream, 0, true); });
    }

    ExrStream stream;
    std::unique_ptr<Imf::MultiPartInputFile> parts;
};

ExrFile::ExrFile(SharedFile file) : m_file(std::move(file)) {
    requireWithinExrLimits(m_file);
    const Reader& reader = *m_idle.emplace_back(std::make_unique<Reader>(m_file));
    for (int part = 0; part < reader.parts->parts(); ++part) {
        m_headers.push_back(reader.parts->header(part));
    }
}

ExrFile::~ExrFile() = default;

std::unique_ptr<ExrFile::Reader> ExrFile::take() {
    if (const std::scoped_lock lock(m_mutex); !m_idle.empty()) {
        std::unique_ptr<Reader> reader = std::move(m_idle.back());
        m_idle.pop_back();
        return reader;
    }
    return std::make_unique<Reader>(m_file);
}

void ExrFile::decode(int part, const Imf::FrameBuffer& frame, std::uint64_t first, std::uint64_t count,
                     std::vector<char>& checked) {
    const Imf::Header& header = m_headers[static_cast<std::size_t>(part)];
    const Imath::Box2i& window = header.dataWindow();
    const ExrBlockSize size = exrBlockSizeOf(header);
    const std::uint64_t across = divideUp(static_cast<std::uint64_t>(window.size().x) + 1, size.width);
    std::unique_ptr<Reader> reader = take(); // One that has failed is not used again.
    const auto decodeEach = [&](auto input, auto decodeOne) {
        input.setFrameBuffer(frame);
        for (std::uint64_t block = first; block < first + count; ++block) {
            const Imath::V2i place(static_cast<int>(block % across), static_cast<int>(block / across));
            const Imath::V2i sides(static_cast<int>(size.width), static_cast<int>(size.height));
            const Imath::V2i start = window.min + place * sides;
            const Imath::Box2i area(start, start + Imath::V2i(std::min(sides.x - 1, window.max.x - start.x),
                                                              std::min(sides.y - 1, window.max.y - start.y)));
            reader->stream.takeLastRead();
            decodeOne(input, place, area);
            // The data of a block is the last that is read for it. Nothing is read where the library still had it.
            if (const auto read = reader->stream.takeLastRead(); read && readsBlocksWhole && checked[block] == 0) {
                requireWholeExrBlock(*m_file, read->first, read->second, header, area);
                checked[block] = 1;
            }
        }
    };
    reader->stream.guard([&] {
        if (isTiledPart(header)) {
            decodeEach(Imf::TiledInputPart(*reader->parts, part),
                       [](auto& input, const Imath::V2i& place, const Imath::Box2i&) {
                           input.readTile(place.x, place.y, 0, 0);
                       });
        } else {
            decodeEach(Imf::InputPart(*reader->parts, part),
                       [](auto& input, const Imath::V2i&, const Imath::Box2i& area) {
                           input.readPixels(area.min.y, area.max.y);
                       });
        }
    });
    const std::scoped_lock lock(m_mutex);
    m_idle.push_back(std::move(reader));
}

} // namespace warptally
