// TIFF through libtiff.
#include "engine/formats/format.h"
#include "engine/formats/tiff/stack.h"

namespace warptally {
namespace {

/// Its first page is a thumbnail, whatever the file is called.
bool isDigitalNegative(const InputFile& file, std::uint64_t directory) {
    return TiffHandle(file, directory).field<const std::uint8_t*>(TIFFTAG_DNGVERSION, nullptr) != nullptr;
}

Container openTiff(const InputFile& file, const FileSource& source, const std::stop_token& stop) {
    std::vector<TiffDirectory> directories = tiffDirectories(file, source.selection.allPages, stop);
    if (isDigitalNegative(file, directories[0].offset)) {
        throw OtherFormat(cameraRawName);
    }
    const auto stack = std::make_shared<const TiffStack>(file, std::move(directories), source, stop);
    Container tiff = containerOfPages(stack->pageAxes(), [stack](std::uint64_t page) { return stack->openPage(page); });
    tiff.notices = stack->notices();
    tiff.kindOf = [stack](std::uint64_t page) { return stack->kindOf(page); };
    if (stack->hasMasks()) {
        tiff.openMask = [stack](std::uint64_t page) { return stack->openMask(page); };
    }
    tiff.finish = [stack](DatasetInfo& info) {
        stack->requireWithinLimit(info);
        info.pages = stack->numberedPages();
        // A mask has a page number, but nobody misses it among the counts.
        if (info.page && stack->hasMasks() && stack->isOnlyPicture(*info.page)) {
            std::erase_if(info.notices, [](const Diagnostic& notice) { return notice.kind == Diagnostic::Part; });
        }
    };
    return tiff;
}

} // namespace

Format tiffFormat() {
    using namespace std::string_view_literals;
    const std::vector signatures{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv};
    return {"TIFF", Content::Picture, openTiff, {".tif", ".tiff"}, {"image/tiff"}, signatures, nullptr, {".gel"}};
}

} // namespace warptally
