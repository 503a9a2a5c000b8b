# What other programs link. It is shared, so that they need none of the engine's own dependencies to build.
add_library(warptally_library SHARED device_histogram.cpp host_counting.cpp translation.cpp)
add_library(WarpTally::warptally ALIAS warptally_library)
set_target_properties(warptally_library PROPERTIES
    OUTPUT_NAME warptally
    EXPORT_NAME warptally
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} # Beside the decoders.
    VERSION ${PROJECT_VERSION}
    SOVERSION 0.1 # It never changes, because the interface only grows.
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON
    LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_include_directories(warptally_library PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(warptally_library INTERFACE cxx_std_17)
target_link_libraries(warptally_library PRIVATE warptally_engine)
add_dependencies(warptally_library warptally_decoders)
target_link_options(warptally_library PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
