// Reads the body of a kernel, and that of each function that it calls in the place of the call.
#include "kernels/ptx/declarations.h"
#include "kernels/ptx/decoder.h"
#include "kernels/ptx/lanewise.h"

#include <algorithm>
#include <deque>
#include <set>
#include <utility>

namespace warptally::kernels::ptx {
namespace {

constexpr std::size_t maxInstructions = 200'000;
constexpr Register maxRegisters = 32'768; // 256 MiB for a block of 1,024 threads.
constexpr std::size_t maxNesting = 64;

std::optional<Register> fixedRegisterNamed(std::string_view name) {
    static const std::map<std::string_view, Register> all{{"_", Discard},
                                                          {"%tid", ThreadIndex},
                                                          {"%ntid", BlockSize},
                                                          {"%ctaid", BlockIndex},
                                                          {"%nctaid", GridSize},
                                                          {"%laneid", LaneIndex},
                                                          {"%warpid", WarpIndex},
                                                          {"%lanemask_eq", LanesEqual},
                                                          {"%lanemask_lt", LanesBelow},
                                                          {"%lanemask_le", LanesUpTo},
                                                          {"%lanemask_gt", LanesAbove},
                                                          {"%lanemask_ge", LanesFrom},
                                                          {"%dynamic_smem_size", DynamicSharedBytes}};
    const bool hasAxis = name.ends_with(".x") || name.ends_with(".y") || name.ends_with(".z");
    const auto found = all.find(name.substr(0, name.size() - (hasAxis ? 2 : 0)));
    if (found == all.end() || hasAxis != (found->second >= ThreadIndex && found->second < LaneIndex)) {
        return std::nullopt;
    }
    return found->second + (hasAxis ? name.back() - 'x' : 0);
}

/// What a pair of braces declares.
struct Scope {
    std::map<std::string_view, Register> names = {}; ///< A variable stands for the constant that is its address.
    std::set<std::string_view> numbered = {};        ///< `%r` of `%r<12>`.
    std::map<std::string_view, unsigned> labels = {};
    std::map<std::string_view, std::vector<std::string_view>> jumpTables = {};
    std::vector<std::pair<std::size_t, std::string_view>> jumps = {}; ///< Branches whose labels are not yet found.
};

class BodyReader {
public:
    BodyReader(Kernel& kernel, Declarations& known) : m_kernel(kernel), m_known(known) {}

    void read(const Function& function, const std::vector<Register>& arguments) {
        m_calls.push_back(&function);
        Scope& scope = m_scopes.emplace_back();
        for (std::size_t i = 0; i < arguments.size(); ++i) {
            scope.names[function.parameters.at(i)] = arguments[i];
        }
        const std::size_t outer = std::exchange(m_firstScope, m_scopes.size() - 1);
        readBlock(function.body);
        m_firstScope = outer;
        m_calls.pop_back();
    }

    Register addressOf(unsigned variable) {
        m_used.insert(variable);
        return constantOf(m_kernel, m_known.addressOf(variable));
    }

    void finish() {
        m_kernel.instructions.push_back({.kind = Instruction::Exit, .line = m_line});
        m_kernel.variables.assign(m_used.begin(), m_used.end());
    }

private:
    static constexpr std::string_view endOfFunction = "the end";

    /// Reads into the newest scope, and closes it.
    void readBlock(TokenReader tokens) {
        while (!tokens.atEnd()) {
            if (++m_known.statements > 4 * maxInstructions || m_kernel.instructions.size() > maxInstructions ||
                m_kernel.registers > maxRegisters || m_scopes.size() > maxNesting) {
                tokens.fail("the kernel is too long for the emulator. Unroll less");
            }
            readItem(tokens);
        }
        Scope scope = std::move(m_scopes.back());
        m_scopes.pop_back();
        const bool isFunction = m_scopes.size() == m_firstScope;
        if (isFunction) {
            scope.labels[endOfFunction] = static_cast<unsigned>(m_kernel.instructions.size());
        }
        for (const auto& [branch, label] : scope.jumps) {
            if (scope.labels.contains(label)) {
                m_kernel.instructions[branch].branchTarget = scope.labels[label];
            } else if (isFunction) {
                tokens.fail("a label is missing");
            } else {
                m_scopes.back().jumps.emplace_back(branch, label);
            }
        }
    }

