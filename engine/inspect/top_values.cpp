#include "engine/inspect/top_values.h"

#include "engine/core/errors.h"
#include "engine/core/parallel.h"
#include "engine/core/wording.h"
#include "engine/dataset/read_cache.h"

#include <numeric>
#include <utility>

namespace warptally {
namespace {

/// Keys that differ only in their high bits, as floats and large integers do, must spread as well as any.
std::uint64_t scrambled(std::uint64_t key) {
    key = (key ^ key >> 32) * 0x9e3779b97f4a7c15;
    return (key ^ key >> 29) * 0xbf58476d1ce4e5b9;
}

/// Counts by key, with open addressing.
class KeyCounts {
public:
    struct Slot {
        std::uint64_t key = 0;
        std::uint64_t count = 0; ///< Zero where it is free.
    };

    std::size_t size() const { return m_size; }
    const std::vector<Slot>& all() const { return m_table; }

    void add(std::uint64_t key, std::uint64_t count = 1) {
        std::size_t at = scrambled(key) >> 20;
        while (at &= m_table.size() - 1, m_table[at].count != 0 && m_table[at].key != key) {
            ++at;
        }
        m_size += m_table[at].count == 0 ? 1 : 0;
        m_table[at] = {key, m_table[at].count + count};
        if (4 * m_size > 3 * m_table.size()) {
            m_size = 0;
            for (const Slot& slot : std::exchange(m_table, std::vector<Slot>(2 * m_table.size()))) {
                if (slot.count != 0) {
                    add(slot.key, slot.count);
                }
            }
        }
    }

private:
    std::vector<Slot> m_table = std::vector<Slot>(4);
    std::size_t m_size = 0;
};

void keepCommonest(std::vector<ValueTable::Occurrence>& values, std::size_t most) {
    const auto end = values.begin() + static_cast<std::ptrdiff_t>(std::min(most, values.size()));
    std::partial_sort(values.begin(), end, values.end(), [](const auto& a, const auto& b) {
        return a.count != b.count ? a.count > b.count : a.value < b.value;
    });
    values.erase(end, values.end());
}

} // namespace

TopValues topValuesOf(const ValueTable& values, unsigned channel, std::size_t most) {
    TopValues top{0, values.occurrences(channel)};
    top.distinct = top.commonest.size();
    keepCommonest(top.commonest, most);
    return top;
}

std::vector<TopValues> findTopValues(Dataset& dataset, const std::vector<unsigned>& channels, std::size_t most,
                                     const std::stop_token& stop) {
    const SampleType type = dataset.info().type;
    const kernels::Encoding encoding = encodingOf(type);
    // Each share of a channel's keys has a table of its own, so no two threads meet.
    const std::size_t shares = divideUp(std::min(workerCount(), 16U), channels.size());
    std::vector<KeyCounts> tables(channels.size() * shares);
    forEachRun(dataset, 0, dataset.info().pixels, stop, [&](const SampleView& run, std::uint64_t /*first*/) {
        parallelFor(tables.size(), [&](std::size_t table, unsigned /*worker*/) {
            kernels::withWord(bytesOf(type), [&]<class Word>(Word) {
                for (std::uint64_t i = channels[table / shares]; i < run.samples(); i += run.channels) {
                    const std::uint64_t key = encoding.rankOf(wordAt<Word>(run.data, i));
                    if ((scrambled(key) >> 56) * shares >> 8 == table % shares && key >= encoding.firstFinite &&
                        key <= encoding.lastFinite && !run.isLeftOut<Word>(i, encoding)) {
                        tables[table].add(key);
                    }
                }
            });
        });
        if (std::transform_reduce(tables.begin(), tables.end(), std::size_t{0}, std::plus(),
                                  std::mem_fn(&KeyCounts::size)) > maxDistinctValues) {
            throw UsageError(Option::Top, dataset.info().path + " has more than " + grouped(maxDistinctValues) +
                                              " different values, which is the limit.");
        }
    });
    std::vector<TopValues> tops(channels.size());
    for (std::size_t table = 0; table < tables.size(); ++table) {
        TopValues& top = tops[table / shares];
        top.distinct += tables[table].size();
        for (const auto& [key, count] : tables[table].all()) {
            if (count != 0) {
                top.commonest.push_back({valueOfKey(type, key), count});
            }
            if (top.commonest.size() > 2 * most + 4096) {
                keepCommonest(top.commonest, most);
            }
        }
        keepCommonest(top.commonest, most);
    }
    return tops;
}

} // namespace warptally
