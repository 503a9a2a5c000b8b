# A project of its own, which uses an installed WarpTally.
cmake_minimum_required(VERSION 3.22)
project(WarpTallyExamples LANGUAGES CXX)

find_package(WarpTally 0.1 REQUIRED)
add_executable(count_file count_file.cpp)
target_link_libraries(count_file PRIVATE WarpTally::warptally)

find_package(CUDAToolkit QUIET)
if(CUDAToolkit_FOUND)
    add_executable(count_on_device count_on_device.cpp)
    target_link_libraries(count_on_device PRIVATE WarpTally::warptally CUDA::cudart_static)
endif()
