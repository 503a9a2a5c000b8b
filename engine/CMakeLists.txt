find_package(PNG REQUIRED)
find_package(JPEG REQUIRED)
find_package(TIFF REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
find_package(GIF 5 REQUIRED)
find_package(EXPAT REQUIRED)
find_package(ZLIB REQUIRED)
find_package(Iconv REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(FORMATS REQUIRED IMPORTED_TARGET libwebp libwebpdemux libzip OpenEXR cfitsio sndfile flac)

function(add_layer target)
    list(TRANSFORM ARGN APPEND /*.cpp)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
    add_library(${target} STATIC ${sources})
endfunction()

# Counts samples in memory, and links no codec.
add_layer(warptally_counting core cpu gpu)
target_compile_definitions(warptally_counting PUBLIC WARPTALLY_VERSION="${PROJECT_VERSION}")
target_link_libraries(warptally_counting PUBLIC warptally_kernels Threads::Threads fmt::fmt)

# Turns files into datasets.
add_layer(warptally_formats io dataset formats)
target_link_libraries(warptally_formats
    PUBLIC warptally_counting
    PRIVATE PNG::PNG JPEG::JPEG TIFF::TIFF nlohmann_json::nlohmann_json
            GIF::GIF ZLIB::ZLIB EXPAT::EXPAT Iconv::Iconv PkgConfig::FORMATS)

add_layer(warptally_engine synthetic run inspect measure trace kernel_file learn report saved)
target_link_libraries(warptally_engine PUBLIC warptally_formats PRIVATE nlohmann_json::nlohmann_json)

# Without this, a comparison of floats may trap, and so keeps its loop from being vectorised.
set_source_files_properties(cpu/cpu_summarizer.cpp cpu/slot_counter.cpp PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
set_source_files_properties(cpu/plain_method.cpp PROPERTIES COMPILE_OPTIONS -falign-loops=64) # Or luck costs it 40%.

add_subdirectory(api)
