# Makes FOLDER, an installation of BUILD that carries the libraries that it needs. With QT_PLUGINS, the folder of Qt's
# plugins, it has everything, and Clang; without, only the command line. CUDA is the toolkit's version, if one was used.
cmake_minimum_required(VERSION 3.22)
include(${CMAKE_CURRENT_LIST_DIR}/bundle_clang.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/bundle_licenses.cmake)

# These must match the system that runs it: the C and C++ runtimes, and what reads its fonts' configuration.
set(left_to_the_system "^ld-linux" "^lib(c|m|mvec|dl|rt|pthread|resolv|gcc_s|stdc\\+\\+|fontconfig|freetype)\\.so")
set(wanted_plugins
    platforms/libqxcb.so platforms/libqwayland.so platforms/libqwayland-generic.so platforms/libqoffscreen.so
    wayland-shell-integration/libxdg-shell.so wayland-decoration-client/libbradient.so
    wayland-graphics-integration-client/libqt-plugin-wayland-egl.so # Without it, Qt draws no title bar.
    platforminputcontexts/libcomposeplatforminputcontextplugin.so
    platforminputcontexts/libibusplatforminputcontextplugin.so)
set(carried ${FOLDER}/lib/warptally)

file(REMOVE_RECURSE ${FOLDER})
set(components command-line)
if(QT_PLUGINS)
    set(components library programs) # Naming them keeps the manifest of a real installation as it is.
endif()
foreach(component IN LISTS components)
    execute_process(COMMAND ${CMAKE_COMMAND} --install ${BUILD} --strip --component ${component} --prefix ${FOLDER}
                    OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
endforeach()

set(plugins "")
if(QT_PLUGINS)
    # Debian 12's Expat needs a newer glibc than the rest, and a newer Mesa needs a newer Wayland.
    list(APPEND left_to_the_system "^lib(expat|wayland-client)\\.")
    carry_clang(${FOLDER}/libexec/warptally clang clang_origins)
    list(TRANSFORM wanted_plugins PREPEND ${QT_PLUGINS}/)
    file(GLOB plugins ${wanted_plugins})
    foreach(plugin IN LISTS plugins)
        cmake_path(GET plugin PARENT_PATH kind)
        cmake_path(GET kind FILENAME kind)
        file(COPY ${plugin} DESTINATION ${carried}/plugins/${kind})
    endforeach()
    file(WRITE ${FOLDER}/bin/qt.conf "[Paths]\nPrefix = ../lib/warptally\nPlugins = plugins\n")
endif()

file(GLOB programs ${FOLDER}/bin/warptally* ${FOLDER}/libexec/warptally/warptally-* ${clang})
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${programs} MODULES ${plugins}
     PRE_EXCLUDE_REGEXES ${left_to_the_system} RESOLVED_DEPENDENCIES_VAR libraries CONFLICTING_DEPENDENCIES_PREFIX twice)
foreach(name IN LISTS twice_FILENAMES) # Found under both /lib and /usr/lib.
    list(GET twice_${name} 0 first)
    list(APPEND libraries ${first})
endforeach()
file(MAKE_DIRECTORY ${carried})
foreach(library IN LISTS libraries)
    cmake_path(GET library FILENAME name)
    file(COPY_FILE ${library} ${carried}/${name})
endforeach()

# An RPATH comes before LD_LIBRARY_PATH, which a cluster's modules set. Unlike that, it does not reach ssh or a compiler.
file(GLOB_RECURSE binaries ${FOLDER}/lib/*.so* ${FOLDER}/lib64/*.so*)
foreach(binary IN LISTS programs binaries)
    cmake_path(GET binary PARENT_PATH place)
    file(RELATIVE_PATH way ${place} ${carried})
    execute_process(COMMAND patchelf --force-rpath --set-rpath "$ORIGIN/${way}" ${binary} COMMAND_ERROR_IS_FATAL ANY)
endforeach()

write_licenses(${FOLDER}/share/doc/warptally/licenses "${libraries};${plugins};${clang_origins}" "${CUDA}")
