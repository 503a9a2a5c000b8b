// Requests to a child process, and its answers. A message is some JSON, sent as CBOR, and perhaps data.
#pragma once

#include "engine/process/platform.h"

#include <nlohmann/json.hpp>

#include <functional>

namespace warptally {

/// The child has crashed or was killed, or what it sent is no answer.
struct NoAnswer : std::exception {};

/// The data of the answer must fill `target`, unless it has a "failure": the text of what the child threw. Also throws
/// what ChildProcess does.
nlohmann::json exchangeMessages(platform::ChildProcess& child, const nlohmann::json& request,
                                std::span<const std::byte> data = {}, std::span<std::byte> target = {});

struct Reply {
    nlohmann::json json = nlohmann::json::object();
    std::span<const std::byte> data = {}; ///< Must last until the next request.
};

/// The answer that a crash of this child gives from now on.
void answerOnCrash(const nlohmann::json& json);

/// The child's side. It returns when the parent has gone.
void serveMessages(
    const std::function<Reply(const nlohmann::json& request, const std::vector<std::byte>& data)>& answer);

} // namespace warptally
