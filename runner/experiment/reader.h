// Shared by the files that read the parts of an experiment. A reader gives false if its part has an error; see
// diagnostics.h for how reading goes on.
#pragma once

#include "runner/base/limits.h"
#include "runner/base/text.h"
#include "runner/experiment/file_keys.h"
#include "runner/experiment/node.h"
#include "runner/experiment/value.h"

typedef struct {
    const Node *node; // where it is first named
    const Game *game;
} Version;

// What the readings of one file share.
typedef struct {
    GArray *list;         // of Version; empty if the file has just the one game
    int played;           // they come first
    const Node *fallback; // the game of a point that names none
    bool is_overridden;   // by --set
} Versions;

// A map's values, by the names of the keys that a file may have.
typedef struct {
    const FileKey *keys;
    const char **names;
    const Node **nodes;
} Fields;

// An entry of `never`, and where its parts stand.
typedef struct {
    const Value *ban;
    const Node *action, *ask;
} WrittenBan;

struct Reading {
    Experiment *experiment;
    Arena *arena;
    const Source *source;
    Diagnostics *diagnostics;
    GError **error; // their latest

    // What earlier errors have left unknown, so that nothing is blamed for it.
    GHashTable *faulty_bots; // the folded names of those that could not be read
    bool lacks_bots;         // even their names are unknown
    bool lacks_settings;     // the points are not all that the file means
    bool lacks_cards;        // some card list could not be read
    bool lacks_encoding;     // `encoding` is wrong, so no CSV file can be

    Versions *versions;
    Fields fields; // of the root
    const Node *root, *strategy;
    GHashTable *fixed;      // the settings that `params` has
    int own_metrics;        // of the game; those that bots add come after them
    const char *encoding;   // of the CSV files, or NULL
    GHashTable *card_files; // those that have been read: a CardList, or NULL for a faulty one
    int64_t card_cells;     // in all lists so far
    GPtrArray *picks;       // the arguments that set a swept parameter to one of its values
    GArray *bans;           // of WrittenBan, in all versions
};

// basics.c: the keys that are a name, a number, a word or a switch.
bool read_name(Reading *reading, const Node *node);
bool read_description(Reading *reading, const Node *node);
bool read_neglect(Reading *reading, const Node *node);
bool read_encoding(Reading *reading, const Node *node);
bool read_method(Reading *reading, const Node *node);
bool read_engine(Reading *reading, const Node *node);
bool read_strategy(Reading *reading, const Node *node);
bool read_mistakes(Reading *reading, const Node *node);
bool read_choices(Reading *reading, const Node *node);
bool read_suspense(Reading *reading, const Node *node);
bool read_draws(Reading *reading, const Node *node);

// point_checks.c: once all is read.
bool check_points(Reading *reading);

// experiment.c
bool read_limits(Reading *reading, const Node *node);

// Each pair of a map, and each entry of a list, is a part. The node may be NULL or empty.
bool read_pairs(Reading *reading, const Node *map, bool (*read_pair)(Reading *, const Node *key, const Node *value));
bool read_entries(Reading *reading, const Node *list, bool (*read_entry)(Reading *, const Node *entry));

// The text after `--NAME=` in an argument, or NULL.
const char *argument_value(const char *argument, const char *name);

// The command line's value for a key, or else the file's.
const Node *overridden(const Reading *reading, const char *name, const Node *node);
bool overrides_settings(const Experiment *experiment); // with --set

void add_note(Reading *reading, const Node *node, const char *format, ...) G_GNUC_PRINTF(3, 4);

// A path is relative to the file. One from the command line may be relative to the working folder instead.
char *locate_file(const Reading *reading, const Node *node);

// scripts.c
bool names_script(const char *text);
const Script *read_script(Reading *reading, const Node *node);

// Scripts, modules and card lists are attached to the experiment: they are stored with its run, and `merge` reads them
// from there. find_attached gives the text of one that is attached or stored under this name, or NULL.
const char *find_attached(const Reading *reading, const char *name);
Script *attach(Reading *reading, const char *name, const char *path, const char *text); // copies all three

