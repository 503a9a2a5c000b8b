#include "tests/support/damage.h"

#include "tests/support/opening.h"

#include <malloc.h>

#include <random>

namespace warptally::tests {
namespace {

struct Reading {
    Bytes samples;
    bool isOfBytes = false;

    bool operator==(const Reading&) const = default;
};

/// Nothing where it is refused. Of a file that has grown through its damage, only the start.
std::optional<Reading> readUnder(int poison, const FileSource& source) {
    std::optional<Reading> reading;
    mallopt(M_PERTURB, poison);
    qputenv("MALLOC_PERTURB_", QByteArray::number(poison)); // For a decoder's process.
    attempt([&] {
        const std::shared_ptr<Dataset> dataset = openSource(source);
        const std::uint64_t pixels = std::min(dataset->info().pixels, (1 << 20) / dataset->info().pixelBytes());
        Bytes target(pixels * dataset->info().pixelBytes(), static_cast<std::byte>(poison));
        dataset->read(0, pixels, target.data());
        reading = {std::move(target), dataset->info().content == Content::Bytes};
    });
    qunsetenv("MALLOC_PERTURB_");
    mallopt(M_PERTURB, 0);
    return reading;
}

FileSource copyToDamage(const std::string& name, const std::string& content) {
    // To write over a file would make some file systems wait for the disk.
    static std::string last;
    std::remove(last.c_str());
    FileSource source = fileWith(name, content, {.path = {}, .selection = {.allPages = name.ends_with(".tif")}});
    last = source.path;
    return source;
}

/// Sizes are in headers and directories, which are at the ends of a file, so those come first. Zeros stay as they are
/// unless they follow a byte that is not: a size of gigabytes would take too long to poison.
std::vector<std::size_t> placesToDamage(const std::string& content, std::size_t most) {
    std::vector<std::size_t> atEnds;
    std::vector<std::size_t> between;
    for (std::size_t at = 1; at < content.size(); ++at) {
        if ((content[at] != '\0' || content[at - 1] != '\0') && content[at] != ' ') {
            (at < 200 || at + 200 > content.size() ? atEnds : between).push_back(at);
        }
    }
    most = qEnvironmentVariableIsSet("WARPTALLY_POISON_EVERY_BYTE") ? content.size() : most;
    std::vector<std::size_t> places;
    std::mt19937_64 random(content.size());
    std::sample(atEnds.begin(), atEnds.end(), std::back_inserter(places), 2 * most, random);
    std::sample(between.begin(), between.end(), std::back_inserter(places), most, random);
    return places;
}

} // namespace

QString faultUnderDamage(const std::string& name, const std::string& whole, DamageTrial trial) {
    if (const std::string refusal = failureOf(copyToDamage(name, whole)).text; !refusal.empty()) {
        return QString::fromStdString(refusal);
    }
    const std::optional<Reading> sound = readUnder(0x11, copyToDamage(name, whole));
    const auto isSafe = [&](const std::string& content) {
        const FileSource source = copyToDamage(name, content);
        const std::optional<Reading> first = readUnder(0x11, source);
        const bool mayDiffer = trial.cutsMayCount || content.size() == whole.size();
        return !first || (first == readUnder(0xee, source) && (mayDiffer || first->isOfBytes || first == sound));
    };
    if (!isSafe(whole)) {
        return "undamaged";
    }
    for (const std::size_t at : placesToDamage(whole, trial.places)) {
        if (!isSafe(whole.substr(0, at))) {
            return QString("cut at %1").arg(at);
        }
        for (const int change : {1, -1, -whole[at]}) {
            std::string damaged = whole;
            damaged[at] = static_cast<char>(damaged[at] + change);
            if (change != 0 && !isSafe(damaged)) {
                return QString("%1 added at %2").arg(change).arg(at);
            }
        }
    }
    return {};
}

} // namespace warptally::tests
