// Reads cut and changed copies of a file. No reader may give bytes that its decoder did not write, so each copy is read
// twice, with the target and all fresh memory full of different bytes, and must give the same.
#pragma once

#include <QString>

#include <string>

namespace warptally::tests {

struct DamageTrial {
    std::size_t places = 20;   ///< In the middle of the file, and twice as many at its ends.
    bool cutsMayCount = false; ///< Otherwise a cut copy must be refused, read as bytes, or give all samples.
};

/// What went wrong first; empty where nothing did.
QString faultUnderDamage(const std::string& name, const std::string& whole, DamageTrial trial = {});

} // namespace warptally::tests
