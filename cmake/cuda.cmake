# Sets WARPTALLY_HAS_CUDA, and enables the language where a toolkit is wanted and found.
set(WARPTALLY_HAS_CUDA OFF)
if(NOT WARPTALLY_CUDA)
    return()
endif()

# Only a success is remembered, so that configuring again finds a toolkit that was installed since.
if(NOT (EXISTS "${WARPTALLY_NVCC}" AND WARPTALLY_NVCC STREQUAL WARPTALLY_PROBED_NVCC))
    include(${CMAKE_CURRENT_LIST_DIR}/find_nvcc.cmake)
    warptally_nvcc_candidates(candidates)
    if(CMAKE_CUDA_COMPILER_LOADED) # A parent project has chosen.
        set(candidates ${CMAKE_CUDA_COMPILER})
    endif()
    warptally_choose_nvcc("${candidates}")
    if(FOUND_NVCC)
        message(STATUS "Using ${FOUND_NVCC}${PASSED_OVER}")
    elseif(WARPTALLY_CUDA STREQUAL AUTO)
        message(STATUS "No CUDA Toolkit that works here: GPU methods will run only in the emulator${PASSED_OVER}")
        return()
    else()
        message(FATAL_ERROR "WARPTALLY_CUDA is ON, but no CUDA Toolkit that works here was found.${PASSED_OVER}")
    endif()
    set(WARPTALLY_NVCC ${FOUND_NVCC} CACHE FILEPATH "The CUDA compiler" FORCE)
    set(WARPTALLY_PROBED_NVCC ${FOUND_NVCC} CACHE INTERNAL "")
    if(FOUND_HOST)
        set(CMAKE_CUDA_HOST_COMPILER ${FOUND_HOST} CACHE FILEPATH "The compiler that nvcc uses for the host's code")
    endif()
endif()

execute_process(COMMAND ${WARPTALLY_NVCC} --list-gpu-code OUTPUT_VARIABLE known)
set(architectures ${WARPTALLY_CUDA_ARCHITECTURES})
if(architectures STREQUAL ALL)
    # Machine code runs on every later card of its generation. The newest also gives PTX, for cards to come.
    # So does the oldest, for a Jetson, to which that promise does not extend.
    string(REGEX MATCHALL "[0-9]+" architectures "${known}")
    list(FILTER architectures INCLUDE REGEX "^(75|[89]0|[1-9][0-9]0)$")
    list(REMOVE_DUPLICATES architectures)
    list(SORT architectures COMPARE NATURAL)
    list(POP_BACK architectures newest)
    list(TRANSFORM architectures APPEND -real)
    list(APPEND architectures ${newest} 75-virtual)
elseif(NOT architectures AND PROJECT_IS_TOP_LEVEL AND CMAKE_CUDA_ARCHITECTURES)
    set(architectures ${CMAKE_CUDA_ARCHITECTURES}) # A parent's may be just CMake's default, too old for the kernels.
elseif(NOT architectures AND DEFINED ENV{CUDAARCHS})
    set(architectures $ENV{CUDAARCHS})
elseif(NOT architectures)
    # Machine code for the card present (an H100 where there is none), and PTX that any card from Turing on can compile.
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                    OUTPUT_VARIABLE cards ERROR_QUIET)
    set(architecture 90)
    if(cards MATCHES "^([0-9]+)\\.([0-9])")
        set(present ${CMAKE_MATCH_1}${CMAKE_MATCH_2})
        if(present GREATER_EQUAL 70 AND known MATCHES "sm_${present}\n")
            set(architecture ${present})
        endif()
    endif()
    set(architectures ${architecture}-real 75-virtual)
endif()
if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_CUDA_ARCHITECTURES ${architectures} CACHE STRING "GPU architectures to build for")
endif()

set(CMAKE_CUDA_COMPILER ${WARPTALLY_NVCC})
set(CMAKE_CUDA_RUNTIME_LIBRARY Static) # One binary starts with or without a driver.
enable_language(CUDA)
set(CMAKE_CUDA_ARCHITECTURES ${architectures}) # Only now, so that a parent that enables CUDA later gets its default.
if(NOT CMAKE_CUDA20_STANDARD_COMPILE_OPTION) # CMake learnt nvcc's flag for C++20 in 3.25.2.
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
    set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
    list(APPEND CMAKE_CUDA_COMPILE_FEATURES cuda_std_20)
endif()
set(CMAKE_CUDA_STANDARD 20)
set(WARPTALLY_HAS_CUDA ON)
