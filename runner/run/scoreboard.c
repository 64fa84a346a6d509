#include "runner/run/scoreboard.h"

#include "runner/base/items.h"
#include "runner/base/order.h"
#include "runner/base/text.h"
#include "runner/run/absentees.h"
#include "runner/run/precision.h"
#include "runner/simulate/statistics.h"

#include <math.h>

enum { MOST_SUGGESTIONS = 1000 };

// One goal at one point.
typedef struct {
    Score *score;   // until the round ends
    Score *lacking; // likewise: its score if it turns out to lack an item that others have
    bool unused;    // nothing came to the metric
    double target;
    bool has_row;
    Row row, absentee;
} Mark;

typedef struct {
    const Goal *goal;
    Mark *marks; // by point
    Absentees *absentees;
    bool saw_row, saw_items, saw_observations;
    GPtrArray *names; // some of the items that came up, in case the goal has misspelt one
} Column;

struct Scoreboard {
    const Experiment *experiment;
    GArray *columns;    // by goal
    bool *wanted;       // by series: the goals'
    Arena *listing;     // owns what is by point
    GPtrArray **so_far; // by point: of ResultSet, while its round is under way
    int points;
};

static void forget_points(void *data) {
    Scoreboard *board = data;
    for (int point = 0; point < board->points; point++) {
        g_clear_pointer(&board->so_far[point], g_ptr_array_unref);
        FOR_EACH (const Column, column, board->columns) {
            g_free(column->marks[point].score);
            g_free(column->marks[point].lacking);
        }
    }
    g_clear_pointer(&board->listing, arena_free);
}

Scoreboard *scoreboard_new(Arena *arena, const Experiment *experiment) {
    GArray *columns = arena_array(arena, sizeof(Column));
    bool *wanted = arena_zeros(arena, bool, series_reported(experiment->game));
    FOR_EACH (const Goal, goal, experiment->find.goals) {
        GPtrArray *names = g_ptr_array_new_null_terminated(0, NULL, true);
        g_array_append_vals(columns,
                            &(Column){goal, .names = arena_keep(arena, names, (GDestroyNotify)g_ptr_array_unref)}, 1);
        wanted[goal->key.series] = true;
    }
    return arena_keep(arena, arena_copy(arena, Scoreboard, experiment, columns, wanted), forget_points);
}

void scoreboard_reset(Scoreboard *board) {
    forget_points(board);
    board->listing = arena_new();
    board->points = board->experiment->points;
    board->so_far = arena_zeros(board->listing, GPtrArray *, board->points);
    FOR_EACH (Column, column, board->columns) {
        column->marks = arena_zeros(board->listing, Mark, board->points);
        column->absentees = absentees_new(board->listing, board->experiment->game, column->goal->key);
    }
}

static void note_rows(Column *column, int point, const Plan *plan, const ResultSet *results) {
    Key wanted = column->goal->key;
    MetricUse use = results_use(results, series_at(plan->game, wanted.series).metric);
    column->marks[point].unused = use == USE_NONE;
    column->saw_observations |= use == USE_OBSERVED;
    FOR_EACH (const Row, row, results->rows) {
        Key key = row->key;
        if (key.series != wanted.series) continue;
        if (key_selects(wanted, key)) {
            column->saw_row = true;
            column->saw_items |=
                (wanted.item == ANY_ITEM && key.item != NO_ITEM) || (wanted.item2 == ANY_ITEM && key.item2 != NO_ITEM);
        } else if (!column->saw_row && item_is_name(key.item) && column->names->len < MOST_SUGGESTIONS &&
                   !g_ptr_array_find(column->names, item_name(key.item), NULL)) {
            g_ptr_array_add(column->names, (gpointer)item_name(key.item));
        }
    }
}

static void score_round(Column *column, int point, const Hints *hints, const GPtrArray *so_far) {
    const ResultSet *results = so_far->pdata[so_far->len - 1];
    Goal goal = goal_at(*column->goal, hints->plan);
    Mark *mark = &column->marks[point];
    note_rows(column, point, hints->plan, results);
    absentees_note(column->absentees, point, hints->plan, results);
    Row zero;
    const Row *absentee = absentee_row(hints, goal.key, results, &zero) ? &zero : NULL;
    bool has_rows = score_worst_row(&goal, results);
    mark->score = score_new(&goal, hints->plan, so_far, has_rows ? NULL : absentee);
    if (has_rows && absentee && goal.aim == GOAL_NEAR) mark->lacking = score_new(&goal, hints->plan, so_far, absentee);
}

