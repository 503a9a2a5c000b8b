# Chooses among scripts that stand in for toolkits and compilers.
cmake_minimum_required(VERSION 3.22)
include(${SOURCE}/cmake/find_nvcc.cmake)

set(work ${BUILD}/tests/find_nvcc)
set(CMAKE_CURRENT_BINARY_DIR ${work})
file(REMOVE_RECURSE ${work})

# It compiles where its arguments match `accepted`, which is a pattern of the shell.
function(make_nvcc name release accepted)
    file(WRITE ${work}/${name}/bin/nvcc "#!/bin/sh\ncase \"$*\" in\n--version) echo 'Cuda tools, release ${release}, V1' ;;\n"
        "${accepted}) ;;\n*) echo 'host_config.h: error: unsupported GNU version' >&2; exit 1 ;;\nesac\n")
    file(CHMOD ${work}/${name}/bin/nvcc PERMISSIONS OWNER_READ OWNER_EXECUTE)
endfunction()

function(expect name host passed_over)
    warptally_nvcc_candidates(candidates)
    list(FILTER candidates INCLUDE REGEX "/find_nvcc/")
    warptally_choose_nvcc("${candidates}")
    string(REPLACE "${work}/" "" found "${FOUND_NVCC}|${FOUND_HOST}|${PASSED_OVER}")
    if(NOT found STREQUAL "${name}|${host}|${passed_over}")
        message(SEND_ERROR "Expected ${name}|${host}|${passed_over}\nbut found ${found}")
    endif()
endfunction()

make_nvcc(old 11.8 *)
make_nvcc(good 13.0 *)
make_nvcc(named 12.9 *)
make_nvcc(fussy 12.0 *g++-12)
make_nvcc(broken 12.4 never)
file(TOUCH ${work}/fussy/bin/g++-9 ${work}/fussy/bin/g++-12 ${work}/fussy/bin/g++-14)
foreach(variable CUDACXX CUDA_PATH CUDAHOSTCXX)
    unset(ENV{${variable}})
endforeach()
set(too_old "\nPassed over old/bin/nvcc: it is release 11.8, and 12 or later is needed")
set(cannot "it cannot compile with any compiler here (error: unsupported GNU version)")

set(ENV{PATH} ${work}/old/bin:${work}/broken/bin)
expect("" "" "${too_old}\nPassed over broken/bin/nvcc: ${cannot}")
set(ENV{PATH} ${work}/fussy/bin)
expect(fussy/bin/nvcc fussy/bin/g++-12 "")
set(ENV{CUDAHOSTCXX} g++-14)
expect("" "" "\nPassed over fussy/bin/nvcc: ${cannot}")
unset(ENV{CUDAHOSTCXX})

set(ENV{PATH} ${work}/old/bin:${work}/good/bin)
expect(good/bin/nvcc OFF "${too_old}")
set(WARPTALLY_NVCC ${work}/old/bin/nvcc) # As an earlier configuration may have cached it.
expect(good/bin/nvcc OFF "${too_old}")
set(ENV{CUDA_PATH} ${work}/named)
expect(named/bin/nvcc OFF "${too_old}")
set(ENV{CUDACXX} ${work}/good/bin/nvcc)
expect(good/bin/nvcc OFF "${too_old}")
file(REMOVE_RECURSE ${work})
