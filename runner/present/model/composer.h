// Shared by the files that make topics and their sections. Each section is a query such as a user could have written,
// so that it can be copied into a file and changed.
#pragma once

#include "runner/present/model/outline.h"
#include "runner/store/query.h"

enum { FEWEST_ROWS = 10, MOST_ROWS = 60 }; // the bounds of a topic's `most_rows`

struct Composer {
    Arena *arena;
    Store *store;
    const StoredRun *run;
    bool by_number;         // queries find the run by its number, in the private views, which hold every run
    const char *view;       // SQL for the run's results
    const GArray *settings; // of Dimension: those that are swept, by their own names
    const struct Dimension *cases;
    GArray *topics, *sections;
    bool has_ranking;     // which then takes the room of the metrics' rows
    guint most_rows;      // of a metric's table
    const char *baseline; // of the differences
    bool without_sources;
    GHashTable *answers; // of `ask`, by their queries
    GError *error;       // the first
};

// composer.c

Composer composer_for(Arena *arena, Store *store, const StoredRun *run, bool by_number);

// As printf, to text that lasts as long as the sections.
#define compose(composer, ...) arena_format((composer)->arena, __VA_ARGS__)

const char *quoted_name(const Composer *composer, const char *name);
const char *quoted_text(const Composer *composer, const char *text);
const char *quoted_value(const Composer *composer, const Datum *value);

// "FROM name WHERE ...", for the run's rows.
const char *rows_of_view(const Composer *composer, const char *name);

// For a person to run. Without a view, the rows are the run's results. The metric may be NULL.
const char *query_for_all(const Composer *composer, const char *view, const char *metric);

// The first row of a query. After an error, or where there is no row, it is all NULL.
const Datum *ask(Composer *composer, const char *format, ...) G_GNUC_PRINTF(2, 3);

GArray *ask_all(Composer *composer, const char *format, ...) G_GNUC_PRINTF(2, 3); // of rows

// Each is good until the next is added. A section is a table, until the caller makes it a chart.
Topic *add_topic(Composer *composer, Topic topic);
Section *add_section(Composer *composer, const char *title, const char *sql);

// Something that a value varies across: a case, a setting, an item.
typedef struct Dimension {
    const char *name, *sql;
    bool is_flag;
    bool is_scale;      // a setting that is a number, along which a line makes sense
    bool sets_baseline; // as the number of players sets the fair share
    bool is_across;     // `find` took the worst of its values
    bool is_searched;   // only a few combinations of these have rows
    // Filled in by add_chart.
    int count;
    bool numeric;
} Dimension;

static inline Dimension *dimension_at(const GArray *dimensions, guint at) {
    return &g_array_index(dimensions, Dimension, at);
}

static inline bool is_lineup(const Dimension *dimension) { return strcmp(dimension->name, "seats") == 0; }
static inline bool is_seat(const Dimension *dimension) { return strcmp(dimension->name, "seat") == 0; }

// Of Dimension. The experiment's own view has a column for each setting, and the shared views have JSON.
GArray *point_dimensions(const Composer *composer, bool from_json, const char *except);
void add_dimension(const Composer *composer, GArray *dimensions, const char *name, const char *sql);

// Columns need names of their own, even where an item is named like a parameter or like the other item.
const char *unused_name(const Composer *composer, const GArray *dimensions, const char *name);

// "a AS b, c AS d, ", and "a, c, ". The last comma is for what follows.
const char *dimension_columns(const Composer *composer, const GArray *dimensions);
const char *dimension_keys(const Composer *composer, const GArray *dimensions);

// Such as " AND players IS 3", from a row that starts with the dimensions.
const char *dimension_conditions(const Composer *composer, const GArray *dimensions, const Datum *row);

// Several dimensions as one, whose values read like "3, 10", or "players = 3, ranks = 10" if `named` is set.
Dimension dimensions_joined(const Composer *composer, const GArray *dimensions, bool named);

// layout.c

enum { MOST_CURVES = 12 }; // with ARRANGE_LAST_ACROSS; more make a heatmap

typedef enum {
    ARRANGE_FREE,
    ARRANGE_LAST_ACROSS, // the last dimension is x
    ARRANGE_SQUARE,      // the last two make a heatmap, the last going across
} Arrangement;

// One value across some dimensions.
typedef struct {
    const char *title;
    GArray *dimensions;
    Arrangement arrangement;
    const char *value, *value_name;
    const char *rows;                // "FROM ... WHERE ..."
    const char *order;               // optional
    bool has_intervals, has_methods; // the rows have ci_low and ci_high, and method
    bool is_curve;                   // lines suit it better than bars
    const char *fair_share;          // optional SQL
    const char *quick_rows;          // optional: the same rows without their values, where those are costly
    bool is_share;                   // of the wins, which a sentence gives in percent
} Question;

// Chooses the form that shows all the rows best.
Section *add_chart(Composer *composer, const Question *question);

// words.c. An estimate is a value that its ci_low and ci_high follow.

