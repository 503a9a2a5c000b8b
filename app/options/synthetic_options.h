#pragma once

#include "app/options/option_parser.h"
#include "app/options/values.h"
#include "engine/synthetic/synthetic.h"

namespace warptally {

/// What `generate` and `bench` both take to describe synthetic data.
inline void addRecipeOptions(Options& options, Synthetic& data) {
    using Text = const std::string&;
    options.value("--alphabet", "N", "Whole numbers below N; by default, all of an integer type, or 0 to 1",
                  [&data](Text text) { data.alphabet = parseCount(text); });
    options.value("--seed", "S", "By default, 1", [&data](Text text) { data.seed = parseCount(text); });
    options.value("--generator", "G", "threefry2x64 (the default) or threefry2x32",
                  [&data](Text text) { data.generator = generatorNamed(text); });
}

} // namespace warptally
