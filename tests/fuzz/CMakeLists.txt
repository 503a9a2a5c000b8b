# libFuzzer targets for the parsers that are our own. They link only what those need, so the build is short.
if(NOT CMAKE_CXX_COMPILER_ID MATCHES Clang)
    message(FATAL_ERROR "WARPTALLY_FUZZ needs Clang. Use the preset: cmake --preset fuzz")
endif()
find_package(nlohmann_json 3.9 REQUIRED)
find_package(Iconv REQUIRED)
find_package(TIFF REQUIRED)
find_package(EXPAT REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(WEBP REQUIRED IMPORTED_TARGET libwebp)
pkg_check_modules(ZIP REQUIRED IMPORTED_TARGET libzip)

function(add_fuzzed target)
    list(TRANSFORM ARGN REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/engine/\\1.cpp")
    file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
    add_library(${target} STATIC ${sources})
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 10)
endfunction()

add_fuzzed(warptally_fuzzed core/bin_spec core/errors core/histogram core/parallel core/platform core/sample_type
    core/summary core/value_range core/value_table core/wording io/* dataset/* formats/arrays/npy* formats/arrays/coded_samples formats/arrays/stored_arrays
    formats/arrays/zip_archive formats/gguf/* formats/torch/* formats/volumes/*
    formats/arrays/safetensors formats/pictures/bmp formats/pictures/pnm formats/sound/chunks formats/table/*)
target_include_directories(warptally_fuzzed PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(warptally_fuzzed PUBLIC _GLIBCXX_ASSERTIONS)
target_compile_options(warptally_fuzzed PUBLIC -g1 -ffunction-sections -fsanitize=fuzzer-no-link,address,undefined
    -fno-sanitize-recover=all)
target_link_options(warptally_fuzzed PUBLIC -fsanitize=fuzzer,address,undefined)
target_link_libraries(warptally_fuzzed PUBLIC Threads::Threads fmt::fmt nlohmann_json::nlohmann_json Iconv::Iconv
    ZLIB::ZLIB PkgConfig::ZIP)

add_fuzzed(warptally_fuzzed_tiff formats/tiff/*)
target_link_libraries(warptally_fuzzed_tiff PUBLIC warptally_fuzzed TIFF::TIFF EXPAT::EXPAT ZLIB::ZLIB PkgConfig::WEBP)

# No unity build, so that only the files that are called are linked. Others would need the rest of the engine.
add_fuzzed(warptally_fuzzed_saved saved/result saved/values core/value_grid
    core/bin_options core/zoom cpu/simd inspect/*)
target_link_libraries(warptally_fuzzed_saved PUBLIC warptally_fuzzed)
set_target_properties(warptally_fuzzed_saved PROPERTIES UNITY_BUILD OFF)

add_custom_target(fuzzers)
function(add_fuzzer name source library)
    add_executable(fuzz-${name} ${source} input.cpp)
    target_link_libraries(fuzz-${name} PRIVATE ${library})
    add_dependencies(fuzzers fuzz-${name})
endfunction()

foreach(reader npy safetensors torch gguf netcdf nifti mrc pnm bmp table tiff)
    add_fuzzer(${reader} reader_fuzzer.cpp $<IF:$<STREQUAL:${reader},tiff>,warptally_fuzzed_tiff,warptally_fuzzed>)
    target_compile_definitions(fuzz-${reader} PRIVATE WARPTALLY_FUZZED_FORMAT=${reader}Format)
endforeach()
add_fuzzer(strips strips_fuzzer.cpp warptally_fuzzed_tiff)
add_fuzzer(descriptions descriptions_fuzzer.cpp warptally_fuzzed_tiff)
add_fuzzer(chunks chunks_fuzzer.cpp warptally_fuzzed)
add_fuzzed(warptally_fuzzed_zarr decoders/zarr/* decoders/absent_chunks)
pkg_check_modules(BLOSC REQUIRED IMPORTED_TARGET blosc)
target_link_libraries(warptally_fuzzed_zarr PUBLIC warptally_fuzzed PkgConfig::BLOSC)
add_fuzzer(zarr zarr_fuzzer.cpp warptally_fuzzed_zarr)
add_fuzzer(saved saved_fuzzer.cpp warptally_fuzzed_saved)

add_fuzzed(warptally_fuzzed_wire remote/wire remote/fields remote/protocol saved/run measure/bench_run)
target_link_libraries(warptally_fuzzed_wire PUBLIC warptally_fuzzed_saved warptally_fuzzed_kernels)
target_link_options(warptally_fuzzed_wire PUBLIC -Wl,--gc-sections)
add_fuzzer(wire wire_fuzzer.cpp warptally_fuzzed_wire)

add_fuzzed(warptally_fuzzed_kernels kernel_file/kernel_file kernel_file/launch_line synthetic/synthetic ../kernels/ptx/*)
target_link_libraries(warptally_fuzzed_kernels PUBLIC warptally_fuzzed)
add_fuzzer(ptx ptx_fuzzer.cpp warptally_fuzzed_kernels)
add_fuzzer(launch launch_fuzzer.cpp warptally_fuzzed_kernels)
