find_package(PNG REQUIRED)
find_package(JPEG REQUIRED)
find_package(TIFF REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
find_package(GIF 5 REQUIRED)
find_package(EXPAT REQUIRED)
find_package(ZLIB REQUIRED)
find_package(Iconv REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(FORMATS REQUIRED IMPORTED_TARGET libwebp libwebpdemux libzip OpenEXR sndfile flac)

function(add_layer target)
    list(TRANSFORM ARGN APPEND /*.cpp)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
    add_library(${target} STATIC ${sources})
endfunction()

add_layer(warptally_core core)
target_compile_definitions(warptally_core PUBLIC WARPTALLY_VERSION="${PROJECT_VERSION}")
target_include_directories(warptally_core PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(warptally_core PUBLIC Threads::Threads fmt::fmt)

# Counts samples in memory, and links no codec.
add_layer(warptally_counting cpu gpu)
target_link_libraries(warptally_counting PUBLIC warptally_core warptally_kernels)

# What the readers of all formats share. It links no kernel, so that a decoder's program is small.
add_layer(warptally_data io process dataset)
target_sources(warptally_data PRIVATE decoders/protocol.cpp)
target_link_libraries(warptally_data PUBLIC warptally_core
    PRIVATE ZLIB::ZLIB Iconv::Iconv nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
pkg_check_modules(ZSTD IMPORTED_TARGET libzstd)
pkg_check_modules(XZ IMPORTED_TARGET liblzma)
find_package(BZip2)
foreach(optional ZSTD,PkgConfig::ZSTD XZ,PkgConfig::XZ BZIP2,BZip2::BZip2)
    string(REGEX MATCH "(.*),(.*)" optional ${optional})
    if(${CMAKE_MATCH_1}_FOUND)
        target_compile_definitions(warptally_data PRIVATE WARPTALLY_HAS_${CMAKE_MATCH_1})
        target_link_libraries(warptally_data PRIVATE ${CMAKE_MATCH_2})
    endif()
endforeach()

# Turns files into datasets.
add_layer(warptally_formats formats)
target_sources(warptally_formats PRIVATE decoders/client.cpp)
target_link_libraries(warptally_formats
    PUBLIC warptally_data
    PRIVATE PNG::PNG JPEG::JPEG TIFF::TIFF nlohmann_json::nlohmann_json GIF::GIF ZLIB::ZLIB EXPAT::EXPAT PkgConfig::FORMATS)
add_subdirectory(decoders)

add_layer(warptally_engine synthetic run inspect trace)
target_link_libraries(warptally_engine PUBLIC warptally_formats warptally_counting PRIVATE nlohmann_json::nlohmann_json)

# The rest of the engine has no loop over samples, and builds far sooner with less optimisation.
file(GLOB sources CONFIGURE_DEPENDS measure/*.cpp kernel_file/*.cpp learn/*.cpp report/*.cpp saved/*.cpp remote/*.cpp)
add_library(warptally_engine_rest OBJECT ${sources})
target_compile_options(warptally_engine_rest PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(warptally_engine_rest PRIVATE warptally_formats warptally_counting nlohmann_json::nlohmann_json)
target_sources(warptally_engine PRIVATE $<TARGET_OBJECTS:warptally_engine_rest>)

# Without this, a comparison of floats may trap, and so keeps its loop from being vectorised.
set_source_files_properties(cpu/cpu_summarizer.cpp cpu/slot_counter.cpp PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
set_source_files_properties(cpu/plain_method.cpp PROPERTIES COMPILE_OPTIONS -falign-loops=64) # Or luck costs it 40%.

add_subdirectory(api)
