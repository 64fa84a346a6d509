# Builds a library and all that links it with ODDSMITH_SANITIZE. Optimising checked code takes longer than the tests
# save by it, so only the loops that play and solve are optimised, and the rest shares precompiled system headers.
function(add_sanitizers target)
    string(REPLACE ",fuzzer-no-link" "" checks ${ODDSMITH_SANITIZE})
    target_compile_options(settings INTERFACE -O0 -g1 -fsanitize=${checks} -fno-sanitize-recover=all)
    target_compile_definitions(settings INTERFACE ODDSMITH_ASSERTIONS)
    # The tests start the program thousands of times, and relocating the sanitizers' tables would be much of each.
    target_link_options(settings INTERFACE -fsanitize=${ODDSMITH_SANITIZE} -no-pie)
    target_precompile_headers(${target} PRIVATE <glib.h> <math.h>)

    # The tests of threads play few trials.
    if(checks STREQUAL thread)
        file(GLOB busy games/*/kernel*.c)
    else()
        file(GLOB busy games/*/*.c runner/table/*.c runner/simulate/*.c runner/bots/optimal/*.c
             runner/solve/*/*.c runner/lua/runtime/*.c runner/bots/search/*.c
             runner/lua/stepper/*.c)
    endif()
    set_property(SOURCE ${busy} APPEND PROPERTY COMPILE_OPTIONS -O1)

    # What guides the fuzzers slows every comparison, so it goes only into the code that reads their input.
    if(ODDSMITH_SANITIZE MATCHES fuzzer-no-link)
        file(GLOB fuzzed games/*/*game.c games/dice/*.c runner/base/*.c runner/lua/program/*.c runner/table/plan.c
             runner/experiment/*.c runner/lua/codegen/*.c)
        set_property(SOURCE ${fuzzed} APPEND PROPERTY COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
    endif()
    set_property(SOURCE ${busy} ${fuzzed} PROPERTY SKIP_PRECOMPILE_HEADERS ON)
endfunction()
