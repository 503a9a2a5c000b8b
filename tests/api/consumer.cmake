# What the tests that play another project share. Each works in a folder of its own.
get_filename_component(test_name ${CMAKE_SCRIPT_MODE_FILE} NAME_WE)
set(work ${BUILD}/tests/${test_name})
file(REMOVE_RECURSE ${work})

# Runs a command that must succeed, and sets `output` to what it printed.
function(run)
    execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE text ERROR_VARIABLE text RESULT_VARIABLE status)
    if(NOT status EQUAL 0)
        message(FATAL_ERROR "${ARGN} ended with ${status}:\n${text}")
    endif()
    set(output "${text}" PARENT_SCOPE)
endfunction()

function(require_contains text part subject)
    string(FIND "${text}" "${part}" place)
    if(place EQUAL -1)
        message(FATAL_ERROR "${subject} lacks:\n${part}")
    endif()
endfunction()

# Its samples are 33, 65 and 65. Reading it takes a decoder.
function(write_fits path)
    foreach(card "SIMPLE  =                    T" "BITPIX  =                    8" "NAXIS   =                    1"
                 "NAXIS1  =                    3" "END                           ")
        string(REPEAT " " 50 rest)
        string(APPEND header "${card}${rest}")
    endforeach()
    string(REPEAT " " 2480 rest)
    file(WRITE ${path} "${header}${rest}!AA")
endfunction()
