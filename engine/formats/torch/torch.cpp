// What torch.save writes: a ZIP archive of a pickle and its storages or, before PyTorch 1.6, pickles and then storages.
#include "engine/formats/arrays/zip_archive.h"
#include "engine/formats/format.h"
#include "engine/formats/torch/pickled_tensors.h"

#include <utility>

namespace warptally {
namespace {

constexpr std::string_view pyTorch = "PyTorch";
constexpr std::string_view legacyTorchMagic = "\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19";

struct Checkpoint {
    struct Extent {
        std::uint64_t offset = 0;
        std::uint64_t bytes = 0;
    };

    std::vector<PickledTensor> tensors;
    std::map<std::string, Extent> storages = {};
    bool bigEndian = false;
};

Checkpoint zippedCheckpoint(const InputFile& file, const std::stop_token& stop) {
    ZipArchive archive(share(file), pyTorch);
    const std::vector<ZipArchive::Listed> members = archive.members();
    const auto pickled = std::ranges::find_if(members, [](const ZipArchive::Listed& member) {
        return member.name.ends_with("/data.pkl") && std::ranges::count(member.name, '/') == 1;
    });
    if (pickled == members.end()) {
        throw OtherFormat("a ZIP archive");
    }
    if (pickled->size > 1 << 30) {
        refuseFeature(file, pyTorch, "a pickle of more than 1 GiB");
    }
    // One byte more reaches the end, where the checksum is compared. PyTorch can be told to write none.
    const std::string bytes = ZipMember(archive, pickled->index).take(pickled->size + (pickled->hasChecksum ? 1 : 0));
    std::string_view rest = bytes;
    Checkpoint checkpoint{tensorsIn(readPickle([&](std::uint64_t count) {
        if (count > rest.size()) {
            refuseCutShort(file, pyTorch);
        }
        return std::string(std::exchange(rest, rest.substr(count)).substr(0, count));
    }))};
    const std::string folder = pickled->name.substr(0, pickled->name.find('/') + 1);
    for (const ZipArchive::Listed& member : members) {
        throwIfStopped(stop);
        if (member.name == folder + "byteorder") {
            checkpoint.bigEndian = ZipMember(archive, member.index).take(3) == "big";
        } else if (member.name.starts_with(folder + "data/") && !member.name.ends_with('/')) {
            if (!member.isStored) {
                refuseFeature(file, pyTorch, "tensors that another program has compressed");
            }
            checkpoint.storages[member.name.substr(folder.size() + 5)] = {
                member.size == 0 ? 0 : archive.offsetOf(member), member.size};
        }
    }
    return checkpoint;
}

Checkpoint legacyCheckpoint(const InputFile& file, const std::stop_token& stop) {
    ByteCursor cursor(file, pyTorch, 0, stop);
    const auto next = [&] { return readPickle([&](std::uint64_t count) { return cursor.take(count); }); };
    for (int skipped = 0; skipped < 3; ++skipped) { // The magic number, the version and facts about the system.
        next();
    }
    const Pickle objects = next();
    const std::map<std::string, unsigned> elementBytes = storagesIn(objects);
    Checkpoint checkpoint{tensorsIn(objects)};
    const Pickle keys = next();
    for (const std::uint32_t key : keys[keys.root].items) {
        const auto found = elementBytes.find(keys[key].text);
        if (found == elementBytes.end()) {
            refuseDamaged(file, pyTorch, "it has a storage of no known type");
        }
        const std::uint64_t bytes = cappedProduct(cursor.little(8), found->second);
        checkpoint.storages[found->first] = {cursor.position(), bytes};
        cursor.skip(bytes);
    }
    return checkpoint;
}

Container openTorch(const InputFile& file, const FileSource& /*source*/, const std::stop_token& stop) try {
    Checkpoint checkpoint = bytesAt(file, 0, 2) == "PK" ? zippedCheckpoint(file, stop) : legacyCheckpoint(file, stop);
    std::vector<StoredArray> arrays;
    for (auto& [array, key] : checkpoint.tensors) {
        const Checkpoint::Extent storage = checkpoint.storages[key];
        const std::uint64_t spanned = array.entry.countable ? array.storage().spannedBytes() : 0;
        if (spanned != 0 && (array.offset > storage.bytes || spanned > storage.bytes - array.offset)) {
            refuseDamaged(file, pyTorch, "its tensor '" + array.entry.name + "' reaches past its storage");
        }
        array.offset = spanned != 0 ? array.offset + storage.offset : 0;
        array.bigEndian = checkpoint.bigEndian;
        arrays.push_back(std::move(array));
    }
    return containerOfArrays(file, pyTorch, "pytorch", std::move(arrays));
} catch (const BadPickle& error) {
    refuseDamaged(file, pyTorch, error.what());
}

bool beginsLikeTorch(std::string_view head, std::string_view suffix) {
    constexpr std::size_t afterFrame = 11;
    return head.starts_with("PK\3\4")
               ? firstZipName(head).ends_with("/data.pkl") || suffix == ".pt" || suffix == ".pth" || suffix == ".ckpt"
               : hasAt(head, 2, legacyTorchMagic) || hasAt(head, afterFrame, legacyTorchMagic);
}

} // namespace

Format torchFormat() {
    return {.name = pyTorch,
            .content = Content::Array,
            .open = openTorch,
            .suffixes = {},
            .mimeTypes = {"application/x-pytorch"},
            .claims = beginsLikeTorch,
            .sharedSuffixes = {".pt", ".pth", ".ckpt"},
            .yieldsToRawOptions = true};
}

} // namespace warptally
