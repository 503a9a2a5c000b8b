find_package(CLI11 2 REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)

# The hot loops are in the engine. At -O0, the linker would give the whole program these slow copies of std::string.
add_compile_options($<$<CONFIG:Release>:-O1>)

file(GLOB sources CONFIGURE_DEPENDS options/*.cpp)
add_library(warptally_options STATIC ${sources})
target_link_libraries(warptally_options PUBLIC warptally_engine PRIVATE CLI11::CLI11)

file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(warptally-cli ${sources})
target_link_libraries(warptally-cli PRIVATE warptally_options nlohmann_json::nlohmann_json)
if(NOT WARPTALLY_SANITIZE)
    add_dependencies(warptally-cli warptally_decoders)
endif()

if(NOT WARPTALLY_GUI)
    return()
elseif(WARPTALLY_GUI STREQUAL AUTO)
    find_package(Qt6 6.2 COMPONENTS Widgets Charts Svg)
else()
    find_package(Qt6 6.2 REQUIRED COMPONENTS Widgets Charts Svg)
endif()
if(NOT Qt6Charts_FOUND OR NOT Qt6Svg_FOUND)
    message(STATUS "No Qt 6 with Qt Charts and Qt SVG: building only the command line")
    return()
endif()

set(WARPTALLY_QT_PLUGINS ${QT6_INSTALL_PREFIX}/${QT6_INSTALL_PLUGINS} PARENT_SCOPE) # For the bundle.

file(GLOB_RECURSE sources CONFIGURE_DEPENDS charts/*.cpp document/*.cpp views/*.cpp widgets/*.cpp window/*.cpp)
add_library(warptally_window STATIC ${sources})
set_target_properties(warptally_window PROPERTIES AUTOMOC ON AUTOGEN_ORIGIN_DEPENDS OFF)
if(CMAKE_DISABLE_PRECOMPILE_HEADERS) # As for clang-tidy, which is not to read what is generated.
    set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/warptally_window_autogen/mocs_compilation.cpp
                                PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
target_link_libraries(warptally_window PUBLIC warptally_options Qt6::Widgets Qt6::Charts PRIVATE Qt6::Svg)
target_precompile_headers(warptally_window PRIVATE <QtWidgets> <filesystem> <thread>)
file(GLOB_RECURSE resources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/*)
list(FILTER resources EXCLUDE REGEX "/\\.clang-format$")
qt_add_resources(warptally_window resources PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${resources})

# The lessons' kernels are compiled now, so that they run where there is no compiler. Naming the program through an
# expression orders the build, and does not compile them again whenever it is linked again.
list(FILTER resources INCLUDE REGEX "/lessons/[^/]*\\.cu$")
file(GLOB compiler_sources ${PROJECT_SOURCE_DIR}/engine/kernel_file/compile*.cpp
                           ${PROJECT_SOURCE_DIR}/engine/kernel_file/prelude/*)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/lessons)
foreach(kernel ${resources})
    get_filename_component(name ${kernel} NAME)
    set(ptx ${CMAKE_CURRENT_BINARY_DIR}/lessons/${name}.ptx)
    add_custom_command(OUTPUT ${ptx} DEPENDS ${kernel} ${compiler_sources} VERBATIM
        COMMAND $<TARGET_FILE:warptally-cli> kernel ${kernel} --ptx ${ptx})
    list(APPEND compiled_kernels ${ptx})
endforeach()
qt_add_resources(warptally_window compiled_kernels PREFIX / BASE ${CMAKE_CURRENT_BINARY_DIR} FILES ${compiled_kernels})

# Learn shows the very text that was compiled.
file(GLOB kernel_texts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/*/*.cu ${PROJECT_SOURCE_DIR}/kernels/device/*)
qt_add_resources(warptally_window kernel_texts PREFIX / BASE ${PROJECT_SOURCE_DIR} FILES ${kernel_texts})

add_executable(warptally main.cpp)
target_link_libraries(warptally PRIVATE warptally_window)
