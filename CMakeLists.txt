cmake_minimum_required(VERSION 3.22)
project(WarpTally VERSION 0.1.0 DESCRIPTION "Exact histograms, counted on the GPU" LANGUAGES C CXX)

set(WARPTALLY_CUDA AUTO CACHE STRING "Build the kernels for NVIDIA cards: AUTO, ON or OFF")
set(WARPTALLY_GUI AUTO CACHE STRING "Build the window: AUTO, ON or OFF")
set_property(CACHE WARPTALLY_CUDA WARPTALLY_GUI PROPERTY STRINGS AUTO ON OFF)
option(WARPTALLY_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(WARPTALLY_WERROR "Treat warnings as errors" OFF)
set(WARPTALLY_SANITIZE "" CACHE STRING "A value for -fsanitize, such as thread")

include(cmake/compiler.cmake)
include(cmake/cuda.cmake)

find_package(Threads REQUIRED)
find_package(fmt 8 REQUIRED)

add_subdirectory(kernels)
add_subdirectory(engine)
add_subdirectory(app)
if(WARPTALLY_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