// versions.c
bool choose_game(Reading *reading, const Node *top);
bool add_settings_of_versions(Reading *reading);
int find_version(const Reading *reading, const Node *node); // or -1
bool case_is_foreign(const Reading *reading, const Node *values);
bool check_versions_agree(Reading *reading);
void merge_diagnostics(const GPtrArray *readings, Diagnostics *all); // names the version where only some have an error

// roster.c: the game, and the bots that play it.
bool read_game(Reading *reading, const Node *node);
bool read_bots(Reading *reading, const Node *bots);
int find_setting(Reading *reading, const Node *key); // enters a bot that it names for the first time; -1 on error
bool read_choice_of(Reading *reading, int setting, const Node *node, Choice *choice);

int add_setting(Reading *reading, const Setting *setting, const Node *node);              // its index, or -1
bool add_param(Reading *reading, const Param *param, const char *name, const Node *node); // with its default
bool read_preset(Reading *reading, const Param *param, const char *name, const Node *origin, Value *value);

// bans.c and ban_checks.c: the option `never`.
bool takes_bans(const Experiment *experiment, const Entrant *entrant);
int enter_bans(Reading *reading, int entrant, const Node *key); // its setting, or -1
bool read_bans(Reading *reading, const Node *node, Value *value);
bool check_bans(Reading *reading); // once the points are known to be sound

// learners.c: once all settings are read.
bool settle_learners(Reading *reading);

// cards.c: the value of a card list.
bool read_cards(Reading *reading, const Param *param, const Node *node, Value *value);
bool read_default_cards(Reading *reading, const Param *param, Value *value);

// cells.c: one cell of a card list as a setting.
int find_list_of_cell(const Reading *reading, const char *key); // the setting that the key starts with, or -1
bool check_list_is_meant(Reading *reading, const Node *key, const char *text); // fails on card.Dragon.cost
int find_cell(Reading *reading, int list, const Node *key, const char *text);  // enters it if it is new; -1 on error
bool settle_cards(Reading *reading);                                           // once all settings are read
bool fail_unknown_card(const Setting *cell, const CardList *list, const Node *node, GError **error);

// sweep.c: the values of one axis.
bool is_sweep(const Param *param, const Node *node);
bool check_bare_list(Reading *reading, int setting, const Node *node); // fails on 100,200 where a list could be meant
GArray *read_sweep(Reading *reading, int setting, const Node *node);

// settings.c: which values make the points.
int axis_of(const Experiment *experiment, int setting); // or -1
bool read_params(Reading *reading, const Node *params);
bool read_axes(Reading *reading, const Node *sweep);
bool read_tournament(Reading *reading, const Node *list);
bool read_cases(Reading *reading, const Node *cases);
bool settle_points(Reading *reading); // applies --set, and counts them
bool read_comparison(Reading *reading, const Node *node);

// measures.c: what is measured, and what is asked of it.
void settle_metrics(Reading *reading); // adds those of the bots, and of keys such as `choices`
bool read_distributions(Reading *reading, const Node *distribution);
bool read_metrics(Reading *reading, const Node *metrics);
bool read_precision(Reading *reading, const Node *node);
bool read_expectations(Reading *reading, const Node *node);

// The fields of a map that names a metric and its items start with these.
enum { KEY_METRIC, KEY_ITEM, KEY_ITEM2, KEY_FIELDS };
bool read_key(Reading *reading, const Node *entry, const Node *const *fields, Key *key);

// find.c
bool read_find(Reading *reading, const Node *node);

// goal.c: the list of `goals`, or else the one in the fields of `find` itself.
#define GOAL_KEYS "metric", "item", "item2", "aim", "within"
enum { GOAL_FIELDS = KEY_FIELDS + 2 };
bool read_goals(Reading *reading, const Node *find, const Node *const *fields, const Node *goals);

// sections.c
bool read_sections(Reading *reading, const Node *node);
