add_library(support STATIC support/harness.c support/sampling.c)
target_link_libraries(support PUBLIC core PkgConfig::CMOCKA)
target_link_options(support PUBLIC ${test_link_options})
target_compile_definitions(support PUBLIC PROGRAM="$<TARGET_FILE:oddsmith>" PROJECT_ROOT="${PROJECT_SOURCE_DIR}"
                           $<$<OR:$<BOOL:${ODDSMITH_SANITIZE}>,$<BOOL:${ODDSMITH_GENERIC_LANES}>>:SLOW_BUILD>)

file(GLOB_RECURSE tests CONFIGURE_DEPENDS test_*.c)
foreach(source ${tests})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE support)
    add_dependencies(${name} oddsmith)
    add_test(NAME ${name} COMMAND ${name})
    # GLib's own allocator would hide leaks from the sanitizers, and look like races to them.
    set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT "G_SLICE=always-malloc;G_DEBUG=fatal-warnings")
endforeach()
