#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace warptally {

/// What a channel means. `Unnamed` is the only channel of an array, and `Numbered` one of several that have no names.
enum class ChannelRole {
    Red,
    Green,
    Blue,
    Alpha,
    Cyan,
    Magenta,
    Yellow,
    Black,
    Gray,
    Index,
    Unnamed,
    Luma,
    Numbered,
    Other
};

struct Channel {
    /// With the usual name for its role.
    Channel(ChannelRole meaning);
    explicit Channel(std::string text, ChannelRole meaning = ChannelRole::Other)
        : name(std::move(text)), role(meaning) {}

    std::string name;
    ChannelRole role;
    std::optional<std::uint32_t> color; ///< That its file shows it in, as 0xRRGGBB. It makes no other channel of it.

    bool operator==(const Channel& other) const { return name == other.name && role == other.role; }
};

using Channels = std::vector<Channel>;

std::vector<std::string> namesOf(const Channels& channels);
/// For a file that stores only names: one of the usual names gives its role.
Channel channelNamed(const std::string& name);
Channel numberedChannel(std::size_t number);
/// "value" for one, and otherwise "channel 0" and on.
Channels numberedChannels(std::size_t count);
/// The first of red, green, blue and alpha.
Channels colorChannels(std::size_t count);
Channels cmykChannels();

} // namespace warptally
