find_package(Boost 1.71 CONFIG REQUIRED COMPONENTS context)
find_path(RANDOM123_INCLUDE_DIR Random123/threefry.h REQUIRED)

# Each of these is compiled twice: by nvcc for the card, and by the host compiler for the emulator.
file(GLOB methods CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} methods/*.cu)
set(kernel_sources
    ${methods}
    passes/generate.cu
    passes/read_ceiling.cu
    passes/summary.cu
    passes/tallest.cu
    runtime/kernel_set.cu
    runtime/kernel_tally.cu
    runtime/partial_merge.cu)

add_library(warptally_kernels STATIC
    emulator/emulated_device.cpp
    emulator/machine.cpp
    runtime/cards.cpp
    runtime/lookup_plan.cpp
    runtime/occupancy.cpp)
target_include_directories(warptally_kernels PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(warptally_kernels SYSTEM PUBLIC ${RANDOM123_INCLUDE_DIR})
target_link_libraries(warptally_kernels PRIVATE Boost::context)

# A source has one language, so the emulator's build goes through a C++ file that includes it.
foreach(source ${kernel_sources})
    set(wrapper ${CMAKE_CURRENT_BINARY_DIR}/emulated/${source}.cpp)
    file(CONFIGURE OUTPUT ${wrapper} CONTENT "#include \"kernels/${source}\" // NOLINT(bugprone-suspicious-include)\n")
    target_sources(warptally_kernels PRIVATE ${wrapper})
    set_source_files_properties(${wrapper} PROPERTIES COMPILE_OPTIONS -O1) # Its time goes to switching fibers.
endforeach()

if(WARPTALLY_HAS_CUDA)
    add_library(warptally_cuda OBJECT ${kernel_sources} runtime/card.cu)
    set_target_properties(warptally_cuda PROPERTIES UNITY_BUILD OFF) # Every method has a `prepare` of its own.
    target_include_directories(warptally_cuda PRIVATE ${PROJECT_SOURCE_DIR})
    target_include_directories(warptally_cuda SYSTEM PRIVATE ${RANDOM123_INCLUDE_DIR})
    target_compile_options(warptally_cuda PRIVATE
        -lineinfo -Xcompiler=-Wall,-Wextra,-Wno-unknown-pragmas
        $<$<BOOL:${WARPTALLY_WERROR}>:-Werror=all-warnings>)
    # With warnings as errors, a kernel of ours that spills registers fails the build.
    list(REMOVE_ITEM kernel_sources methods/cub.cu)
    set_source_files_properties(${kernel_sources} PROPERTIES COMPILE_OPTIONS -Xptxas=-warn-spills)
    target_sources(warptally_kernels PRIVATE $<TARGET_OBJECTS:warptally_cuda>)
    target_compile_definitions(warptally_kernels PRIVATE WARPTALLY_HAS_CUDA)

    find_library(CUDART_STATIC cudart_static HINTS ${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES} REQUIRED)
    target_link_libraries(warptally_kernels PRIVATE ${CUDART_STATIC} Threads::Threads ${CMAKE_DL_LIBS} rt)
endif()
