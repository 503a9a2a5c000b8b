# Gives a bundle Clang and the standard headers, so that kernels can be checked where no compiler is installed.

# Makes `folder`/clang++. Sets `program` to the binary that this starts, and `origins` to the files that were copied.
function(carry_clang folder program origins)
    find_program(clang clang++ REQUIRED)
    file(REAL_PATH ${clang} clang)
    set(home ${folder}/clang)
    file(WRITE ${home}/all.cu "#include <bits/stdc++.h>\n")
    foreach(header assert float inttypes limits math stddef stdint stdio stdlib string time)
        file(APPEND ${home}/all.cu "#include <${header}.h>\n")
    endforeach()
    execute_process(COMMAND ${clang} -v -M -O2 -std=c++17 --cuda-device-only -nocudainc -nocudalib --cuda-path=. all.cu
                    WORKING_DIRECTORY ${home} OUTPUT_VARIABLE rule ERROR_VARIABLE says COMMAND_ERROR_IS_FATAL ANY)
    file(REMOVE ${home}/all.cu)

    string(REGEX MATCHALL "/[^ \n]+" headers "${rule}")
    set(copied ${clang})
    foreach(header IN LISTS headers)
        cmake_path(NORMAL_PATH header)
        configure_file(${header} ${home}${header} COPYONLY)
        list(APPEND copied ${header})
    endforeach()
    file(COPY_FILE ${clang} ${home}/clang)

    string(REGEX MATCH "<\\.\\.\\.> search starts here:.*End of search list" search "${says}")
    string(REGEX MATCHALL "/[^\n]+" places "${search}")
    set(options "")
    foreach(place IN LISTS places)
        cmake_path(NORMAL_PATH place)
        string(APPEND options " \\\n    -isystem \"$home${place}\"")
    endforeach()
    file(WRITE ${folder}/clang++ "#!/bin/sh\nhome=\${0%++}\nexec \"$home/clang\" -nostdinc -nobuiltininc${options} \"$@\"\n")
    file(CHMOD ${folder}/clang++ ${home}/clang
         PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
    set(${program} ${home}/clang PARENT_SCOPE)
    set(${origins} ${copied} PARENT_SCOPE)
endfunction()
