# Language level, warnings and output folders for every target.
# Inside another project, none of this reaches that project's targets or its cache.
if(PROJECT_IS_TOP_LEVEL)
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
    endif()
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
else()
    add_compile_options($<$<CONFIG:>:-O3>) # A project that names no build type still wants a fast library.
endif()
if(NOT DEFINED CMAKE_UNITY_BUILD)
    set(CMAKE_UNITY_BUILD ON)
endif()
if(NOT DEFINED CMAKE_UNITY_BUILD_BATCH_SIZE)
    set(CMAKE_UNITY_BUILD_BATCH_SIZE 56)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # With the base folder named, two checkouts share their cache entries. Depend mode spares a miss the preprocessor.
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_DEPEND=1 CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE})
    set(CMAKE_CUDA_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
endif()

# Edges are defined without fused multiply-add. `#pragma unroll` is meant for nvcc.
set(cxx_options -ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow -Wno-unknown-pragmas)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # GCC 12 reports overlaps inside std::string that cannot happen (its bug 105329).
    list(APPEND cxx_options -Wno-restrict)
endif()
if(WARPTALLY_WERROR)
    list(APPEND cxx_options -Werror)
endif()
if(WARPTALLY_SANITIZE)
    list(APPEND cxx_options -fsanitize=${WARPTALLY_SANITIZE} -g1)
    if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
        list(APPEND cxx_options -Wno-maybe-uninitialized) # Sanitizers make it fire inside std::stop_source.
    endif()
    add_link_options(-fsanitize=${WARPTALLY_SANITIZE})
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${cxx_options}>")
