#include <warptally/warptally.h>

#include <iostream>

namespace wt = warptally::api;

void print(const wt::Histogram& histogram) {
    for (const wt::Channel& channel : histogram.channels) {
        std::cout << channel.name << ':';
        for (const std::uint64_t count : channel.counts) {
            std::cout << ' ' << count;
        }
        std::cout << ", and " << channel.above << " above\n";
    }
}

int main(int argc, char** argv) try {
    const std::vector<float> samples{0.1F, 0.2F, 0.7F, 1.0F, 3.0F};
    print(wt::countOnHost(wt::Samples(samples.data(), samples.size()), wt::Bins::even(2, 0, 1)));
    for (int i = 1; i < argc; ++i) {
        print(wt::countFile(argv[i], wt::Bins::even(4, 0, 256)));
    }
} catch (const wt::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
