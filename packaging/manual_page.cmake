# Fills the manual page TEMPLATE with what PROGRAM's --help says, so that the two cannot differ, and writes OUTPUT.gz.
cmake_minimum_required(VERSION 3.22)

function(ask_for_help result)
    execute_process(COMMAND ${PROGRAM} ${ARGN} --help OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
    set(${result} "${text}" PARENT_SCOPE)
endfunction()

# Help has headings that end in a colon, and under them indented names, each with a description two spaces on.
function(append_as_roff text)
    string(REGEX REPLACE "^.*Usage:[^\n]*" "" text "${text}")
    string(REPLACE "\\" "\\e" text "${text}")
    string(REPLACE "-" "\\-" text "${text}")
    string(REGEX REPLACE "\n([A-Z][^\n]*):\n" "\n.SS \\1\n" text "${text}")
    string(REGEX REPLACE "\n  +([^ \n]+( [^ \n]+)*)(  +|\n +)" "\n.TP\n\\\\fB\\1\\\\fR\n\\\\&" text "${text}")
    string(REGEX REPLACE "\n+" "\n" text "${text}")
    string(STRIP "${OPTIONS}${text}" text)
    set(OPTIONS "${text}" PARENT_SCOPE)
endfunction()

ask_for_help(help)
append_as_roff("${help}")
string(REGEX MATCH "\nCommands:(\n  [^\n]*)+" commands "${help}")
string(REGEX MATCHALL "\n  [a-z]+" commands "${commands}")
list(TRANSFORM commands STRIP)
foreach(command ${commands})
    string(TOUPPER ${command} heading)
    string(APPEND OPTIONS "\n.SH OPTIONS OF ${heading}")
    ask_for_help(help ${command})
    append_as_roff("${help}")
endforeach()

configure_file(${TEMPLATE} ${OUTPUT} @ONLY)
execute_process(COMMAND gzip -9nf ${OUTPUT} COMMAND_ERROR_IS_FATAL ANY)
