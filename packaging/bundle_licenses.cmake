# Lists what a bundle carries of others, with the copyright file of each Debian package that it came from.
function(write_licenses folder files cuda)
    list(TRANSFORM files REPLACE "^(/usr)?/lib(64)?/" "*/") # dpkg knows each under only one of those.
    list(REMOVE_ITEM files "")
    set(compiled_in CLI/CLI.hpp nlohmann/json.hpp Random123/threefry.h boost/context/fiber.hpp)
    list(TRANSFORM compiled_in PREPEND /usr/include/)
    execute_process(COMMAND dpkg-query --search ${files} ${compiled_in} OUTPUT_VARIABLE owners COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCHALL "[^\n]+" packages "${owners}")
    list(FILTER packages EXCLUDE REGEX "^diversion ")
    list(TRANSFORM packages REPLACE "(, |: ).*" "")
    list(REMOVE_DUPLICATES packages)
    list(SORT packages)
    execute_process(
        COMMAND dpkg-query --show "--showformat=\${Package} \${Version}, from \${source:Package}\n" ${packages}
        OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)

    # The copyright files point to these for the full texts.
    file(COPY /usr/share/common-licenses DESTINATION ${folder})
    list(TRANSFORM packages REPLACE ":.*" "")
    foreach(package IN LISTS packages)
        file(COPY_FILE /usr/share/doc/${package}/copyright ${folder}/${package}.txt)
    endforeach()

    cmake_host_system_information(RESULT system QUERY DISTRIB_PRETTY_NAME)
    set(text "This bundle carries these packages of ${system}, or parts of them.\n"
             "The licence of each is in the file of its name, and its source is in that system's archive.\n\n${listing}")
    if(cuda)
        list(APPEND text "\nIt also has the static runtime of NVIDIA's CUDA Toolkit ${cuda}, under its End User\n"
                         "License Agreement. That toolkit's CUB and libcu++ are under BSD-3-Clause, and Apache-2.0\n"
                         "with LLVM exceptions.\n")
    endif()
    file(WRITE ${folder}/README.txt ${text})
endfunction()
