// The tensors among the objects that torch.save has pickled.
#pragma once

#include "engine/formats/arrays/stored_arrays.h"
#include "engine/formats/torch/pickle.h"

#include <map>

namespace warptally {

struct PickledTensor {
    StoredArray array;   ///< Its offset is within its storage.
    std::string storage; ///< The key of that.
};

/// Named by the keys and indexes that lead to them, joined with dots. Throws BadPickle.
std::vector<PickledTensor> tensorsIn(const Pickle& pickle);

/// The bytes of an element of each storage, by its key. Throws BadPickle.
std::map<std::string, unsigned> storagesIn(const Pickle& pickle);

} // namespace warptally
