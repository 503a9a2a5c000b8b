#include "kernels/ptx/declarations.h"

#include "kernels/ptx/decoder.h"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>

namespace warptally::kernels::ptx {
namespace {

constexpr std::uint64_t maxVariableBytes = 64 << 20;
constexpr std::size_t maxVariables = 100'000;

/// As the source has it: `_ZZ5countPKhE4bins` is `bins`.
std::string sourceNameOf(std::string_view symbol) {
    const std::string mangled(symbol);
    const std::unique_ptr<char, decltype(&std::free)> plain(
        symbol.starts_with("_Z") && symbol.size() < 1024
            ? abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr)
            : nullptr,
        &std::free);
    const std::string name = plain ? plain.get() : mangled;
    return name.substr(name.rfind(':') + 1);
}

void readInitializer(TokenReader& tokens, unsigned elementBytes, Variable& variable, const Declarations& known) {
    while (tokens.peek() != ";") {
        if (tokens.takeIf("{") || tokens.takeIf("}") || tokens.takeIf(",") || tokens.takeIf("generic") ||
            tokens.takeIf("(") || tokens.takeIf(")")) {
            continue;
        }
        std::uint64_t value = 0;
        if (tokens.peek() == "-" || literalOf(tokens.peek())) {
            value = tokens.number();
        } else if (const auto other = known.variables.find(tokens.peek()); other != known.variables.end()) {
            tokens.take();
            tokens.takeIf(")");
            value = known.addressOf(other->second) + (tokens.takeIf("+") ? tokens.number() : 0);
        } else {
            variable.pointsTo = tokens.take();
        }
        variable.initial.resize(variable.initial.size() + elementBytes);
        std::memcpy(&*(variable.initial.end() - elementBytes), &value, elementBytes);
    }
    variable.bytes = std::max<std::uint64_t>(variable.bytes, variable.initial.size());
}

/// Reads a function or a kernel, after its keyword. Only a kernel's parameters become variables here.
std::pair<std::string_view, Function> readFunction(TokenReader& tokens, Kernel* kernel, Declarations& known) {
    Function function;
    const auto readParameters = [&] {
        for (TokenReader list = tokens.takeIf("(") ? tokens.takeUpTo("(", ")") : TokenReader({}); !list.atEnd();
             list.takeIf(",")) {
            const auto [name, variable] = known.declare(list, Variable::Constant);
            function.parameters.push_back(name);
            if (kernel != nullptr) {
                kernel->parameters.push_back(variable);
            }
        }
    };
    readParameters();
    const std::string_view name = tokens.take();
    readParameters();
    while (tokens.peek() != "{" && !tokens.takeIf(";")) {
        if (tokens.take() == ".maxntid" && kernel != nullptr) {
            for (kernel->mostThreads = tokens.number(); tokens.takeIf(",");) {
                kernel->mostThreads *= tokens.number();
            }
        }
    }
    if (tokens.takeIf("{")) {
        function.body = tokens.takeUpTo("{", "}");
    }
    return {name, function};
}

} // namespace

std::pair<std::string_view, unsigned> Declarations::declare(TokenReader& tokens, Variable::Space space) {
    unsigned elementBytes = 1;
    std::uint64_t elements = 1;
    while (tokens.peek().starts_with('.')) {
        const std::string_view word = tokens.take().substr(1);
        if (const std::optional<Type> type = typeNamed(word)) {
            elementBytes = std::max(type->bits / 8, 1);
        } else if (word == "align") {
            tokens.number();
        } else if (word == "attribute" && tokens.takeIf("(")) {
            tokens.takeUpTo("(", ")");
        } else {
            elements = word == "v2" ? 2 : word == "v4" ? 4 : elements;
        }
    }
    const std::string_view symbol = tokens.take();
    Variable variable{symbol.starts_with("__local_depot") ? "" : sourceNameOf(symbol), space};
    for (; tokens.takeIf("["); tokens.expect("]")) {
        elements = std::min(elements, maxVariableBytes + 1) *
                   (tokens.peek() == "]" ? 0 : std::min(tokens.number(), maxVariableBytes + 1));
    }
    variable.bytes = elements * elementBytes;
    variable.dynamic = space == Variable::Shared && elements == 0;
    if (tokens.takeIf("=")) {
        readInitializer(tokens, elementBytes, variable, *this);
    }
    if (variable.bytes > maxVariableBytes || module.variables.size() == maxVariables ||
        (space == Variable::Shared && module.sharedVariables.size() == maxSharedVariables)) {
        tokens.fail("its arrays are too many or too large for the emulator");
    }
    const auto index = static_cast<unsigned>(module.variables.size());
    module.variables.push_back(std::move(variable));
    if (space == Variable::Shared) {
        module.sharedVariables.push_back(index);
    }
    return {symbol, index};
}

std::uint64_t Declarations::addressOf(unsigned variable) const {
    const auto shared = std::ranges::find(module.sharedVariables, variable);
    return shared == module.sharedVariables.end()
               ? windowMiddle(variable, windowShift)
               : windowMiddle(static_cast<std::uint64_t>(shared - module.sharedVariables.begin()), sharedWindowShift);
}

Module parseModule(std::string_view text, std::string_view sourceName) {
    const std::vector<Token> all = tokensOf(text);
    Declarations known;
    known.module.variables = {{"in", Variable::Input}, {"out"}, {"scratch"}};
    std::map<std::string_view, Function> entries;
    for (TokenReader tokens(all); !tokens.atEnd();) {
        const std::string_view word = tokens.peek();
        if (word == ".global" || word == ".const" || word == ".shared") {
            known.variables.insert(known.declare(tokens, word == ".global"  ? Variable::Global
                                                         : word == ".const" ? Variable::Constant
                                                                            : Variable::Shared));
        } else if (word == ".entry" || word == ".func") {
            Kernel kernel;
            const auto [name, function] = readFunction(tokens, tokens.take() == ".entry" ? &kernel : nullptr, known);
            if (!function.body.atEnd() && word == ".entry") {
                entries[name] = function;
                known.module.kernels[std::string(name)] = std::move(kernel);
            } else if (!function.body.atEnd()) {
                known.functions[name] = function;
            }
        } else if (tokens.takeIf(".file")) {
            const std::uint64_t number = tokens.number();
            const std::string_view path = tokens.take();
            if (path.substr(path.find_last_of("/\"", path.size() - 2) + 1) == std::string(sourceName) + '"') {
                known.sourceFile = number;
            }
        } else if (tokens.take() == "{") {
            tokens.takeUpTo("{", "}"); // A section for debuggers.
        }
    }
    for (const auto& [name, entry] : entries) {
        Kernel& kernel = known.module.kernels[std::string(name)];
        readBody(kernel, entry, known);
        analyzeFlow(kernel);
    }
    return std::move(known.module);
}

} // namespace warptally::kernels::ptx
