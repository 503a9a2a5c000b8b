#include "engine/formats/torch/pickled_tensors.h"

#include "engine/dataset/type_names.h"

#include <set>

namespace warptally {
namespace {

void requireOfTensor(bool holds) {
    if (!holds) {
        throw BadPickle("a tensor is not described as PyTorch does");
    }
}

struct StorageClass {
    std::string_view name;
    std::string_view type;
    unsigned bytes;
};

/// The ID of a storage is ("storage", its class, its key, its device, its length).
std::pair<StorageClass, std::string> storageOf(const Pickle& pickle, const PickledObject& storage) {
    static constexpr auto classes = std::to_array<StorageClass>({{"Float", "float32", 4},
                                                                 {"Half", "float16", 2},
                                                                 {"BFloat16", "bfloat16", 2},
                                                                 {"Double", "float64", 8},
                                                                 {"Long", "int64", 8},
                                                                 {"Int", "int32", 4},
                                                                 {"Short", "int16", 2},
                                                                 {"Char", "int8", 1},
                                                                 {"Byte", "uint8", 1},
                                                                 {"Bool", "bool", 1},
                                                                 {"Untyped", "uint8", 1},
                                                                 {"QInt8", "int8", 1},
                                                                 {"QUInt8", "uint8", 1},
                                                                 {"QInt32", "int32", 4},
                                                                 {"QUInt4x2", "quint4x2", 1},
                                                                 {"QUInt2x4", "quint2x4", 1},
                                                                 {"ComplexFloat", "complex64", 8},
                                                                 {"ComplexDouble", "complex128", 16}});
    requireOfTensor(storage.kind == PickledObject::Persistent && pickle[storage.items[0]].items.size() >= 5);
    const std::vector<std::uint32_t>& id = pickle[storage.items[0]].items;
    const auto* const found = std::ranges::find_if(classes, [&](const StorageClass& each) {
        return pickle[id[1]].text.ends_with("." + std::string(each.name) + "Storage");
    });
    // Very old files may have a view of a storage as a sixth item.
    requireOfTensor(found != classes.end() && (id.size() == 5 || pickle[id[5]].kind == PickledObject::Other));
    return {*found, pickle[id[2]].text};
}

class TensorSearch {
public:
    explicit TensorSearch(const Pickle& pickle) : m_pickle(pickle), m_seen(pickle.objects.size()) {}

    std::vector<PickledTensor> run() && {
        visit(m_pickle.root, "", 0);
        return std::move(m_found);
    }

private:
    std::uint64_t countAt(std::uint32_t place) const {
        requireOfTensor(m_pickle[place].kind == PickledObject::Integer && m_pickle[place].integer >= 0);
        return static_cast<std::uint64_t>(m_pickle[place].integer);
    }

    /// The arguments are its storage, offset, shape and strides. Those of version 3 have a type as the seventh.
    PickledTensor tensorFrom(const std::vector<std::uint32_t>& arguments, bool hasOwnType) const {
        requireOfTensor(arguments.size() >= (hasOwnType ? 7U : 4U));
        const auto [storageClass, key] = storageOf(m_pickle, m_pickle[arguments[0]]);
        std::string typeName(storageClass.type);
        if (hasOwnType) {
            typeName = m_pickle[arguments[6]].text.substr(m_pickle[arguments[6]].text.rfind('.') + 1);
        }
        StoredArray array{{"", typeName, {}, Layout::RowMajor}};
        const std::optional<SampleType> type = typeOfNumpyName(typeName);
        if (type) {
            array.setType(*type);
        } else {
            array.code = float8Named(typeName);
        }
        array.entry.countable = type || array.code != nullptr;
        const std::vector<std::uint32_t>& lengths = m_pickle[arguments[2]].items;
        const std::vector<std::uint32_t>& steps = m_pickle[arguments[3]].items;
        requireOfTensor(lengths.size() == steps.size() && lengths.size() <= 64);
        array.offset = cappedProduct(countAt(arguments[1]), bytesOf(array.type));
        Shape strides;
        for (std::size_t axis = 0; axis < lengths.size(); ++axis) {
            array.entry.axes.push_back({countAt(lengths[axis])});
            strides.push_back(cappedProduct(countAt(steps[axis]), bytesOf(array.type)));
        }
        array.strides = strides;
        return {array, key};
    }

    void add(PickledTensor tensor, const std::string& name) {
        constexpr std::size_t mostTensors = 1 << 18;
        if (m_found.size() == mostTensors) {
            throw BadPickle("it is past the limit of 262,144 tensors");
        }
        // Keys such as 1 and "1" give the same name.
        tensor.array.entry.name = m_names.insert(name).second ? name : name + "," + std::to_string(m_found.size());
        m_found.push_back(std::move(tensor));
    }

