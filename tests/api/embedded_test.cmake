# Configures a project that takes WarpTally through FetchContent, and so makes the checks in that project's own file.
# Building it would compile the whole engine again.
cmake_minimum_required(VERSION 3.22)
include(${CMAKE_CURRENT_LIST_DIR}/consumer.cmake)

if(NVCC)
    set(cuda -DWARPTALLY_NVCC=${NVCC})
else()
    set(cuda -DWARPTALLY_CUDA=OFF)
endif()
run(${CMAKE_COMMAND} -S ${CMAKE_CURRENT_LIST_DIR}/parent -B ${work}
    -DCMAKE_CXX_COMPILER=${CXX} -DCMAKE_DISABLE_FIND_PACKAGE_Qt6=ON -DCMAKE_DISABLE_FIND_PACKAGE_CLI11=ON ${cuda})
run(${CMAKE_COMMAND} --install ${work} --prefix ${work}/prefix)
foreach(trace prefix compile_commands.json CPackConfig.cmake CTestTestfile.cmake)
    if(EXISTS ${work}/${trace})
        message(FATAL_ERROR "WarpTally left ${trace} in its parent's build folder.")
    endif()
endforeach()
file(REMOVE_RECURSE ${work})
