# Installs, moves the prefix, and uses what is there: the programs, and the library through the documented examples.
cmake_minimum_required(VERSION 3.22)
include(${CMAKE_CURRENT_LIST_DIR}/consumer.cmake)

# Naming the components keeps the manifest of a real installation as it is.
foreach(component library programs)
    run(${CMAKE_COMMAND} --install ${BUILD} --config ${CONFIG} --component ${component} --prefix ${work}/first)
endforeach()
set(prefix "${work}/moved prefix")
file(RENAME ${work}/first ${prefix})

file(GLOB_RECURSE headers RELATIVE ${prefix} ${prefix}/*.h ${prefix}/*.cuh)
if(NOT headers STREQUAL include/warptally/warptally.h)
    message(FATAL_ERROR "Other headers than the public one were installed: ${headers}")
endif()
file(GLOB_RECURSE library ${prefix}/libwarptally.so)
run(${NM} --dynamic --defined-only --demangle ${library})
string(REGEX REPLACE "[0-9a-f]+ . ([a-z ]+ for )?warptally::api::[^\n]*\n" "" others "${output}")
if(others)
    message(FATAL_ERROR "The library exports more than its interface:\n${others}")
endif()

file(READ ${SOURCE}/docs/library.md documentation)
foreach(example count_file count_on_device)
    file(READ ${SOURCE}/examples/${example}.cpp text)
    require_contains("${documentation}" "${text}" docs/library.md)
endforeach()

if(NVCC)
    get_filename_component(toolkit ${NVCC}/../.. ABSOLUTE)
    set(cuda -DCUDAToolkit_ROOT=${toolkit})
else()
    set(cuda -DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON)
endif()
run(${CMAKE_COMMAND} -S ${prefix}/share/doc/warptally/examples -B ${work}/build -DCMAKE_PREFIX_PATH=${prefix}
    -DCMAKE_CXX_COMPILER=${CXX} "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror" -DCMAKE_CXX_STANDARD=17 ${cuda})
run(${CMAKE_COMMAND} --build ${work}/build)

file(WRITE ${work}/picture.pgm "P2 3 2 255\n0 63 64 200 201 255\n")
run(${work}/build/count_file ${work}/picture.pgm)
require_contains("${output}" "0: 2 2, and 1 above\ngray: 2 1 0 3, and 0 above\n" "${output}")

# Both the library and the program must find a decoder in the moved prefix.
write_fits(${work}/picture.fits)
run(${work}/build/count_file ${work}/picture.fits)
require_contains("${output}" "1 2 0 0, and 0 above" "${output}")
run(${prefix}/bin/warptally-cli count ${work}/picture.fits)

run(${prefix}/bin/warptally-cli count ${work}/picture.pgm --bins 4 --range 0:256 --format json)
require_contains("${output}" [=["counts":[2,1,0,3]]=] "${output}")
run(gzip -dc ${prefix}/share/man/man1/warptally-cli.1.gz)
require_contains("${output}" ".TP\n\\fB\\-\\-bins N|auto\\fR\n" "The manual page")
if(EXISTS ${BUILD}/bin/warptally)
    run(${CMAKE_COMMAND} -E env QT_QPA_PLATFORM=offscreen
        ${prefix}/bin/warptally ${work}/picture.pgm --screenshot ${work}/window.png)
    file(READ ${work}/window.png start LIMIT 4 HEX)
    require_contains(${start} 89504e47 "The screenshot")
endif()

run(${prefix}/bin/warptally-cli devices --format json)
string(JSON cards LENGTH "${output}" devices)
if(cards EQUAL 0)
    message("SKIP   : installed() There is no NVIDIA card to run count_on_device on.")
else()
    run(${work}/build/count_on_device)
    require_contains("${output}" "2 2, and 1 above\n" "${output}")
endif()
file(REMOVE_RECURSE ${work})