    /// Returns whether the call makes a tensor.
    bool visitCall(std::uint32_t callee, const std::vector<std::uint32_t>& arguments, const std::string& name,
                   unsigned depth) {
        const std::string& function = m_pickle[callee].text;
        const std::string_view what =
            function.starts_with("torch.") ? std::string_view(function).substr(function.rfind('.') + 1) : "";
        if (what == "_rebuild_tensor" || what.starts_with("_rebuild_tensor_v") || what == "_rebuild_qtensor") {
            PickledTensor tensor = tensorFrom(arguments, what.ends_with("_v3"));
            // The seventh argument of version 2 may mark a view whose values are negated.
            const bool isNegated =
                what.ends_with("_v2") && arguments.size() > 6 && !m_pickle[arguments[6]].pairs.empty();
            if (isNegated && tensor.array.entry.countable) {
                tensor.array.entry.type = "negated " + tensor.array.entry.type;
                tensor.array.entry.countable = false;
            }
            if (what == "_rebuild_qtensor") {
                tensor.array.notices.emplace_back(
                    "This tensor is quantised. Its integers are counted, without their scale.");
            }
            add(std::move(tensor), name);
        } else if (what.starts_with("_rebuild_parameter") && !arguments.empty()) {
            visit(arguments[0], name, depth + 1);
        } else if (what.starts_with("_rebuild_from_type") && arguments.size() > 2 && depth < mostDepth) {
            return visitCall(arguments[0], m_pickle[arguments[2]].items, name, depth + 1);
        } else if (what.starts_with("_rebuild_")) { // Sparse and meta tensors, among others.
            add({{{"", std::string(what.substr(9)), {}, Layout::RowMajor, false}}, ""}, name);
        } else {
            return false;
        }
        return true;
    }

    void visit(std::uint32_t place, const std::string& name, unsigned depth) {
        const PickledObject& object = m_pickle[place];
        if (depth > mostDepth) {
            throw BadPickle("its objects are nested past the limit of 200 levels");
        }
        const bool isCall = object.kind == PickledObject::Call;
        // Tied weights are listed under each of their names, but what holds tensors only once: it may hold itself.
        if ((isCall && visitCall(object.items[0], m_pickle[object.items[1]].items, name, depth)) || m_seen[place]) {
            return;
        }
        m_seen[place] = true;
        const auto below = [&](const std::string& key) {
            const bool isOfModule = key == "_modules" || key == "_parameters" || key == "_buffers";
            return isOfModule ? name : (name.empty() ? key : name + "." + key).substr(0, 1024);
        };
        const auto visitPair = [&](std::uint32_t key, std::uint32_t value) {
            const bool isText = m_pickle[key].kind == PickledObject::Text;
            visit(value, below(isText ? m_pickle[key].text : std::to_string(m_pickle[key].integer)), depth + 1);
        };
        if (isCall && m_pickle[object.items[0]].text == "collections.OrderedDict" && !m_seen[object.items[1]]) {
            m_seen[object.items[1]] = true; // Python 2 gives its items as a list of pairs.
            for (const std::uint32_t list : m_pickle[object.items[1]].items) {
                for (const std::uint32_t pair : m_seen[list] ? std::vector<std::uint32_t>() : m_pickle[list].items) {
                    if (m_pickle[pair].items.size() == 2) {
                        visitPair(m_pickle[pair].items[0], m_pickle[pair].items[1]);
                    }
                }
                m_seen[list] = true;
            }
        } else if (isCall) {
            visit(object.items[1], name, depth + 1);
        }
        for (std::size_t i = 0; object.kind == PickledObject::Sequence && i < object.items.size(); ++i) {
            visit(object.items[i], below(std::to_string(i)), depth + 1);
        }
        for (std::size_t i = 0; i < object.pairs.size(); i += 2) {
            visitPair(object.pairs[i], object.pairs[i + 1]);
        }
        visit(object.state, name, depth + 1);
    }

    static constexpr unsigned mostDepth = 200;

    const Pickle& m_pickle;
    std::vector<bool> m_seen;
    std::set<std::string> m_names;
    std::vector<PickledTensor> m_found;
};

} // namespace

std::vector<PickledTensor> tensorsIn(const Pickle& pickle) {
    return TensorSearch(pickle).run();
}

std::map<std::string, unsigned> storagesIn(const Pickle& pickle) {
    std::map<std::string, unsigned> storages;
    for (const PickledObject& object : pickle.objects) {
        const bool hasId = object.kind == PickledObject::Persistent && !pickle[object.items[0]].items.empty();
        if (hasId && pickle[pickle[object.items[0]].items[0]].text == "storage") {
            const auto [storageClass, key] = storageOf(pickle, object);
            storages.emplace(key, storageClass.bytes);
        }
    }
    return storages;
}

} // namespace warptally