void scoreboard_note_batch(Scoreboard *board, int point, const Hints *hints, const Tally *tally, bool is_last) {
    GPtrArray **so_far = &board->so_far[point];
    if (!*so_far) *so_far = g_ptr_array_new_with_free_func((GDestroyNotify)results_free);
    g_ptr_array_add(*so_far, is_last ? hints_means(hints, tally, board->wanted)
                                     : statistics_means(hints->plan, tally, board->wanted));
    if (!is_last) return;
    FOR_EACH (Column, column, board->columns) score_round(column, point, hints, *so_far);
    g_clear_pointer(so_far, g_ptr_array_unref);
}

// A metric that nothing came to has a row of 0. If other points show it to be a mean over observations, that is no
// value.
static bool is_unobserved(const Column *column, int point) {
    return column->saw_observations && column->marks[point].unused;
}

Score *scoreboard_take_score(Scoreboard *board, const int *points) {
    g_autoptr(GArray) sides = g_array_new(false, false, sizeof(Side));
    bool has_values = true;
    FOR_EACH (const Column, column, board->columns)
        for (const int *point = points; point < points + board->experiment->find.members; point++) {
            Mark *mark = &column->marks[*point];
            Key missing;
            bool lacks = mark->lacking && absentees_find(column->absentees, *point, &missing);
            const Score *score = lacks ? mark->lacking : mark->score;
            has_values &= score->count && !is_unobserved(column, *point);
            g_array_append_vals(sides, score->sides, (guint)score->count);
            g_clear_pointer(&mark->score, g_free);
            g_clear_pointer(&mark->lacking, g_free);
        }
    return score_of_sides(has_values ? sides : g_array_set_size(sides, 0));
}

bool scoreboard_check_items(const Scoreboard *board, bool waited_enough, GError **error) {
    FOR_EACH (const Column, column, board->columns) {
        const Goal *goal = column->goal;
        if (goal->aim != GOAL_NEAR && column->saw_items)
            return goal_fail_without_item(board->experiment->game, goal, error);
        if (column->saw_row || !waited_enough) continue;
        g_autofree char *name = goal_name(board->experiment->game, goal);
        g_ptr_array_sort(column->names, compare_texts);
        g_autofree char *help = column->names->len && item_is_name(goal->key.item)
                                    ? text_suggest(item_name(goal->key.item), (const char *const *)column->names->pdata)
                                    : NULL;
        return node_fail(goal->item_node ? goal->item_node : goal->node, error,
                         "no point has %s, so `find` cannot rank them%s%s", name, help ? "; " : "", help ? help : "");
    }
    return true;
}

void scoreboard_note_results(Scoreboard *board, int point, const Hints *hints, const ResultSet *results) {
    FOR_EACH (Column, column, board->columns) {
        Goal goal = goal_at(*column->goal, hints->plan);
        Mark *mark = &column->marks[point];
        const Row *worst = score_worst_row(&goal, results);
        mark->target = goal.target;
        mark->has_row = absentee_row(hints, goal.key, results, &mark->absentee) || worst;
        mark->row = worst ? *worst : mark->absentee;
        mark->row.fraction = NULL; // its result set will be gone
        absentees_note(column->absentees, point, hints->plan, results);
        note_rows(column, point, hints->plan, results);
    }
}

static Standing standing_at(const Column *column, int point) {
    const Mark *mark = &column->marks[point];
    Standing standing = {*column->goal, point, mark->row, INFINITY};
    standing.goal.target = mark->target;
    if (!mark->has_row || is_unobserved(column, point)) return standing;
    Row absentee = mark->absentee;
    if (absentees_find(column->absentees, point, &absentee.key) &&
        score_badness(&standing.goal, 0) > score_badness(&standing.goal, mark->row.value))
        standing.row = absentee;
    const Row *row = &standing.row;
    standing.least = standing.most = standing.badness = score_badness(&standing.goal, row->value);
    if (row->kind == ROW_EXACT) return standing;
    double below = mark->target - row->low, above = row->high - mark->target, unit = score_unit(&standing.goal);
    standing.least = fmax(fmax(-below, -above), 0) / unit;
    standing.most = isnan(below) ? INFINITY : fmax(below, above) / unit;
    return standing;
}

Standing scoreboard_standing(const Scoreboard *board, const int *points, int goal) {
    Standing worst = {.badness = -INFINITY};
    for (int nth = MAX(goal, 0); nth < (goal < 0 ? (int)board->columns->len : goal + 1); nth++)
        for (const int *point = points; point < points + board->experiment->find.members; point++) {
            Standing each = standing_at(&g_array_index(board->columns, Column, nth), *point);
            double least = fmax(each.least, worst.least), most = fmax(each.most, worst.most);
            if (each.badness > worst.badness) worst = each;
            worst.least = least;
            worst.most = most;
        }
    return worst;
}
