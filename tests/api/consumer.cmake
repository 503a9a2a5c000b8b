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
