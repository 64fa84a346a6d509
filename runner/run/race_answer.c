#include "runner/run/race.h"

#include "runner/base/estimate.h"
#include "runner/base/separator.h"

#include <math.h>

enum { MOST_NAMED_TIES = 3 };

typedef struct {
    Arena *arena;
    const Experiment *experiment;
    const Outcome *outcome;
    const Standing *standings;
    const char *noun; // for a candidate
    GString *text;
} Answer;

static const char *describe(const Answer *answer, const Standing *standing, bool across) {
    g_autoptr(Point) point = point_new(answer->experiment, standing->point, true, NULL);
    return arena_own(answer->arena, point_describe_part(point, across));
}

static const char *value_of(const Answer *answer, const Row *row) {
    return arena_own(answer->arena, row->kind == ROW_EXACT ? exact_text(row->value, NULL, NAN)
                                                           : estimate_text(row->value, row->low, row->high));
}

static const char *name_of(const Answer *answer, const Standing *standing, bool of_row) {
    Key key = standing->row.key;
    bool is_named = of_row && key.item != ANY_ITEM && key.item2 != ANY_ITEM;
    return arena_own(answer->arena,
                     key_in_words(answer->experiment->game, is_named ? key : key_without_any(standing->goal.key)));
}

static void tell_only_goal(const Answer *answer, const Standing *best) {
    const Goal *goal = &best->goal;
    const char *name = name_of(answer, best, false), *row_name = name_of(answer, best, true),
               *value = value_of(answer, &best->row),
               *target =
                   goal->is_fair_share ? "the fair share" : arena_text(answer->arena, real_text(goal->target, 6).text);
    if (goal->aim != GOAL_NEAR)
        g_string_append_printf(answer->text, "It has the %s %s, %s", goal->aim == GOAL_MAX ? "highest" : "lowest", name,
                               value);
    else if (strcmp(name, row_name) == 0)
        g_string_append_printf(answer->text, "It brings %s nearest to %s, at %s", name, target, value);
    else
        g_string_append_printf(
            answer->text,
            "It brings every item of %s nearest to %s. Each %s is judged by its worst item, here %s, at %s", name,
            target, answer->noun, row_name, value);
}

// The row of a miss, in units of `within`.
static Row miss_of(const Standing *standing) {
    Row miss = standing->row;
    miss.value = standing->badness;
    miss.low = isinf(standing->most) ? NAN : standing->least;
    miss.high = isinf(standing->most) ? NAN : standing->most;
    return miss;
}

static bool misses(const Standing *standing) { return miss_of(standing).low > 1 + 1e-9; }

static void tell_goals(const Answer *answer) {
    int missed = 0, doubtful = 0, count = (int)answer->outcome->goals->len;
    GString *list = arena_string(answer->arena);
    FOR_EACH (const Standing, each, answer->outcome->goals) {
        bool is_met = miss_of(each).high <= 1 + 1e-9, is_missed = misses(each);
        missed += is_missed;
        doubtful += !is_met && !is_missed;
        const char *where = describe(answer, each, true);
        g_string_append_printf(list, "%s%s is %s%s%s (aim %s, within %s%s)", list->len ? "; " : "",
                               name_of(answer, each, true), value_of(answer, &each->row), *where ? " at " : "", where,
                               real_text(each->goal.target, 6).text, real_text(each->goal.within, 6).text,
                               is_met      ? ""
                               : is_missed ? ": missed"
                                           : ": too close to tell");
    }
    const char *all = count == 1 ? "the goal" : count == 2 ? "both goals" : "every goal";
    if (missed && missed < count)
        g_string_append_printf(answer->text, "It misses %d of the %d goals", missed, count);
    else
        g_string_append_printf(answer->text, "It %s %s", missed ? "misses" : doubtful ? "may meet" : "meets", all);
    g_string_append_printf(answer->text, ": %s", list->str);
}

static void tell_value(const Answer *answer) {
    const Standing *best = answer->standings;
    const char *where = describe(answer, best, true);
    if (best->goal.within > 0)
        tell_goals(answer);
    else
        tell_only_goal(answer, best);
    if (best->row.kind != ROW_EXACT)
        g_string_append_printf(answer->text, ", on %s fresh trial%s", digits_grouped(best->row.trials).text,
                               plural(best->row.trials));
    if (*where && best->goal.within == 0)
        g_string_append_printf(answer->text, ". That is its worst result, at %s", where);
    g_string_append(answer->text, ". ");
}

