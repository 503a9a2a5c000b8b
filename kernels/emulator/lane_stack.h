// The stack on which one emulated thread runs.
#pragma once

#include "kernels/runtime/device_properties.h"

#include <boost/context/stack_context.hpp>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

#include <cstddef>
#include <memory>

namespace warptally::kernels::emulator {

/// Lends a fiber its part of one allocation for each host thread, whose pages cost nothing until they are touched.
class LaneStack {
public:
    LaneStack() = default;
    explicit LaneStack(unsigned thread) {
        thread_local const auto all = std::make_unique_for_overwrite<std::byte[]>(bytes * maxBlockThreads);
        m_bottom = all.get() + bytes * thread;
    }

    boost::context::stack_context allocate() const {
#ifdef __SANITIZE_ADDRESS__
        ASAN_UNPOISON_MEMORY_REGION(m_bottom, bytes); // The outermost frames of the last fiber never returned.
#endif
        boost::context::stack_context stack;
        stack.size = bytes;
        stack.sp = m_bottom + bytes;
        return stack;
    }
    void deallocate(boost::context::stack_context& /*stack*/) const {}

    /// Calls `enter`, which switches to this stack and comes back. AddressSanitizer is told: an exception makes it wipe
    /// its marks from the running stack, and it would take those left on an unknown one for overflows.
    template <class Enter>
    void visit(Enter enter) const {
        const Bounds host = declareRunning({m_bottom, bytes});
        enter();
        declareRunning(host);
    }

private:
    static constexpr std::size_t bytes = 64 * 1024 + 320; // Not a power of two, or all stacks would share cache sets.

    struct Bounds {
        const void* bottom;
        std::size_t size;
    };

    /// Returns the one that was declared before.
    static Bounds declareRunning(Bounds stack) {
#ifdef __SANITIZE_ADDRESS__
        void* fakeStack = nullptr;
        __sanitizer_start_switch_fiber(&fakeStack, stack.bottom, stack.size);
        __sanitizer_finish_switch_fiber(fakeStack, &stack.bottom, &stack.size);
#endif
        return stack;
    }

    std::byte* m_bottom = nullptr;
};

} // namespace warptally::kernels::emulator
