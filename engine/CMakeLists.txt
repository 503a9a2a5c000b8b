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

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/engine/api/[^/]*$")
add_library(warptally_engine STATIC ${sources})
target_compile_definitions(warptally_engine PUBLIC WARPTALLY_VERSION="${PROJECT_VERSION}")
target_link_libraries(warptally_engine
    PUBLIC warptally_kernels Threads::Threads fmt::fmt
    PRIVATE PNG::PNG JPEG::JPEG TIFF::TIFF nlohmann_json::nlohmann_json
            GIF::GIF ZLIB::ZLIB EXPAT::EXPAT Iconv::Iconv PkgConfig::FORMATS)

if(CMAKE_UNITY_BUILD_BATCH_SIZE EQUAL 0)
    # Even unlimited batches keep the readers apart, whose libraries define macros with everyday names.
    set_target_properties(warptally_engine PROPERTIES UNITY_BUILD_MODE GROUP)
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP counting)
    list(FILTER sources INCLUDE REGEX "/engine/data/[^/]*$")
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP readers)
endif()

# Without this, a comparison of floats may trap, and so keeps its loop from being vectorised.
set_source_files_properties(cpu/cpu_summarizer.cpp cpu/slot_counter.cpp PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
set_source_files_properties(cpu/plain_method.cpp PROPERTIES COMPILE_OPTIONS -falign-loops=64) # Or luck costs it 40%.

add_subdirectory(api)
