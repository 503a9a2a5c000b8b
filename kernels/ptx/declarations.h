// What a module declares, before the bodies of its kernels are read.
#pragma once

#include "kernels/ptx/program.h"
#include "kernels/ptx/tokens.h"

namespace warptally::kernels::ptx {

struct Function {
    std::vector<std::string_view> parameters; ///< Its result comes first.
    TokenReader body{{}};
};

struct Declarations {
    Module module;
    std::map<std::string_view, unsigned> variables;
    std::map<std::string_view, Function> functions;
    std::optional<std::uint64_t> sourceFile; ///< Its number in `.loc`.
    std::size_t statements = 0;              ///< Read so far, in all kernels.

    /// Reads `.shared .align 4 .b8 name[64] = {…}`, and adds it to the module. Returns its name and index.
    std::pair<std::string_view, unsigned> declare(TokenReader& tokens, Variable::Space space);
    std::uint64_t addressOf(unsigned variable) const;
};

/// `kernel` has its parameters already.
void readBody(Kernel& kernel, const Function& entry, Declarations& declarations);

/// Gives each instruction its `order`, and marks the loads and atomics whose results matter to the race detector.
void analyzeFlow(Kernel& kernel);

} // namespace warptally::kernels::ptx
