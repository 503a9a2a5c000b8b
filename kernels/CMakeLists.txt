find_package(Boost 1.71 CONFIG REQUIRED COMPONENTS context)
find_path(RANDOM123_INCLUDE_DIR Random123/threefry.h REQUIRED)

# Each of these is compiled twice: by nvcc for the card, and by the host compiler for the emulator.
file(GLOB methods CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} methods/*.cu)
set(kernel_sources
    ${methods}
    passes/generate.cu
    passes/matches.cu
    passes/read_ceiling.cu
    passes/summary.cu
    passes/tallest.cu
    runtime/kernel_set.cu
    runtime/kernel_accumulator.cu
    runtime/partial_merge.cu)

# Sets `result` to generated files that include the sources: one for each source or, in a unity build, `batches` in
# all. Most of a kernel's compile time goes to headers, and CMake's own unity builds leave CUDA out before 3.31.
function(wrap_kernels result folder extension batches)
    set(names)
    set(index 0)
    foreach(source ${ARGN})
        set(name ${source})
        if(CMAKE_UNITY_BUILD)
            math(EXPR name "${index} % ${batches}")
            math(EXPR index "${index} + 1")
            set(name unity_${name})
        endif()
        list(APPEND names ${name})
        string(APPEND text_${name} "#include \"kernels/${source}\"\n")
    endforeach()
    list(REMOVE_DUPLICATES names)
    foreach(name ${names})
        file(CONFIGURE OUTPUT ${folder}/${name}.${extension} CONTENT "${text_${name}}")
    endforeach()
    list(TRANSFORM names REPLACE "(.+)" "${CMAKE_CURRENT_BINARY_DIR}/${folder}/\\1.${extension}")
    set(${result} ${names} PARENT_SCOPE)
endfunction()

file(GLOB interpreter CONFIGURE_DEPENDS ptx/*.cpp)
add_library(warptally_kernels STATIC
    ${interpreter}
    emulator/emulated_device.cpp
    emulator/machine.cpp
    runtime/cards.cpp
    runtime/kernel_load.cpp
    runtime/lookup_plan.cpp
    runtime/occupancy.cpp)
target_include_directories(warptally_kernels PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(warptally_kernels SYSTEM PUBLIC ${RANDOM123_INCLUDE_DIR})
target_link_libraries(warptally_kernels PRIVATE Boost::context fmt::fmt)
set_source_files_properties(ptx/floats.cpp PROPERTIES COMPILE_OPTIONS -frounding-math)

# A source has one language, so the emulator's build goes through C++ files that include them.
wrap_kernels(wrappers emulated cpp 1 ${kernel_sources})
target_sources(warptally_kernels PRIVATE ${wrappers})
set_source_files_properties(${wrappers} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(NOT WARPTALLY_SANITIZE)
    set_source_files_properties(${wrappers} PROPERTIES COMPILE_OPTIONS -O1) # Its time goes to switching fibers.
endif()

if(WARPTALLY_HAS_CUDA)
    # With warnings as errors, a kernel of ours that spills registers fails the build. CUB's may.
    list(REMOVE_ITEM kernel_sources methods/cub.cu)
    wrap_kernels(wrappers native cu 2 ${kernel_sources} runtime/card.cu runtime/loaded_ptx.cu)
    set_source_files_properties(${wrappers} PROPERTIES COMPILE_OPTIONS -Xptxas=-warn-spills)
    add_library(warptally_cuda OBJECT ${wrappers} methods/cub.cu)
    set_target_properties(warptally_cuda PROPERTIES UNITY_BUILD OFF)
    target_include_directories(warptally_cuda PRIVATE ${PROJECT_SOURCE_DIR})
    target_include_directories(warptally_cuda SYSTEM PRIVATE ${RANDOM123_INCLUDE_DIR})
    target_compile_options(warptally_cuda PRIVATE
        -Xcompiler=-Wall,-Wextra,-Wno-unknown-pragmas
        $<$<BOOL:${WARPTALLY_WERROR}>:-Werror=all-warnings>)
    target_sources(warptally_kernels PRIVATE $<TARGET_OBJECTS:warptally_cuda>)
    target_compile_definitions(warptally_kernels PRIVATE WARPTALLY_HAS_CUDA)

    find_library(CUDART_STATIC cudart_static HINTS ${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES} REQUIRED)
    target_link_libraries(warptally_kernels PRIVATE ${CUDART_STATIC} Threads::Threads ${CMAKE_DL_LIBS} rt)
endif()
