#include "engine/process/messages.h"

#include "engine/core/errors.h"

#include <algorithm>
#include <array>

namespace warptally {
namespace {

/// Of the JSON and of the data, which follow.
using MessageLengths = std::array<std::uint64_t, 2>;

constexpr std::uint64_t mostAnswerBytes = 1 << 30;

template <class Write>
void sendMessage(const nlohmann::json& json, std::span<const std::byte> data, Write write) {
    const std::vector<std::uint8_t> encoded = nlohmann::json::to_cbor(json);
    const MessageLengths lengths{encoded.size(), data.size()};
    write(std::as_bytes(std::span(lengths)));
    write(std::as_bytes(std::span(encoded)));
    if (!data.empty()) {
        write(data);
    }
}

} // namespace

nlohmann::json exchangeMessages(platform::ChildProcess& child, const nlohmann::json& request,
                                std::span<const std::byte> data, std::span<std::byte> target) {
    const auto require = [](bool holds) {
        if (!holds) {
            throw NoAnswer();
        }
    };
    const auto take = [&](std::span<std::byte> bytes) { require(child.read(bytes) == bytes.size()); };
    sendMessage(request, data, [&](std::span<const std::byte> bytes) { child.write(bytes); });
    MessageLengths lengths{};
    take(std::as_writable_bytes(std::span(lengths)));
    require(lengths[0] <= mostAnswerBytes);
    std::vector<std::uint8_t> encoded(lengths[0]);
    take(std::as_writable_bytes(std::span(encoded)));
    nlohmann::json answer = nlohmann::json::from_cbor(encoded, true, false);
    require(answer.is_object() && lengths[1] == (answer.contains("failure") ? 0 : target.size()));
    take(target.first(lengths[1]));
    return answer;
}

void answerOnCrash(const nlohmann::json& json) {
    std::vector<std::byte> message;
    sendMessage(json, {},
                [&](std::span<const std::byte> bytes) { std::ranges::copy(bytes, std::back_inserter(message)); });
    platform::setLastWords(std::move(message));
}

void serveMessages(const std::function<Reply(const nlohmann::json&, const std::vector<std::byte>&)>& answer) {
    for (MessageLengths lengths{}; platform::readFromParent(std::as_writable_bytes(std::span(lengths)));) {
        std::vector<std::uint8_t> request(lengths[0]);
        std::vector<std::byte> data(lengths[1]);
        if (!platform::readFromParent(std::as_writable_bytes(std::span(request))) || !platform::readFromParent(data)) {
            return;
        }
        Reply reply;
        if (const auto failure = attempt([&] { reply = answer(nlohmann::json::from_cbor(request), data); })) {
            reply.json["failure"] = failure->text;
        }
        sendMessage(reply.json, reply.data, platform::writeToParent);
    }
}

} // namespace warptally
