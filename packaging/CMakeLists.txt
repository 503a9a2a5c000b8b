# What is installed, and the packages that hold it. The components are `library`, `programs` and `command-line`.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(doc_folder ${CMAKE_INSTALL_DATAROOTDIR}/doc/warptally)

# These pass further arguments on to install().
function(install_decoders)
    get_property(decoders TARGET warptally_decoders PROPERTY PROGRAMS)
    install(TARGETS ${decoders} DESTINATION libexec/warptally ${ARGN}) # Where the programs and the library look.
endfunction()

function(install_manual)
    install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CONTRIBUTING.md DESTINATION ${doc_folder} ${ARGN})
    install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${doc_folder} ${ARGN})
endfunction()

function(install_program program)
    install(TARGETS ${program} ${ARGN})
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${program}.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 ${ARGN})
endfunction()

# It repeats parts of the other two, so it is installed only where it is named.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME command-line)
install_program(warptally-cli EXCLUDE_FROM_ALL)
install_decoders(EXCLUDE_FROM_ALL)
install_manual(EXCLUDE_FROM_ALL)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/WarpTally)
install(TARGETS warptally_library EXPORT WarpTally INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install_decoders()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ TYPE INCLUDE)
# The target depends on no other, so its export is the whole package.
install(EXPORT WarpTally NAMESPACE WarpTally:: FILE WarpTallyConfig.cmake DESTINATION ${cmake_folder})
write_basic_package_version_file(WarpTallyConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/WarpTallyConfigVersion.cmake DESTINATION ${cmake_folder})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/examples DESTINATION ${doc_folder})

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME programs)
install_manual()
set(programs "")
foreach(program warptally warptally-cli)
    if(NOT TARGET ${program})
        continue()
    endif()
    list(APPEND programs ${program})
    set(page ${CMAKE_CURRENT_BINARY_DIR}/${program}.1)
    add_custom_command(OUTPUT ${page}.gz
        COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:${program}> -DVERSION=${PROJECT_VERSION} -DDOCDIR=${doc_folder}
                -DTEMPLATE=${CMAKE_CURRENT_SOURCE_DIR}/${program}.1.in -DOUTPUT=${page}
                -P ${CMAKE_CURRENT_SOURCE_DIR}/manual_page.cmake
        DEPENDS ${program} ${program}.1.in manual_page.cmake
        VERBATIM)
    add_custom_target(${program}-manual ALL DEPENDS ${page}.gz)
    install_program(${program})
endforeach()
if(TARGET warptally)
    add_custom_command(OUTPUT warptally.desktop
        COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:warptally-cli> -DOUTPUT=warptally.desktop
                -DTEMPLATE=${CMAKE_CURRENT_SOURCE_DIR}/warptally.desktop.in -P ${CMAKE_CURRENT_SOURCE_DIR}/desktop_entry.cmake
        DEPENDS warptally-cli warptally.desktop.in desktop_entry.cmake
        VERBATIM)
    add_custom_target(warptally-desktop-entry ALL DEPENDS warptally.desktop)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/warptally.desktop DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/applications)
    install(FILES warptally.svg DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/icons/hicolor/scalable/apps)
    install(FILES warptally.xml DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/mime/packages)
    # Qt loads its platform plugins at run time, so dpkg-shlibdeps cannot see them.
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, hicolor-icon-theme")
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "qt6-wayland, shared-mime-info, clang")
endif()

if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

# The target `bundles` makes an archive for each program.
add_custom_target(bundles)
foreach(program IN LISTS programs)
    set(name ${program}-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
    add_custom_command(TARGET bundles POST_BUILD VERBATIM
        COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -DFOLDER=${CMAKE_CURRENT_BINARY_DIR}/${name}
                -DQT_PLUGINS=$<$<STREQUAL:${program},warptally>:${WARPTALLY_QT_PLUGINS}>
                -DCUDA=${CMAKE_CUDA_COMPILER_VERSION} -P ${CMAKE_CURRENT_SOURCE_DIR}/bundle.cmake
        COMMAND tar --create "--use-compress-program=xz -T0" --owner=0 --group=0 --file ${name}.tar.xz ${name}
        COMMAND ${CMAKE_COMMAND} -E rename ${name}.tar.xz ${PROJECT_BINARY_DIR}/${name}.tar.xz)
    add_dependencies(bundles ${program}-manual)
endforeach()
add_dependencies(bundles warptally_library)
if(TARGET warptally)
    add_dependencies(bundles warptally-desktop-entry)
endif()

set(CPACK_PACKAGE_CONTACT "WarpTally maintainers" CACHE STRING "The maintainer of the .deb, as Name <address>")
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME warptally)
set(CPACK_PACKAGE_DESCRIPTION "WarpTally shows the exact histogram of a picture, tensor, sound, table or
raw file. It counts on an NVIDIA card where there is one, and otherwise on
the CPU. It also races GPU histogram methods, and steps through their source.

It comes with a command line and a C++ library.")
set(CPACK_STRIP_FILES ON)
set(CPACK_THREADS 0)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_SOURCE_DIR}/triggers)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_SOURCE_GENERATOR TXZ)
set(CPACK_SOURCE_IGNORE_FILES "/\\.git/" "^${PROJECT_SOURCE_DIR}/build[^/]*/")
include(CPack)
