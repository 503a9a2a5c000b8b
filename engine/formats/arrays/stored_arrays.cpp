#include "engine/formats/arrays/stored_arrays.h"

#include "engine/core/wording.h"

namespace warptally {

void StoredArray::setType(SampleType known) {
    type = known;
    entry.type = nameOf(known);
}

StridedStorage StoredArray::storage() const {
    const unsigned bytes = code != nullptr ? 1 : bytesOf(type);
    const Shape shape = code != nullptr && code->samples != 1
                            ? Shape{cappedProduct(elementsOf(entry.axes) / code->samples, code->bytes)}
                            : shapeOf(entry.axes);
    return {shape, strides.value_or(stridesOf(shape, bytes)), bytes, offset, bigEndian};
}

Container containerOfArrays(const InputFile& file, std::string_view format, const std::string& id,
                            std::vector<StoredArray> arrays) {
    Container container;
    for (const StoredArray& array : arrays) {
        if (array.entry.countable) {
            requireBytes(file, format, array.offset, array.storage().spannedBytes());
        }
        container.entries.push_back(array.entry);
    }
    container.open = [shared = share(file), id,
                      all = std::make_shared<const std::vector<StoredArray>>(std::move(arrays))](
                         std::size_t index, std::uint64_t) -> std::shared_ptr<Dataset> {
        const StoredArray& array = all->at(index);
        DatasetInfo info = arrayInfo(shared->path(), id, array.type, array.entry);
        // With a stride of 0, a few bytes stand for any number of samples.
        requirePlausible(info.path, cappedProduct(info.pixels, bytesOf(info.type)), shared->size());
        info.declared = array.declared;
        info.notices = array.notices;
        if (array.code == nullptr) {
            return openStrided(std::move(info), shared, array.storage());
        }
        info.notices.emplace_back("This tensor is stored as " + printable(array.entry.type) +
                                  ". The values that its codes stand for are counted, as " +
                                  std::string(nameOf(array.code->type)) + ".");
        const DatasetInfo codes{info.path, id, SampleType::U8, {ChannelRole::Unnamed}, volumeOf(array.storage().shape)};
        return openCoded(std::move(info), openStrided(codes, shared, array.storage()), *array.code);
    };
    return container;
}

} // namespace warptally
