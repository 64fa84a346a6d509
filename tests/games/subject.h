// The game under test. The tests that include this run once for each built-in game and each bundled Lua game, so a new
// one is tested without asking.
#pragma once

#include "tests/support/sampling.h"

#include <glob.h>

typedef struct {
    const char *name;  // such as "pig"
    const char *entry; // what `game:` says in a file: a name, or the quoted path of a script
    const Game *game;
} TestedGame;

static TestedGame subject;

// Runs a group of cmocka tests on the subject, and gives the number that failed.
typedef int SubjectTests(void);

static int test_subject(TestedGame next, SubjectTests *tests, const char *only) {
    if (only && strcmp(only, next.name) != 0) return 0;
    subject = next;
    print_message("--- %s\n", subject.name);
    return tests();
}

static int test_script(const char *path, SubjectTests *tests, const char *only) {
    g_autofree char *name = g_path_get_basename(path), *entry = g_strdup_printf("\"%s\"", path);
    *strrchr(name, '.') = '\0';
    g_autofree char *yaml = g_strdup_printf("game: %s\n", entry);
    g_autoptr(GError) error = NULL;
    g_autoptr(Experiment) experiment = experiment_load(&(Source){"test.yaml", .text = yaml}, &error);
    if (!experiment) print_error("%s\n", error->message);
    return experiment ? test_subject((TestedGame){name, entry, experiment->game}, tests, only) : 1;
}

// The program's one optional argument is the name of the only game to test, or a pattern with a * for the tests to run.
// Gives its exit status.
static int test_every_game(SubjectTests *tests, int argc, char **argv) {
    const char *only = argc > 1 ? argv[1] : NULL;
    if (only && strchr(only, '*')) cmocka_set_test_filter(g_steal_pointer(&only));
    int failures = 0;
    for (const Game *const *game = registered_games; *game; game++)
        failures += test_subject((TestedGame){(*game)->name, (*game)->name, *game}, tests, only);

    glob_t scripts;
    if (glob(PROJECT_ROOT "/scripts/games/*.lua", 0, NULL, &scripts) != 0) return 1;
    // The scripts all run on the same code, so under a sanitizer a few will do.
    for (size_t at = 0; at < scripts.gl_pathc; at += only ? 1 : EFFORT(1, 4))
        failures += test_script(scripts.gl_pathv[at], tests, only);
    globfree(&scripts);
    return failures > 0 || !subject.game;
}
