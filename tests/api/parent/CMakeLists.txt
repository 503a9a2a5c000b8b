# A project that embeds WarpTally, and holds it to being a good guest.
cmake_minimum_required(VERSION 3.22)
project(Parent LANGUAGES CXX)

function(describe_settings result)
    foreach(name BUILD_TYPE CXX_FLAGS CXX_STANDARD CXX_COMPILER_LAUNCHER EXPORT_COMPILE_COMMANDS INSTALL_PREFIX
                 POSITION_INDEPENDENT_CODE RUNTIME_OUTPUT_DIRECTORY UNITY_BUILD CUDA_RUNTIME_LIBRARY)
        string(APPEND settings "${name}=${CMAKE_${name}} ")
    endforeach()
    get_directory_property(options COMPILE_OPTIONS)
    set(${result} "${settings}${options}" PARENT_SCOPE)
endfunction()

describe_settings(before)
include(FetchContent)
FetchContent_Declare(WarpTally SOURCE_DIR ${CMAKE_CURRENT_SOURCE_DIR}/../../..)
FetchContent_MakeAvailable(WarpTally)
describe_settings(after)

if(NOT before STREQUAL after)
    message(FATAL_ERROR "WarpTally changed its parent's settings from\n${before}\nto\n${after}")
endif()
if(CMAKE_CUDA_ARCHITECTURES MATCHES virtual)
    message(FATAL_ERROR "WarpTally chose its parent's GPU architectures: ${CMAKE_CUDA_ARCHITECTURES}")
endif()
foreach(unwanted warptally warptally-cli warptally-tests runner_stress)
    if(TARGET ${unwanted})
        message(FATAL_ERROR "WarpTally added ${unwanted} to its parent's build.")
    endif()
endforeach()

add_executable(count_file ${warptally_SOURCE_DIR}/examples/count_file.cpp)
target_link_libraries(count_file PRIVATE WarpTally::warptally)
