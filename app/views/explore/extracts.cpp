#include "app/views/explore/extracts.h"

#include "app/widgets/snapshot.h"
#include "engine/core/errors.h"

namespace warptally {
namespace {

constexpr std::uint64_t pieceBytes = 64 * mebibyte;

std::vector<std::uint8_t> maskOf(Engine& engine, const DataQuery& query) {
    std::vector<std::uint8_t> cells = engine.mark(query, {}).cells;
    std::ranges::for_each(cells, [](std::uint8_t& cell) { cell = cell != 0 ? 255 : 0; });
    return cells;
}

std::string npyHeaderOf(const std::vector<std::uint64_t>& shape) {
    std::string text = "{'descr': '|u1', 'fortran_order': False, 'shape': (";
    for (const std::uint64_t length : shape) {
        text += std::to_string(length) + ",";
    }
    text += ")}";
    constexpr std::size_t before = 10; // The signature, the version and the length.
    text.resize(roundUp(before + text.size() + 1, 64) - before - 1, ' ');
    text += '\n';
    return std::string("\x93NUMPY\x01\x00", 8) + static_cast<char>(text.size() & 0xff) +
           static_cast<char>(text.size() >> 8) + text;
}

} // namespace

bool suitsMaskPicture(const DatasetInfo& info) {
    return info.height != 0 && info.pixels == info.width * info.height && info.pixels <= 4 * pieceBytes;
}

void writeMaskPicture(Engine& engine, DataQuery query, OutputFile& file) {
    const DatasetInfo& info = query.data->info;
    if (!suitsMaskPicture(info)) {
        throw Error("A PNG cannot hold this mask. Save it as .npy.");
    }
    query.grid = {0, frameOf(info)};
    const std::vector<std::uint8_t> cells = maskOf(engine, query);
    const QByteArray png = pngOf(QImage(cells.data(), static_cast<int>(info.width), static_cast<int>(info.height),
                                        static_cast<qsizetype>(info.width), QImage::Format_Grayscale8));
    if (png.isEmpty()) {
        throw Error("A PNG cannot hold this mask. Save it as .npy.");
    }
    file.write(std::as_bytes(std::span(png)));
}

void writeMaskArray(Engine& engine, DataQuery query, OutputFile& file) {
    const DatasetInfo& info = query.data->info;
    const PixelRegion frame = frameOf(info);
    const std::uint64_t pages = info.pixels / std::max<std::uint64_t>(frame.pixels(), 1);
    std::vector<std::uint64_t> shape = shapeOf(pageAxesOf(info.axes));
    if (pages < 2 || elementsOf(pageAxesOf(info.axes)) != pages) {
        shape.assign(pages > 1 ? 1 : 0, pages);
    }
    shape.insert(shape.end(), info.height != 0 ? 1 : 0, frame.height);
    shape.push_back(frame.width);
    file.write(npyHeaderOf(shape));
    const std::uint64_t rows = std::max<std::uint64_t>(pieceBytes / std::max<std::uint64_t>(frame.width, 1), 1);
    for (std::uint64_t page = 0; page < pages; ++page) {
        for (std::uint64_t y = 0; y < frame.height; y += rows) {
            for (std::uint64_t x = 0; x < frame.width; x += pieceBytes) {
                query.grid = {page, PixelRegion{x, y, pieceBytes, rows}.within(frame)};
                const std::vector<std::uint8_t> cells = maskOf(engine, query);
                file.write(std::as_bytes(std::span(cells)));
            }
        }
    }
}

void writeRegion(Engine& engine, DataQuery query, OutputFile& file) {
    const PixelRegion region = query.grid.area;
    const std::uint64_t each = divideUp(pieceBytes / 8, query.data->info.pixelBytes());
    for (std::uint64_t done = 0; done < region.width; done += each) {
        query.grid.area = PixelRegion{region.x + done, 0, each, 1}.within(region);
        file.write(engine.bytes(query, {}));
    }
}

} // namespace warptally