    void readItem(TokenReader& tokens) {
        const std::string_view word = tokens.peek();
        if (tokens.takeIf("{")) {
            m_scopes.emplace_back();
            readBlock(tokens.takeUpTo("{", "}"));
        } else if (word == ".loc") {
            readLocation(tokens.takeLine());
        } else if (tokens.peek(1) == ":") {
            tokens.take();
            tokens.take();
            m_scopes.back().labels[word] = static_cast<unsigned>(m_kernel.instructions.size());
            for (bool more = tokens.takeIf(".branchtargets"); more; more = tokens.takeIf(",")) {
                m_scopes.back().jumpTables[word].push_back(tokens.take());
            }
        } else if (word == ".local" || word == ".param" || word == ".shared") {
            const auto [name, variable] =
                m_known.declare(tokens, word == ".shared" ? Variable::Shared : Variable::Local);
            m_scopes.back().names[name] = addressOf(variable);
        } else if (TokenReader statement = tokens.takeUpTo("", ";"); word == ".reg") {
            declareRegisters(statement);
        } else if (!statement.atEnd() && !word.starts_with('.')) {
            readInstruction(statement);
        }
    }

    /// Code from a header gets the line of the kernel file that it was inlined at.
    void readLocation(TokenReader tokens) {
        const auto takePlace = [&] { return std::array{tokens.number(), tokens.number(), tokens.number()}; };
        tokens.take();
        const std::array place = takePlace();
        std::array origin = place;
        while (place[0] != m_known.sourceFile && !tokens.atEnd()) {
            origin = tokens.take() == "inlined_at" ? takePlace() : origin;
        }
        const auto line = static_cast<unsigned>(origin[0] == m_known.sourceFile ? origin[1]
                                                : origin != place               ? m_lineOfPlace[origin]
                                                                                : 0);
        m_lineOfPlace[place] = m_line = line != 0 ? line : m_line;
    }

    void declareRegisters(TokenReader tokens) {
        while (!tokens.atEnd()) {
            if (const std::string_view word = tokens.take(); tokens.takeIf("<")) {
                m_scopes.back().numbered.insert(word);
                tokens.takeUpTo("<", ">");
            } else if (word != "," && !word.starts_with('.')) {
                m_scopes.back().names[word] = m_kernel.registers++;
            }
        }
    }

    Register registerNamed(std::string_view name) {
        for (std::size_t depth = m_scopes.size(); depth-- > m_firstScope;) {
            Scope& scope = m_scopes[depth];
            if (const auto found = scope.names.find(name); found != scope.names.end()) {
                return found->second;
            }
            if (scope.numbered.contains(name.substr(0, name.find_last_not_of("0123456789") + 1))) {
                return scope.names[name] = m_kernel.registers++;
            }
        }
        if (const auto variable = m_known.variables.find(name); variable != m_known.variables.end()) {
            return addressOf(variable->second);
        }
        if (const std::optional<Register> fixed = fixedRegisterNamed(name)) {
            return *fixed;
        }
        m_lacking = name.starts_with("%envreg") ? "(a cooperative launch, as for grid.sync)" : name;
        return name == "WARP_SZ" ? constantOf(m_kernel, warpLanes) : throw Unsupported();
    }

    Operand readOperand(TokenReader& tokens) {
        Operand operand{.parts = {}, .negated = tokens.takeIf("!")};
        const bool isList = tokens.takeIf("{") || tokens.takeIf("[") || tokens.takeIf("(");
        for (bool more = tokens.peek() != ")"; more; more = tokens.takeIf(isList ? "," : "|")) {
            const bool isNumber = tokens.peek() == "-" || literalOf(tokens.peek());
            operand.parts.push_back(isNumber ? constantOf(m_kernel, tokens.number()) : registerNamed(tokens.take()));
        }
        if (isList) {
            operand.offset =
                static_cast<std::int64_t>(tokens.takeIf("+") || tokens.peek() == "-" ? tokens.number() : 0);
            tokens.take();
        }
        return tokens.atEnd() || tokens.takeIf(",") ? operand : throw Unsupported();
    }

    void jump(Instruction branch, std::string_view label) {
        branch.kind = Instruction::Branch;
        m_scopes.back().jumps.emplace_back(m_kernel.instructions.size(), label);
        m_kernel.instructions.push_back(std::move(branch));
    }

