# Fills the desktop entry TEMPLATE with the MIME types of the formats that PROGRAM reads, and writes OUTPUT.
cmake_minimum_required(VERSION 3.22)

execute_process(COMMAND ${PROGRAM} formats --format json OUTPUT_VARIABLE formats COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[a-z]+/[^\"]+" MIME_TYPES "${formats}")
configure_file(${TEMPLATE} ${OUTPUT} @ONLY)
