add_executable(worker_stress engine/run/worker_stress.cpp)
target_link_libraries(worker_stress PRIVATE warptally_engine)
add_test(NAME worker_stress COMMAND worker_stress)
if(WARPTALLY_SANITIZE STREQUAL thread)
    return() # ThreadSanitizer cannot see the locks inside a Qt that was built without it.
endif()

find_package(Qt6 6.2 COMPONENTS Test)
if(NOT Qt6Test_FOUND)
    message(WARNING "QtTest was not found, so most tests are left out.")
    return()
endif()
find_package(PNG REQUIRED)
find_package(JPEG REQUIRED)
find_package(TIFF REQUIRED)

add_compile_options($<$<CONFIG:Release>:-O0>) # The code under test is in the libraries.
add_library(warptally_test_support STATIC support/files.cpp)
target_link_libraries(warptally_test_support PUBLIC warptally_engine Qt6::Test PRIVATE PNG::PNG JPEG::JPEG TIFF::TIFF)

# Each NAME_test.cpp among the sources becomes the test NAME.
function(add_suites executable)
    add_executable(${executable} ${ARGN})
    set_target_properties(${executable} PROPERTIES AUTOMOC ON)
    target_link_libraries(${executable} PRIVATE warptally_test_support)
    foreach(source ${ARGN})
        if(source MATCHES "([a-z]+)_test.cpp$")
            add_test(NAME ${CMAKE_MATCH_1} COMMAND ${executable} ${CMAKE_MATCH_1})
        endif()
    endforeach()
endfunction()

file(GLOB sources CONFIGURE_DEPENDS kernels/*.cpp engine/*/*_test.cpp engine/*/*_bench.cpp)
add_suites(warptally-tests ${sources} app/cli_test.cpp app/interruption_test.cpp engine/formats/specimens.cpp
    support/main.cpp)
add_dependencies(warptally-tests warptally-cli)
file(GLOB saved CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} saved/*)
qt_add_resources(warptally-tests saved PREFIX / FILES ${saved} engine/kernel_file/right.txt engine/kernel_file/wrong.txt)
target_compile_definitions(warptally-tests PRIVATE WARPTALLY_HOST_COMPILER="${CMAKE_CXX_COMPILER}")
# The tests write their files with the libraries of each format.
find_package(GIF REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(WRITERS REQUIRED IMPORTED_TARGET libwebp libzip OpenEXR cfitsio sndfile flac zlib)
target_link_libraries(warptally-tests PRIVATE warptally_options GIF::GIF JPEG::JPEG TIFF::TIFF PkgConfig::WRITERS)

# The library is tested as another program meets it: shared, and beside that program's own CUDA runtime.
set(sources api/library_test.cpp support/main.cpp)
if(WARPTALLY_HAS_CUDA)
    list(APPEND sources api/stream_test.cpp)
endif()
add_suites(warptally-library-tests ${sources})
target_link_libraries(warptally-library-tests PRIVATE WarpTally::warptally TIFF::TIFF PkgConfig::WRITERS)
if(WARPTALLY_HAS_CUDA)
    target_include_directories(warptally-library-tests SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
    target_link_libraries(warptally-library-tests PRIVATE ${CUDART_STATIC})
endif()
if(WARPTALLY_INSTALL AND NOT WARPTALLY_SANITIZE)
    foreach(test installed embedded)
        add_test(NAME ${test} COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DBUILD=${PROJECT_BINARY_DIR}
            -DCONFIG=$<CONFIG> -DCXX=${CMAKE_CXX_COMPILER} -DNVCC=${CMAKE_CUDA_COMPILER} -DNM=${CMAKE_NM}
            -P ${CMAKE_CURRENT_SOURCE_DIR}/api/${test}_test.cmake)
    endforeach()
endif()

if(TARGET warptally_window AND WARPTALLY_SANITIZE)
    add_suites(warptally-stress app/window/stress_test.cpp app/window/main.cpp)
    target_link_libraries(warptally-stress PRIVATE warptally_window)
    # It warns so of a stack that it was not told about, and its reports are unreliable from then on.
    set_tests_properties(stress PROPERTIES FAIL_REGULAR_EXPRESSION "ASan is ignoring")
elseif(TARGET warptally_window)
    file(GLOB sources CONFIGURE_DEPENDS app/window/*.cpp)
    add_suites(warptally-window-tests ${sources})
    target_link_libraries(warptally-window-tests PRIVATE warptally_window)
    qt_add_resources(warptally-window-tests saved_by_window PREFIX / FILES ${saved})
    add_dependencies(warptally-window-tests warptally warptally-cli)
endif()
