// The command line: a file for each command. Only this folder prints errors or picks an exit status.
#pragma once

#include "runner/base/text.h"
#include "runner/present/terminal/listing.h"
#include "runner/run/run.h"

#include <stdio.h>

enum { EXIT_MISSED = 3, EXIT_SIGNALLED = 128 };

// The games end with NULL.
int cli_main(int argc, char **argv, const Game *const *games);

typedef struct Command Command;

// What the command line may override in an experiment, beside --set.
enum { OVERRIDE_TRIALS, OVERRIDE_SEED, OVERRIDE_METHOD, OVERRIDE_ENGINE, OVERRIDES };

typedef struct {
    const Command *command;
    int argc;
    char **argv; // from the command's name on
    const Game *const *games;
    GStrv operands;                      // from parse_options
    GError *error;                       // printed when the command returns, and then the exit status
    void (*advise)(const GError *error); // optional: may add a line to the error that ends a run

    // The options that several commands have.
    char *db, *format_name, *overrides[OVERRIDES];
    GStrv sets;
    gboolean quiet;
    int format; // the Format of that name
} Invocation;

struct Command {
    const char *name;
    const char *operands;
    const char *help;
    int (*run)(Invocation *call);
};

extern const Command run_command, check_command, query_command, games_command, new_command, replay_command,
    draw_command, play_command, report_command, merge_command, forget_command, schema_command, roll_command,
    diff_command, test_command, review_command;

// Reads the options, and checks the number of operands.
bool parse_options(Invocation *call, int fewest, int most, const GOptionEntry *entries);
void invocation_clear(Invocation *call);

// Options are taken as bytes, so that the locale has no say.
#define TEXT_OPTION(name, place, help, argument)                                                                       \
    { name, 0, 0, G_OPTION_ARG_FILENAME, place, help, argument }
#define LIST_OPTION(name, place, help, argument)                                                                       \
    { name, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, place, help, argument }
#define FLAG_OPTION(name, place, help)                                                                                 \
    { name, 0, 0, G_OPTION_ARG_NONE, place, help, NULL }
#define DB_OPTION(call) TEXT_OPTION("db", &(call)->db, "The store (default: results.db)", "FILE")
#define FORMAT_OPTION(call) TEXT_OPTION("format", &(call)->format_name, "table (default), csv or json", "FORMAT")
#define THREADS_OPTION(text) TEXT_OPTION("threads", text, "Threads (default: the cores this process may use)", "N")
#define QUIET_OPTION(call) FLAG_OPTION("quiet", &(call)->quiet, "No progress or notes")
#define SET_OPTION(call, help) LIST_OPTION("set", &(call)->sets, help, "KEY=VALUE")
#define SWEEP_HELP "Set a parameter or bot.option; a range sweeps it (repeatable)"
#define OVERRIDE_OPTIONS(call, set_help)                                                                               \
    TEXT_OPTION("trials", &(call)->overrides[OVERRIDE_TRIALS], "Trials of each point", "N"),                           \
        TEXT_OPTION("seed", &(call)->overrides[OVERRIDE_SEED], "The seed", "N"),                                       \
        TEXT_OPTION("method", &(call)->overrides[OVERRIDE_METHOD], "simulate, exact or both", "METHOD"),               \
        SET_OPTION(call, set_help),                                                                                    \
        TEXT_OPTION("engine", &(call)->overrides[OVERRIDE_ENGINE],                                                     \
                    "Give `rules` to play a built-in game without its kernel", "ENGINE")

static inline const char *store_path(const Invocation *call) { return call->db ? call->db : "results.db"; }

// These leave the value as it is where the option was not given.
bool option_count(Invocation *call, const char *name, const char *text, int64_t least, int64_t most, int64_t *count);
bool option_choice(Invocation *call, const char *name, const char *text, const char *const *names, int *choice);

bool option_threads(Invocation *call, const char *text, int *threads); // the usable cores, where it was not given

// Loads a file, or else the text under that name.
Experiment *load_experiment(Invocation *call, const char *file, const char *text);

bool check_not_a_game(Invocation *call, const char *file); // people try to run a game itself

// An experiment of nothing but a game, as named on the command line.
Experiment *load_game(Invocation *call, const char *game);

// An experiment that the user did not write has one line. This puts a line of their own file, or none for 0, in place
// of that line and its column.
void replace_place(GError *error, const char *file, int line);

// The one among the store's `names` that is given, by its name or by the file that people have just run; or NULL.
const char *stored_experiment(Store *store, Arena *arena, const char *const *names, const char *given);

// Each operand, checked and under a name of its own; or NULL.
GPtrArray *load_experiments(Invocation *call);

// A line on standard error.
void say(const char *format, ...) G_GNUC_PRINTF(1, 2);

// running.c: runs experiments and tells the user how they went. `run` and `merge` share it.
// Returns the exit status, unless the process ends here on a signal or a fault. `origins` has an Origin for each
// experiment where the runs are to finish shards, and is else NULL.
int run_experiments(Invocation *call, RunOptions options, Store *store, const GPtrArray *experiments,
                    const GArray *origins);

// The parts of that which print no results. The first completes the options, and the second returns only if the run
// came to its end.
bool ready_to_run(Invocation *call, RunOptions *options);
void run_or_end(Invocation *call, const RunOptions *options, Store *store, Experiment *experiment, RunResult *result);

// stopping.c: Ctrl-C and SIGTERM, and waiting for a store that another program is writing to.
// The signal that was caught, or 0.
extern atomic_int stop_signal;

// Between these, a first signal only sets stop_signal. A second ends the process at once; the store is whole either
// way.
void stopping_catch(void);
void stopping_release(void);

// For store_on_waiting. It tells of a long wait unless hushed, and ends it on a signal.
bool stopping_keep_waiting(const char *path, double seconds);
void stopping_hush(void);

// shelving.c: lets a command's bots find and keep their prepared work in the store. `user` is the name by which
// `forget` removes it.
void shelving_open(const Invocation *call, Experiment *experiment, const char *user);
void shelving_tell(const Experiment *experiment); // warns of work that was damaged, or could not be kept

// progress.c: the bar that a long run shows on a terminal.
void progress_show(const Progress *progress);
void progress_clear(void);

// unfinished.c: views and reports show an experiment's latest finished run, which may not be the one that its reader
// has in mind. Says which experiments have a later run that did not finish: those that the text names, or all for NULL.
void note_unfinished(Store *store, const char *text);
