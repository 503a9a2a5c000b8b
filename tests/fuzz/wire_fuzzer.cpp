// What arrives over a link. The first byte says which answer the rest is taken for.
#include "engine/remote/fields.h"
#include "engine/remote/protocol.h"
#include "tests/fuzz/input.h"

namespace warptally {
namespace {

template <class... Answers>
void takeOneOf(unsigned which, wire::Reader& in) {
    constexpr std::array takers{+[](wire::Reader& from) { wire::take<Answers>(from); }...};
    takers.at(which % takers.size())(in);
}

void takeMessage(std::string_view content) {
    wire::Identities identities;
    wire::Reader in(identities, content);
    const auto which = static_cast<unsigned char>(in.take(1).front());
    if (which == 0xff) {
        wire::readFrame([&](std::span<std::byte> target) {
            std::memcpy(target.data(), in.take(target.size()).data(), target.size());
            return true;
        });
        return;
    }
    takeOneOf<Result, Analysis, Answers, Overview, JointResult, Thumbnail, Envelope, Marks, Matches, TraceInput,
              EntryRows, BenchRun, kernels::CardList, FolderContent, Diagnostic, Request, DataQuery, BenchRequest>(
        which, in);
}

} // namespace

void fuzz(const std::string& /*path*/, std::string_view content) {
    try {
        takeMessage(content);
    } catch (const wire::Malformed&) {
        return; // The proper answer to most inputs.
    }
}

} // namespace warptally
