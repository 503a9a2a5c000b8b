// A compiler lays blocks out in any order. Lanes rejoin where they should if each instruction comes after all that lead
// to it, and each loop's instructions stand together.
#include "kernels/ptx/declarations.h"

#include <algorithm>

namespace warptally::kernels::ptx {
namespace {

constexpr unsigned maxLoopDepth = 31;
constexpr unsigned unreached = ~0U;

std::vector<unsigned> successorsOf(const Kernel& kernel, unsigned index) {
    const Instruction& instruction = kernel.instructions[index];
    const bool leaves = instruction.kind == Instruction::Branch || instruction.kind == Instruction::Exit;
    std::vector<unsigned> next;
    if (instruction.kind == Instruction::Branch) {
        next.push_back(instruction.branchTarget);
    }
    if (!leaves || instruction.guard != Zero) {
        next.push_back(index + 1);
    }
    return next;
}

std::vector<unsigned> reversePostorder(const Kernel& kernel) {
    std::vector<unsigned> order;
    std::vector<bool> seen(kernel.instructions.size());
    seen[0] = true;
    for (std::vector<unsigned> path{0}; !path.empty();) {
        const std::vector<unsigned> next = successorsOf(kernel, path.back());
        if (const auto fresh = std::ranges::find_if(next, [&](unsigned each) { return !seen[each]; });
            fresh != next.end()) {
            seen[*fresh] = true;
            path.push_back(*fresh);
        } else {
            order.push_back(path.back());
            path.pop_back();
        }
    }
    std::ranges::reverse(order);
    return order;
}

/// For each place in `order`, the places of the heads of the loops around it, from the outermost.
std::vector<std::vector<unsigned>> enclosingLoops(const Kernel& kernel, const std::vector<unsigned>& order) {
    std::vector<unsigned> placeOf(kernel.instructions.size(), unreached);
    for (unsigned place = 0; place < order.size(); ++place) {
        placeOf[order[place]] = place;
    }
    std::vector<std::vector<unsigned>> before(order.size());
    for (unsigned place = 0; place < order.size(); ++place) {
        for (const unsigned next : successorsOf(kernel, order[place])) {
            before[placeOf[next]].push_back(place);
        }
    }
    std::vector<std::vector<unsigned>> loops(order.size());
    for (unsigned head = 0; head < order.size(); ++head) {
        for (std::vector<unsigned> open = before[head]; !open.empty();) {
            const unsigned place = open.back();
            open.pop_back();
            std::vector<unsigned>& heads = loops[place];
            if (place >= head && heads.size() < maxLoopDepth && (heads.empty() || heads.back() != head)) {
                heads.push_back(head);
                open.insert(open.end(), before[place].begin(), before[place].end());
            }
        }
    }
    return loops;
}

void assignOrder(Kernel& kernel) {
    const std::vector<unsigned> order = reversePostorder(kernel);
    std::vector<std::vector<unsigned>> keys = enclosingLoops(kernel, order);
    for (unsigned place = 0; place < keys.size(); ++place) {
        keys[place].push_back(place);
    }
    std::ranges::sort(keys);
    for (unsigned rank = 0; rank < keys.size(); ++rank) {
        const std::vector<unsigned>& key = keys[rank];
        const unsigned own = rank * (maxLoopDepth + 1);
        Instruction& instruction = kernel.instructions[order[key.back()]];
        instruction.order = instruction.orderOfNextTurn = own;
        // Where loops end together, the inner one comes round first.
        for (unsigned depth = 0; depth + 1 < key.size(); ++depth) {
            kernel.instructions[order[key[depth]]].orderOfNextTurn = own + maxLoopDepth - depth;
        }
    }
}

/// An atomic whose result is used may be a lock or a ticket. A load that only gives atomicCAS its first guess is no
/// race.
void markResults(Kernel& kernel) {
    std::vector<bool> isRead(kernel.registers);
    std::vector<bool> isGuess(kernel.registers);
    for (const Instruction& instruction : kernel.instructions) {
        for (const Register source : instruction.sources) {
            isRead[source] = true;
        }
        if (instruction.kind == Instruction::Atomic && instruction.atomic == AtomicKind::CompareAndSwap) {
            isGuess[instruction.sources[0]] = true;
        }
    }
    constexpr int mostCopies = 4;
    for (int pass = 0; pass < mostCopies; ++pass) {
        for (const Instruction& instruction : kernel.instructions) {
            if (isGuess[instruction.targets[0]] && instruction.name.starts_with("mov")) {
                isGuess[instruction.sources[0]] = true;
            }
        }
    }
    for (Instruction& instruction : kernel.instructions) {
        instruction.publishes =
            instruction.kind == Instruction::Atomic || (instruction.kind == Instruction::Store && instruction.polls);
        instruction.indivisible |= instruction.kind == Instruction::Load && isGuess[instruction.targets[0]];
        instruction.polls = instruction.kind == Instruction::Atomic
                                ? isRead[instruction.targets[0]]
                                : instruction.kind == Instruction::Load && instruction.polls;
    }
}

} // namespace

void analyzeFlow(Kernel& kernel) {
    assignOrder(kernel);
    markResults(kernel);
}

} // namespace warptally::kernels::ptx