static void tell_ties(const Answer *answer) {
    const Experiment *experiment = answer->experiment;
    bool exact = !experiment_simulates(experiment);
    int ties = answer->outcome->ties, named = experiment_searches(experiment) ? 0 : MIN(ties, MOST_NAMED_TIES);
    const char *noun = experiment_searches(experiment) ? "finalist" : answer->noun;
    if (ties == 0)
        g_string_append_printf(answer->text,
                               exact ? "No other %s is as good" : "Every other %s is worse by more than chance", noun);
    else
        g_string_append(answer->text, exact ? "It is no better than " : "It cannot be told from ");
    for (int at = 1; at <= named; at++) {
        const char *point = describe(answer, &answer->standings[at], false);
        g_string_append_printf(answer->text, strchr(point, ',') ? "%s(%s)" : "%s%s",
                               list_separator(at - 1, ties, " or "), point);
    }
    if (ties > named && named) g_string_append_printf(answer->text, " or %s more", digits_grouped(ties - named).text);
    if (ties > named && !named) g_string_append_printf(answer->text, "%d other %s%s", ties, noun, plural(ties));
    g_string_append_c(answer->text, '.');
}

// Whether the number that is aimed at lies beyond every point, on the same side.
static bool falls_short(const Answer *answer) {
    const Standing *best = answer->standings;
    double target = best->goal.target, slack = fmax(best->goal.within, 1e-9);
    bool is_short = best->goal.aim == GOAL_NEAR && !experiment_searches(answer->experiment) &&
                    fabs(best->row.value - target) > slack && (target < best->row.low || target > best->row.high);
    FOR_EACH (const Standing, each, answer->outcome->standings)
        is_short &= each->goal.node == best->goal.node && each->row.key.item == best->row.key.item &&
                    (each->row.value < each->goal.target) == (best->row.value < target);
    return is_short;
}

static void tell_effort(const Answer *answer) {
    const Experiment *experiment = answer->experiment;
    const Outcome *outcome = answer->outcome;
    int64_t raced = experiment->points / experiment->find.members, unranked = raced - outcome->standings->len;
    if (unranked)
        g_string_append_printf(answer->text, " With no value to rank: %s %s%s.", digits_grouped(unranked).text,
                               answer->noun, plural(unranked));
    if (experiment_searches(experiment))
        g_string_append_printf(answer->text,
                               " The search tried %s of the %s %ss and raced %s finalists, in %s trials. One that it "
                               "never tried may be better.",
                               digits_grouped(outcome->tried).text, digits_grouped(experiment->find.candidates).text,
                               answer->noun, digits_grouped(raced).text, digits_grouped((int64_t)outcome->trials).text);
    else if (experiment_simulates(experiment) && experiment->find.budget)
        g_string_append_printf(answer->text, " The race took %s trials of its budget.",
                               digits_grouped((int64_t)outcome->trials).text);
    else if (experiment_simulates(experiment))
        g_string_append_printf(
            answer->text, " The race took %s%% of the trials that the whole sweep would.",
            real_text(100 * outcome->trials / (double)experiment->trials / experiment->points, 2).text);
}

static const char *across_json(const Answer *answer) {
    GString *json = g_string_append_c(arena_string(answer->arena), '[');
    FOR_EACH (const Factor, factor, answer->experiment->factors)
        if (factor->is_across)
            text_append_json(g_string_append(json, json->len > 1 ? "," : ""), factor_name(answer->experiment, factor));
    return g_string_append_c(json, ']')->str;
}

// Where the best is not good enough, that comes first.
static const char *title_of(const Answer *answer) {
    const GArray *goals = answer->outcome->goals;
    const char *found = experiment_searches(answer->experiment) ? "found " : "",
               *best = describe(answer, answer->standings, false),
               *failure = falls_short(answer) ? "reaches the aim" : NULL;
    FOR_EACH (const Standing, each, goals)
        if (each->goal.within > 0 && misses(each)) failure = goals->len > 1 ? "meets every goal" : "meets the goal";
    return failure ? arena_format(answer->arena, "No %s %s%s; the nearest is %s", answer->noun, found, failure, best)
                   : arena_format(answer->arena, "The best %s %sis %s", answer->noun, found, best);
}

Ranking *race_answer(Arena *arena, const Experiment *experiment, const Outcome *outcome) {
    Answer answer = {arena,
                     experiment,
                     outcome,
                     &g_array_index(outcome->standings, Standing, 0),
                     experiment->find.members > 1 ? "setting" : "point",
                     arena_string(arena)};
    tell_value(&answer);
    tell_ties(&answer);
    if (falls_short(&answer))
        g_string_append_printf(
            answer.text, " Every %s misses the aim on the same side, so a wider sweep may do better.", answer.noun);
    tell_effort(&answer);

    bool by_miss = outcome->goals->len > 1;
    GArray *places = arena_array(arena, sizeof(Place));
    FOR_EACH (const Standing, each, outcome->standings)
        g_array_append_vals(
            places, &(Place){each->point, (int)places->len <= outcome->ties, by_miss ? miss_of(each) : each->row}, 1);
    const Goal *goal = &answer.standings->goal;
    double target = by_miss ? 1 : goal->aim == GOAL_NEAR ? goal->target : NAN;
    FOR_EACH (const Standing, each, outcome->standings)
        if (!by_miss && each->goal.target != goal->target) target = NAN;
    return arena_copy(arena, Ranking, places, by_miss ? "worst miss" : name_of(&answer, answer.standings, false),
                      target, title_of(&answer), answer.text->str, across_json(&answer),
                      experiment_searches(experiment));
}
