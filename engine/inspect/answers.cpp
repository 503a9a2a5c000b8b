#include "engine/inspect/answers.h"

namespace warptally {

Answers answersTo(const Questions& questions, const CountedData& counts, Dataset* dataset,
                  const std::stop_token& stop) {
    const std::vector<unsigned>& channels = questions.channels;
    Answers answers;
    if (questions.top && !channels.empty()) {
        const std::vector<TopValues> found = counts.values == nullptr
                                                 ? findTopValues(*dataset, channels, *questions.top, stop)
                                                 : std::vector<TopValues>();
        for (std::size_t place = 0; place < channels.size(); ++place) {
            answers.top[channels[place]] =
                counts.values != nullptr ? topValuesOf(*counts.values, channels[place], *questions.top) : found[place];
        }
    }
    if (questions.threshold) {
        const std::vector<std::optional<Threshold>> found =
            findThresholds(counts, dataset, channels, *questions.threshold, stop);
        for (std::size_t place = 0; place < channels.size(); ++place) {
            answers.thresholds[channels[place]] = found[place];
        }
    }
    return answers;
}

} // namespace warptally
