#include "engine/dataset/channel.h"

#include <algorithm>
#include <array>

namespace warptally {
namespace {

constexpr std::array roleNames{"red",    "green", "blue", "alpha", "cyan",  "magenta",
                               "yellow", "black", "gray", "index", "value", "luma (derived)"};

} // namespace

Channel::Channel(ChannelRole meaning) : Channel(roleNames.at(static_cast<std::size_t>(meaning)), meaning) {}

std::vector<std::string> namesOf(const Channels& channels) {
    std::vector<std::string> names(channels.size());
    std::ranges::transform(channels, names.begin(), &Channel::name);
    return names;
}

Channel channelNamed(const std::string& name) {
    const auto* const usual = std::ranges::find(roleNames, name);
    return usual != roleNames.end()
               ? Channel(static_cast<ChannelRole>(usual - roleNames.begin()))
               : Channel(name, name.starts_with("channel ") ? ChannelRole::Numbered : ChannelRole::Other);
}

Channel numberedChannel(std::size_t number) {
    return Channel("channel " + std::to_string(number), ChannelRole::Numbered);
}

Channels numberedChannels(std::size_t count) {
    Channels channels;
    while (channels.size() < count) {
        channels.push_back(count == 1 ? ChannelRole::Unnamed : numberedChannel(channels.size()));
    }
    return channels;
}

Channels colorChannels(std::size_t count) {
    constexpr std::array all{ChannelRole::Red, ChannelRole::Green, ChannelRole::Blue, ChannelRole::Alpha};
    return {all.begin(), all.begin() + count};
}

Channels cmykChannels() {
    return {ChannelRole::Cyan, ChannelRole::Magenta, ChannelRole::Yellow, ChannelRole::Black};
}

} // namespace warptally
