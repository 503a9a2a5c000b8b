find_package(CLI11 2 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS options/*.cpp)
add_library(warptally_options STATIC ${sources})
target_link_libraries(warptally_options PUBLIC warptally_engine PRIVATE CLI11::CLI11)
set_source_files_properties(options/option_parser.cpp PROPERTIES COMPILE_OPTIONS -O0) # Runs once, and builds slowly.

file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(warptally-cli ${sources})
target_link_libraries(warptally-cli PRIVATE warptally_options)
