cmake_minimum_required(VERSION 3.22)
project(oddsmith VERSION 0.1.0 DESCRIPTION "Answers questions about games of chance" LANGUAGES C)

option(ODDSMITH_WERROR "Treat warnings as errors" OFF)
option(ODDSMITH_GENERIC_LANES "Build every vector width without intrinsics, so that any machine can test them all" OFF)
set(ODDSMITH_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE -O2)
set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/embed.cmake)
include(cmake/kernels.cmake)
include(cmake/libraries.cmake)
include(cmake/sanitizers.cmake)

add_library(settings INTERFACE)
target_include_directories(settings INTERFACE ${PROJECT_SOURCE_DIR})
target_include_directories(settings SYSTEM INTERFACE ${linked_headers} ${LUA_INCLUDE_DIR})
target_compile_definitions(settings INTERFACE _GNU_SOURCE ODDSMITH_VERSION="${PROJECT_VERSION}"
                           $<$<BOOL:${ODDSMITH_GENERIC_LANES}>:LANES_GENERIC>)
# Fusing a multiply and an add would change last bits from one processor to the next.
target_compile_options(settings INTERFACE -ffp-contract=off
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla -Wundef
    -Wwrite-strings -Wno-sign-conversion -Wno-missing-field-initializers -Wno-overlength-strings
    $<$<BOOL:${ODDSMITH_WERROR}>:-Werror>)
target_link_libraries(settings INTERFACE PkgConfig::LIBRARIES ${LUA_LIBRARY} ${CSV_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS} m)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS games/*.c runner/*/*.c)
file(GLOB kernels CONFIGURE_DEPENDS games/*/kernel*.c runner/bots/learned/network/kernel.c)
set(program_sources ${PROJECT_SOURCE_DIR}/runner/main.c ${PROJECT_SOURCE_DIR}/runner/platform/out_of_memory.c)
list(REMOVE_ITEM sources ${kernels} ${program_sources})

add_library(core STATIC ${sources})
target_link_libraries(core PUBLIC settings)
add_kernels(core ${kernels})
# Moving a script's value as one vector stalls where its two words were just written apart.
file(GLOB value_sources CONFIGURE_DEPENDS runner/lua/runtime/*.c runner/bots/search/*.c
     runner/lua/stepper/*.c runner/lua/session/*.c)
foreach(name adviser/actions adviser/adviser adviser/inputs adviser/recollection scene/scene)
    list(APPEND value_sources ${PROJECT_SOURCE_DIR}/runner/bots/learned/${name}.c)
endforeach()
set_source_files_properties(${value_sources} PROPERTIES COMPILE_OPTIONS "-fno-tree-vectorize;-fno-tree-slp-vectorize")
if(ODDSMITH_SANITIZE)
    add_sanitizers(core)
elseif(CMAKE_BUILD_TYPE STREQUAL None)
    # Without optimising, reading these would be much of the build.
    target_precompile_headers(core PRIVATE <glib.h> <math.h>)
endif()
embed_text(core schema_sql ${PROJECT_SOURCE_DIR}/schema.sql)
embed_text(core page_css ${PROJECT_SOURCE_DIR}/runner/present/report/page.css)
embed_text(core schema_frame ${PROJECT_SOURCE_DIR}/runner/cli/schema.json)
embed_text(core game_template ${PROJECT_SOURCE_DIR}/scripts/templates/game.lua)
foreach(part chance expect file game)
    embed_text(core testing_${part} ${PROJECT_SOURCE_DIR}/runner/lua/testing/${part}.lua)
endforeach()
embed_headers(core runtime_prelude games/core/metric.h games/core/kernel.h games/core/stream.h runner/lua/program/values.h
              runner/lua/runtime/operations.h runner/lua/runtime/entries.h runner/lua/runtime/arithmetic.h
              runner/lua/calls/calls.h runner/lua/program/builtins.h runner/lua/runtime/recall.h
              runner/lua/runtime/library_shortcuts.h runner/lua/runtime/unbuilt.h runner/lua/runtime/handle_shortcuts.h
              runner/lua/runtime/seat_shortcuts.h runner/lua/runtime/compiled.h)
include(runner/platform/platform.cmake)

add_executable(oddsmith ${program_sources})
target_link_libraries(oddsmith PRIVATE core)

# Rules call the table for every card and die, and inlining those calls across files makes them much quicker. The
# library also holds ordinary code, so that tests link in a moment.
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_BUILD_TYPE STREQUAL Release AND NOT ODDSMITH_SANITIZE)
    target_compile_options(core PRIVATE -flto -ffat-lto-objects)
    target_link_options(oddsmith PRIVATE -flto=auto)
    set(test_link_options -fno-lto)
endif()

include(cmake/package.cmake)

pkg_check_modules(CMOCKA IMPORTED_TARGET cmocka)
if(CMOCKA_FOUND)
    enable_testing()
    add_subdirectory(tests)
endif()