enum { ESTIMATE_COLUMNS = 3 };
const char *estimate_of(const Composer *composer, const Datum *value);

// An estimate and a plain number, with the digits to tell them from 100% and from another share, which may be NAN.
const char *percent_of(const Composer *composer, const Datum *share, double other);
const char *share_in_percent(const Composer *composer, double share, double other);

const char *joined_with(const Composer *composer, const GPtrArray *words, const char *last); // "a, b or c"

bool is_solitaire(Composer *composer);

// Of a value of `seats`: its bots in order, or just one if all are the same.
GPtrArray *bots_of(Composer *composer, const char *lineup);

// Such as "random in seat 2, against perfect", or "perfect against random" if the seat is 0.
const char *lineup_in_words(Composer *composer, const char *lineup, int64_t seat);

// Such as "players = 3, seat 2", from a row that starts with the dimensions.
const char *dimension_values(Composer *composer, const GArray *dimensions, const Datum *row);

const char *best_method(Composer *composer, const char *rows); // exact, if all the rows are solved

// The least and the greatest, each as an estimate that the dimensions follow. False if all are equal.
bool find_ends(Composer *composer, const Question *question, const Datum *ends[2]);

// Such as "It runs from 0.326 (seat 1) to 0.339 (seat 2).", where the subject is "It". NULL if all are equal.
const char *range_text(Composer *composer, const Question *question, const char *subject);

// swept_item.c: adds the topics of the metrics that have an item which the sweep changes, and takes them off the list.
void add_swept_items(Composer *composer, GArray *all);

// Each of these adds a topic, or none where the run has no such results.
void add_found(Composer *composer);                                  // found.c
void add_strategies(Composer *composer);                             // strategy.c
void add_mistakes(Composer *composer);                               // mistakes.c
void add_learning(Composer *composer);                               // learning.c
void add_standings(Composer *composer);                              // tournament.c
void add_distribution(Composer *composer, const SeriesInfo *series); // distribution.c

// choices.c. The two metrics share a topic, which the first of them adds.
bool is_of_choices(const SeriesInfo *series);
void add_choices(Composer *composer, const SeriesInfo *series);
bool add_suspense(Composer *composer, const SeriesInfo *series); // false if the series is another

void add_pairings(Composer *composer, const Topic *topic); // tournament.c: the section of its `win`

// metrics.c

Topic *add_metric(Composer *composer, const SeriesInfo *series, const Datum *item); // an item has the table to itself
void add_single_numbers(Composer *composer, const GArray *all);
void add_differences(Composer *composer, const GArray *all);
bool is_single_number(Composer *composer, const SeriesInfo *series);
Question question_of(const Composer *composer, const SeriesInfo *series, bool differences);

// The columns for a group of rows that has one of each method.
const char *methods_side_by_side(const Composer *composer, bool simulated, bool exact);

// wins.c

static inline bool is_win(const SeriesInfo *series) { return strcmp(series->metric, "win") == 0; }
void add_wins(Composer *composer, const SeriesInfo *win);

// Marks the dimensions that change the number of seats. Gives that number, or 0 if it varies. The dimensions are the
// first ones that point_dimensions gives for the same `except`.
int mark_seat_changes(Composer *composer, GArray *dimensions, const char *except);

// SQL for 1 / seats in rows of `win` in the experiment's view.
const char *fair_share_of_wins(Composer *composer, int seats);
const char *fair_share_in_chart(Composer *composer, GArray *dimensions); // NULL if no share is fair

// For a metric such as `win_with`, which is a seat's share of the wins given something. NULL for any other.
const char *fair_share_given(Composer *composer, const SeriesInfo *series, const Question *question);

// decisions.c: for rows that have a `view`. The first three give SQL.
const char *table_in_words(const Composer *composer, const char *json); // such as "(green 4, red 3)"
const char *action_name(const Composer *composer, const char *column);
const char *view_in_words(Composer *composer, const char *rows); // such as "dealer 6, total 12"
const char *labels_remark(Composer *composer, const char *rows); // a sentence, if action_name cannot use the labels

// One seat's strategy at one point, shared by strategy.c, strategy_forms.c and rule_of_thumb.c.
typedef struct {
    Composer *composer;
    const char *title, *rows;
    GArray *fields;         // of Dimension, those with the most values last
    int64_t views, actions; // the different ones; of the actions, only those that are played
    bool mixed;
    bool ambiguous;     // some decisions have the same view
    bool named;         // the actions are text
    bool is_partial;    // the store lacks some decisions, so a picture's gaps would mislead
    const char *action; // SQL for an action's name
} Strategy;

// "FROM (...)", with a row for each decision of a strategy that is not mixed: its `seat`, `view`, `history` and
// `reached`, and in `best` the choice, or those that tie, or EITHER if all the actions do.
const char *best_choices(const Strategy *strategy);

Section *add_strategy_form(const Strategy *strategy);
Section *add_strategy_map(const Strategy *strategy, const char *sql, const char *x, const char *series, const char *y);
Section *add_rule_of_thumb(const Strategy *strategy); // NULL where none would help