    void readInstruction(TokenReader tokens) {
        Instruction common{.line = m_line};
        const std::size_t start = m_kernel.instructions.size();
        try {
            if (tokens.takeIf("@")) {
                const bool negated = tokens.takeIf("!");
                common.guard = registerNamed(tokens.take());
                common.guardValue = !negated;
            }
            common.name = tokens.take();
            m_lacking.clear();
            const std::string_view opcode = std::string_view(common.name).substr(0, common.name.find('.'));
            if (opcode == "bra" || opcode == "ret") {
                jump(common, opcode == "bra" ? tokens.take() : endOfFunction);
            } else if (opcode == "brx") {
                readJumpTable(common, tokens);
            } else if (opcode == "call") {
                readCall(common, tokens);
            } else {
                std::vector<Operand> operands;
                while (!tokens.atEnd()) {
                    operands.push_back(readOperand(tokens));
                }
                Statement statement(m_kernel, common, std::move(operands));
                decode(statement);
            }
        } catch (const Unsupported&) {
            m_kernel.instructions.resize(start);
            common.kind = Instruction::Unknown;
            common.name += m_lacking.empty() ? "" : " " + m_lacking;
            m_kernel.instructions.push_back(common);
        }
    }

    void readJumpTable(Instruction common, TokenReader tokens) {
        const std::vector<Register> index = readOperand(tokens).parts;
        const auto table = m_scopes.back().jumpTables.find(tokens.take());
        if (index.size() != 1 || table == m_scopes.back().jumpTables.end() || common.guard != Zero) {
            throw Unsupported();
        }
        for (unsigned entry = 0; const std::string_view label : table->second) {
            common.guard = m_kernel.registers++;
            common.guardValue = true;
            m_kernel.instructions.push_back({.compute = lanewise([](Inputs in) { return in.amount == in.of.mode; }),
                                             .targets = {common.guard},
                                             .sources = {Zero, index[0], Zero, Zero},
                                             .mode = entry++});
            jump(common, label);
        }
    }

    void readCall(Instruction common, TokenReader tokens) {
        std::vector<Register> arguments = tokens.peek() == "(" ? readOperand(tokens).parts : std::vector<Register>();
        const std::string_view name = tokens.take();
        if (tokens.takeIf(",")) {
            std::ranges::copy(readOperand(tokens).parts, std::back_inserter(arguments));
        }
        if (name == "vprintf" && arguments.size() == 3) { // It prints nothing, and returns zero.
            common.kind = Instruction::Store;
            common.type.bits = 32;
            common.address = arguments[0];
            m_kernel.instructions.push_back(common);
            return;
        }
        if (name == "__assertfail" || name == "__assert_fail") {
            common.kind = Instruction::Trap;
            m_kernel.instructions.push_back(common);
            return;
        }
        const auto callee = m_known.functions.find(name);
        const bool recurs = callee != m_known.functions.end() && std::ranges::count(m_calls, &callee->second) != 0;
        if (callee == m_known.functions.end() || recurs || common.guard != Zero ||
            callee->second.parameters.size() != arguments.size()) {
            m_lacking = recurs ? "(recursion)" : name.starts_with('%') ? "(through a pointer)" : name;
            throw Unsupported();
        }
        read(callee->second, arguments);
        m_line = common.line;
    }

    Kernel& m_kernel;
    Declarations& m_known;
    std::deque<Scope> m_scopes;
    std::size_t m_firstScope = 0; ///< Of the function that is being read.
    std::vector<const Function*> m_calls;
    std::set<unsigned> m_used;
    std::map<std::array<std::uint64_t, 3>, unsigned> m_lineOfPlace;
    unsigned m_line = 0;
    std::string m_lacking; ///< What an unsupported instruction names.
};

} // namespace

void readBody(Kernel& kernel, const Function& entry, Declarations& declarations) {
    BodyReader reader(kernel, declarations);
    std::vector<Register> arguments(kernel.parameters.size());
    std::ranges::transform(kernel.parameters, arguments.begin(), [&](unsigned each) { return reader.addressOf(each); });
    reader.read(entry, arguments);
    reader.finish();
}

} // namespace warptally::kernels::ptx
