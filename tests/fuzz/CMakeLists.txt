# libFuzzer targets for the parsers that are our own. They link only what those need, so the build is short.
if(NOT CMAKE_CXX_COMPILER_ID MATCHES Clang)
    message(FATAL_ERROR "WARPTALLY_FUZZ needs Clang. Use the preset: cmake --preset fuzz")
endif()
find_package(nlohmann_json 3.9 REQUIRED)
find_package(Iconv REQUIRED)

set(readers npy safetensors pnm bmp table)
set(sources core/errors core/parallel core/platform core/sample_type core/wording io/file_bytes io/input_file io/platform
    dataset/* formats/arrays/npy* formats/arrays/safetensors formats/pictures/bmp formats/pictures/pnm formats/table/*)
list(TRANSFORM sources REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/engine/\\1.cpp")
file(GLOB sources CONFIGURE_DEPENDS ${sources})

add_library(warptally_fuzzed STATIC ${sources})
set_target_properties(warptally_fuzzed PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 10)
target_include_directories(warptally_fuzzed PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(warptally_fuzzed PUBLIC _GLIBCXX_ASSERTIONS)
target_compile_options(warptally_fuzzed PUBLIC -g1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
target_link_options(warptally_fuzzed PUBLIC -fsanitize=fuzzer,address,undefined)
target_link_libraries(warptally_fuzzed PUBLIC Threads::Threads fmt::fmt nlohmann_json::nlohmann_json Iconv::Iconv)

add_custom_target(fuzzers)
foreach(reader ${readers})
    add_executable(fuzz-${reader} reader_fuzzer.cpp)
    target_compile_definitions(fuzz-${reader} PRIVATE WARPTALLY_FUZZED_FORMAT=${reader}Format)
    target_link_libraries(fuzz-${reader} PRIVATE warptally_fuzzed)
    add_dependencies(fuzzers fuzz-${reader})
endforeach()
