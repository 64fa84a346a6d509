// Tests of a game's rules, as docs/testing.md describes them.
#pragma once

#include "runner/lua/sandbox/script.h"

typedef struct {
    const char *name;
    int line;
    const char *game;   // its path, as it was written
    const char *params; // a JSON object
    int params_line;    // to blame for those two
} RuleTest;

// One file.
typedef struct {
    Script file;
    GArray *tests; // of RuleTest
    // So that each test need not compile again.
    GHashTable *bytecode; // by the path of a game: `bytecode` of Modules, for its files and then this one's
    GHashTable *parts;    // by the address of its text: a part in Lua as GBytes, without its lines
    Arena *arena;
} Suite;

Suite *suite_read(Arena *arena, const char *path, GError **error);

typedef enum {
    TEST_PASSED,
    TEST_FAILED,  // the game did not do what was expected
    TEST_REFUSED, // the test cannot be played as it is written
} Verdict;

// It belongs to the arena.
typedef struct {
    Verdict verdict;
    const char *message;  // starts with its place, and may have several lines
    const char *source;   // the line of the test that is at fault, or NULL
    GPtrArray *narration; // of text: the last lines
    int64_t lines;        // that were narrated in all
} TestResult;

// The plan is of the test's game, with `random` in every seat.
TestResult suite_run(Arena *arena, const Suite *suite, guint nth, const Plan *plan);
