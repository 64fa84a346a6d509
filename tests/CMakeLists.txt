add_executable(examples examples/main.c examples/reach.c)
target_link_libraries(examples PRIVATE core)
target_link_options(examples PRIVATE ${test_link_options})

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(support STATIC ${support_sources})
target_link_libraries(support PUBLIC core PkgConfig::CMOCKA)
target_link_options(support PUBLIC ${test_link_options})
target_compile_definitions(support PUBLIC PROGRAM="$<TARGET_FILE:oddsmith>" EXAMPLES="$<TARGET_FILE:examples>"
                           PROJECT_ROOT="${PROJECT_SOURCE_DIR}")
if(ODDSMITH_SANITIZE OR ODDSMITH_GENERIC_LANES)
    target_compile_definitions(support PUBLIC SLOW_BUILD)
endif()

if(ODDSMITH_SANITIZE MATCHES fuzzer-no-link)
    foreach(subject experiment dice)
        add_executable(fuzz_${subject} fuzz/${subject}.c)
        target_link_libraries(fuzz_${subject} PRIVATE core)
        target_link_options(fuzz_${subject} PRIVATE -fsanitize=fuzzer)
    endforeach()
endif()

file(GLOB_RECURSE tests CONFIGURE_DEPENDS test_*.c)
foreach(source ${tests})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE support)
    add_dependencies(${name} oddsmith examples)
    add_test(NAME ${name} COMMAND ${name})
    # GLib's own allocator would hide leaks from the sanitizers, and look like races to them.
    set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT "G_SLICE=always-malloc;G_DEBUG=fatal-warnings")
endforeach()
# The longest start first.
set_tests_properties(test_conformance test_experiments test_resume PROPERTIES COST 100)
