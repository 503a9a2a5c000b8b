#include "kernels/ptx/memory.h"

#include "kernels/ptx/lanewise.h"
#include "kernels/runtime/encoding.h"

#include <algorithm>
#include <cstring>

namespace warptally::kernels::ptx {
namespace {

constexpr std::uint64_t maxBytes = 256 << 20; // Of the kernel's own global arrays, and of a block's local ones.

/// Appends a variable at `end`, and returns its start. It is aligned to the largest power of two, up to 16, that
/// divides its size, so that variables take as much room as on a card.
std::uint64_t placed(std::uint64_t& end, std::uint64_t bytes) {
    const std::uint64_t alignment = std::uint64_t{1} << std::countr_zero(bytes | 16);
    const std::uint64_t start = (end + alignment - 1) / alignment * alignment;
    end = start + bytes;
    return start;
}

std::uint64_t loaded(const std::byte* data, unsigned bytes) {
    return withWord(std::min(bytes, 8U), [&]<class Word>(Word word) -> std::uint64_t {
        std::memcpy(&word, data, sizeof word);
        return word;
    });
}

/// Returns whether it changes memory.
bool perform(const Instruction& instruction, std::byte* data, Row* registers, unsigned lane) {
    const Type type = instruction.type;
    const unsigned bytes = type.bits / 8U;
    const auto source = [&](unsigned index) { return type.extended(registers[instruction.sources.at(index)][lane]); };
    bool changes = false;
    for (unsigned element = 0; element < instruction.elements; ++element, data += bytes) {
        const std::uint64_t old = type.extended(loaded(data, bytes));
        if (instruction.kind != Instruction::Load) {
            const std::uint64_t value = instruction.kind == Instruction::Store
                                            ? source(element)
                                            : combined(instruction.atomic, type, old, source(0), source(1));
            changes |= type.extended(value) != old;
            withWord(bytes, [&]<class Word>(Word) { std::memcpy(data, &value, sizeof(Word)); });
        }
        registers[instruction.targets.at(element)][lane] = old;
    }
    return changes;
}

} // namespace

std::uint64_t staticSharedBytes(const Module& module, const Kernel& kernel) {
    std::uint64_t end = 0;
    for (const unsigned index : kernel.variables) {
        if (const Variable& variable = module.variables[index]; variable.space == Variable::Shared) {
            placed(end, variable.bytes);
        }
    }
    return end;
}

void Memory::Storage::renew(std::size_t size) {
    bytes.assign(size, std::byte{0xa5});
    written.assign(size, 0);
}

Memory::Memory(const Module& module, const Job& job, std::span<const std::byte> input, Diagnosis& diagnosis)
    : m_module(module), m_diagnosis(diagnosis), m_arrays(module.variables.size()) {
    m_globals[InputArray].bytes.assign(input.begin(), input.end());
    m_globals[ResultArray].bytes.resize(job.bins * sizeof(std::uint32_t));
    m_globals[ScratchArray].renew(job.scratchBytes);
    std::uint64_t total = 0;
    for (unsigned index = 0; index < m_arrays.size(); ++index) {
        const Variable& variable = module.variables[index];
        Array& array = m_arrays[index] = {{variable.name, variable.bytes, 0, variable.rowLength}, variable.space};
        if (variable.space != Variable::Shared && variable.space != Variable::Local) {
            if ((total += variable.bytes) > maxBytes) {
                throw Fault({Problem::Unsupported, 0, "The file's global arrays are too large for the emulator."});
            }
            array.storage = &m_globals.try_emplace(index, Storage{variable.initial, {}}).first->second;
            array.naming.bytes = index < FixedVariables ? array.storage->bytes.size() : variable.bytes;
            array.storage->bytes.resize(array.naming.bytes);
        }
    }
}

void Memory::startLaunch(const Launch& launch, const Kernel& kernel) {
    m_kernel = &kernel;
    m_races.emplace(kernel);
    for (std::size_t which = launch.arguments.size(); which-- > 0;) {
        const Argument& argument = launch.arguments[which];
        const std::uint64_t bits = argument.array ? windowMiddle(*argument.array, windowShift) : argument.bits;
        std::vector<std::byte>& parameter = m_globals[kernel.parameters.at(which)].bytes;
        std::copy_n(reinterpret_cast<const std::byte*>(&bits), std::min(parameter.size(), sizeof bits),
                    parameter.begin());
        if (argument.array) {
            ArrayNaming& naming = m_arrays[*argument.array].naming;
            naming.name = argument.name.empty() ? m_module.variables[*argument.array].name : argument.name;
            naming.elementBytes = argument.elementBytes;
        }
    }
    std::uint64_t sharedEnd = 0;
    std::uint64_t dynamicStart = staticSharedBytes(m_module, kernel);
    m_localBytes = 0;
    for (Array& array : m_arrays) {
        array.storage = array.space == Variable::Shared || array.space == Variable::Local ? nullptr : array.storage;
    }
    for (const unsigned index : kernel.variables) {
        Array& array = m_arrays[index];
        const Variable& variable = m_module.variables[index];
        if (array.space == Variable::Shared) {
            array.storage = &m_shared;
            array.start = variable.dynamic ? placed(dynamicStart, 0) : placed(sharedEnd, variable.bytes);
            array.naming.bytes = variable.dynamic ? launch.sharedBytes : variable.bytes;
            array.naming.dynamic = variable.dynamic;
        } else if (array.space == Variable::Local) {
            array.storage = &m_local;
            array.start = placed(m_localBytes, variable.bytes);
        }
    }
    if (m_localBytes * launch.block.size() > maxBytes) {
        throw Fault({Problem::Unsupported, 0, "The kernel's local arrays are too large for the emulator."});
    }
    m_shared.renew(dynamicStart + launch.sharedBytes);
    m_local.renew(m_localBytes * launch.block.size());
}

std::uint64_t Memory::startBlock(std::uint64_t block) {
    m_shared.renew(m_shared.bytes.size());
    m_local.renew(m_local.bytes.size());
    m_races->startBlock(block);
    return m_shared.bytes.size() + m_local.bytes.size();
}

std::pair<unsigned, std::uint64_t> Memory::locate(const Instruction& instruction, std::uint64_t address,
                                                  unsigned thread) {
    const bool isShared = instruction.inShared || address >> windowShift == sharedBase >> windowShift;
    const unsigned shift = isShared ? sharedWindowShift : windowShift;
    address &= isShared ? 0xffffffff : ~std::uint64_t{0};
    const std::uint64_t window = (address >> shift) - 1;
    const std::uint64_t index = !isShared                                  ? window
                                : window < m_module.sharedVariables.size() ? m_module.sharedVariables[window]
                                                                           : ~0U;
    if (index >= m_arrays.size() || m_arrays[index].storage == nullptr ||
        isShared != (m_arrays[index].space == Variable::Shared)) {
        m_diagnosis.wildAddress(instruction, thread, isShared);
    }
    const Array& array = m_arrays[index];
    const std::uint64_t offset = address - windowMiddle(window, shift);
    const unsigned bytes = instruction.accessBytes();
    if (instruction.kind != Instruction::Load &&
        (array.space == Variable::Input || array.space == Variable::Constant)) {
        m_diagnosis.readOnly({instruction, thread, array.naming, offset});
    }
    if (offset >= array.naming.bytes || offset + bytes > array.naming.bytes) {
        m_diagnosis.outOfBounds({instruction, thread, array.naming, offset}, index == InputArray);
    }
    if ((offset & (bytes - 1)) != 0) {
        m_diagnosis.misaligned({instruction, thread, array.naming, offset});
    }
    return {index, offset};
}

void Memory::check(unsigned instruction, unsigned index, std::uint64_t offset, std::uint64_t place, unsigned thread,
                   bool changes) {
    const Array& array = m_arrays[index];
    const Touch touch{m_kernel->instructions[instruction], thread, array.naming, offset};
    const Instruction& own = touch.instruction;
    const unsigned bytes = own.accessBytes();
    if (!array.storage->written.empty()) {
        const std::span written = std::span(array.storage->written).subspan(place, bytes);
        if (std::ranges::find(written, 0) != written.end()) {
            if (own.kind == Instruction::Load ||
                (own.kind == Instruction::Atomic && own.atomic != AtomicKind::Exchange)) {
                m_diagnosis.uninitialised(touch, array.space);
            }
            std::ranges::fill(written, 1); // Also after a read, whose consequences need no report.
        }
    }
    if (array.space == Variable::Shared || array.space == Variable::Global) {
        const bool isShared = array.space == Variable::Shared;
        const std::uint64_t address = (isShared ? RaceDetector::inShared : std::uint64_t{index} << windowShift) + place;
        if (const std::optional<Access> earlier = m_races->touch(address, bytes, instruction, thread, !changes)) {
            m_diagnosis.race(touch, m_kernel->instructions[earlier->instruction], earlier->block, earlier->thread,
                             m_races->hasAcquired(thread));
        }
        if (own.publishes) {
            m_races->publish(thread);
        }
        if (own.polls) {
            m_races->acquire(thread);
        }
    }
}

bool Memory::access(unsigned instruction, unsigned warp, std::uint32_t lanes, Row* registers, emulator::Step& step) {
    const Instruction& own = m_kernel->instructions[instruction];
    step.bytes = own.accessBytes();
    step.lanes = 0;
    step.space = emulator::Space::None;
    bool changed = false;
    emulator::forEachLane(lanes, [&](unsigned lane) {
        const unsigned thread = warp * warpLanes + lane;
        const auto [index, offset] =
            locate(own, registers[own.address][lane] + static_cast<std::uint64_t>(own.offset), thread);
        const Array& array = m_arrays[index];
        const std::uint64_t place = array.start + offset + (array.space == Variable::Local ? thread * m_localBytes : 0);
        std::byte* const data = &array.storage->bytes[place];
        step.before[lane] = loaded(data, step.bytes);
        const bool changes = perform(own, data, registers, lane);
        step.after[lane] = loaded(data, step.bytes);
        changed |= changes && array.space != Variable::Local;
        if (array.space != Variable::Input && array.space != Variable::Constant) {
            check(instruction, index, offset, place, thread, changes);
        }
        // Through a generic pointer, lanes may be in different spaces. The step is that of the first.
        const auto space = array.space == Variable::Shared ? emulator::Space::Shared : emulator::Space::Global;
        if (array.space != Variable::Local && array.space != Variable::Constant &&
            (step.lanes == 0 || space == step.space)) {
            step.space = space;
            step.lanes |= 1U << lane;
            step.addresses[lane] = place + (space == emulator::Space::Shared ? 0 : std::uint64_t{index} << windowShift);
        }
    });
    return changed;
}

std::vector<std::uint32_t> Memory::wordsOf(FixedVariable array, std::size_t most) const {
    const std::vector<std::byte>& bytes = m_globals.at(array).bytes;
    std::vector<std::uint32_t> words(std::min(most, bytes.size() / sizeof(std::uint32_t)));
    std::copy_n(bytes.begin(), words.size() * sizeof(std::uint32_t), reinterpret_cast<std::byte*>(words.data()));
    return words;
}

} // namespace warptally::kernels::ptx
