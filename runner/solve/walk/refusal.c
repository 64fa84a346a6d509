#include "runner/solve/walk/refusal.h"

#include "runner/base/text.h"

enum { SAMPLE_SIZE = 1000, FEW_WITHIN_A_STEP = 3 };

// To one digit, or two where the first is a 1.
static Digits roughly(double count) {
    int64_t unit = 1, whole = (int64_t)MIN(count, 1e18);
    while (whole / unit >= 20) unit *= 10;
    return digits_grouped((whole + unit / 2) / unit * unit);
}

static Blame blame(const Walk *walk, const Interner *positions) {
    int count = positions ? MIN(interner_count(positions), SAMPLE_SIZE) : 0;
    if (!walk->stepper->blame || count == 0) return (Blame){0};
    g_autofree Position *sample = g_new(Position, count);
    for (int at = 0; at < count; at++)
        sample[at] = position_at(positions, (int)((int64_t)at * interner_count(positions) / count));
    return walk->stepper->blame(walk->stepper, sample, (size_t)count);
}

typedef struct {
    char *size;             // which is taken
    const Interner *sample; // or NULL
    const char *cure;       // in place of the stepper's; or NULL
    bool may_be_endless;    // so that the rarest play may be most of it
    Load load;              // if the states are not sure to be too many by themselves
} Refusal;

// A fault that a look ahead has met is told instead.
static void refuse(Walk *walk, Refusal refusal) {
    g_autofree char *size = refusal.size;
    if (!walk_going(walk)) return;
    Blame blamed = blame(walk, refusal.sample);
    g_autofree char *cause = blamed.cause;
    GString *message = g_string_new(NULL);
    const char *allowance = refusal.load == LOAD_NONE         ? ""
                            : refusal.load < LOAD_TRANSITIONS ? "the memory that goes with "
                                                              : "the work that goes with ";
    g_string_printf(message, "with %s, the game outgrows %sthe limit of %s states (`limits: states`)%s%s", size,
                    allowance, digits_grouped(walk->most_states).text, cause ? ", mostly through " : "",
                    cause ? cause : "");
    g_autofree char *obstacle =
        walk->obstacle ? g_strconcat("every position counts, since ", walk->obstacle, NULL) : NULL;
    const char *cure = refusal.cure ? refusal.cure : blamed.cure;
    const char *cures[] = {obstacle ? obstacle : cure,
                           refusal.load == LOAD_INSTRUCTIONS ? "let the script and its bots do less for each move" : "",
                           refusal.load ? "raise the limit" : "", walk->advice,
                           refusal.may_be_endless && walk->could_neglect ? "let `neglect` leave out the rarest play"
                                                                         : ""};
    for (size_t at = 0, told = 0; at < G_N_ELEMENTS(cures); at++)
        if (cures[at] && *cures[at]) g_string_append_printf(message, "; %s%s", told++ ? "or " : "", cures[at]);
    *walk->halt = (Halt){HALT_DECLINED, g_string_free(message, false)};
}

void refuse_endless(Walk *walk, const Interner *trail) {
    refuse(walk, (Refusal){g_strdup("no end of its positions in sight"), trail, .may_be_endless = true});
}

static char *describe_steps(double starts, const StepSize *step) {
    return g_strdup_printf("roughly %s starts of a step or more, and %s %s moves to try from each",
                           roughly(starts).text, step->is_whole ? "some" : "over",
                           roughly((double)step->transitions).text);
}

void refuse_load(Walk *walk, const Interner *states, double size, Room room) {
    static const char *const loads[LOADS] = {[LOAD_BYTES] = "bytes to keep for each",
                                             [LOAD_TARGETS] = "outcomes to keep for each",
                                             [LOAD_TRANSITIONS] = "moves to try from each",
                                             [LOAD_INSTRUCTIONS] = "Lua instructions to run for each"};
    bool blames_step = room.load == LOAD_TRANSITIONS && room.unit != UNIT_POSITION;
    g_auto(StepSize) step = blames_step ? measure_steps(walk, states) : (StepSize){0};
    refuse(walk,
           (Refusal){g_strdup_printf("roughly %s %s or more, and some %s %s", roughly(size).text,
                                     room.unit == UNIT_POSITION ? "positions" : "starts of a step",
                                     roughly(room.each).text, loads[room.load]),
                     blames_step && interner_count(step.positions) > 1 ? step.positions : states, .load = room.load});
}

void refuse_slow_call(Walk *walk, int outcomes, double instructions) {
    refuse(walk, (Refusal){g_strdup_printf("%s outcomes of one call, and some %s Lua instructions to run for each",
                                           digits_grouped(outcomes).text, roughly(instructions).text),
                           .cure = "leave out what does not matter, such as suits, and put equal cards side by side",
                           .load = LOAD_INSTRUCTIONS});
}

void refuse_outcomes(Walk *walk, Queue queue, double outcomes) {
    refuse(walk, (Refusal){g_strdup_printf("%s positions that have some %s outcomes each",
                                           digits_grouped(interner_count(queue.positions) - queue.current).text,
                                           roughly(outcomes).text),
                           queue.positions});
}

static char *describe_positions(const Walk *walk, double size, bool is_one_step) {
    return g_strdup_printf("roughly %s %spositions or more%s", roughly(size).text,
                           size <= (double)walk->most_states ? "large or much-branching " : "",
                           is_one_step ? " within one step" : "");
}

// Where the states seem to be too many by themselves, lighter ones would be no cure.
void refuse_headcount(Walk *walk, const Headcount *count, bool is_one_step) {
    if (count->room.load && count->size <= (double)walk->most_states)
        refuse_load(walk, count->met, count->size, count->room);
    else
        refuse(walk, (Refusal){describe_positions(walk, count->size, is_one_step), count->met});
}

// The positions may be too many only because each start has so many within its step.
static bool blame_steps(Walk *walk, const Headcount *starts) {
    enum { MARGIN = 4 }; // the guess is mostly too low
    if (starts->is_excess || starts->size > (double)walk->most_states || interner_count(starts->met) < 2) return false;
    g_auto(StepSize) step = measure_steps(walk, starts->met);
    if (interner_count(step.positions) < FEW_WITHIN_A_STEP) return false;
    g_autofree char *cure =
        g_strdup_printf("if nothing is hidden and no seats move at the same time, declare `open = true`, since then "
                        "only the starts count, and those %s fit; or make the game smaller",
                        MARGIN * starts->size <= (double)starts->room.most ? "should" : "may");
    refuse(walk, (Refusal){describe_steps(starts->size, &step), step.positions,
                           walk->could_be_open && step.is_whole ? cure : NULL});
    return true;
}

void refuse_whole_graph(Walk *walk, const Headcount *positions, const Headcount *starts) {
    if (!blame_steps(walk, starts))
        refuse_headcount(walk, starts->size > MAX(positions->size, (double)walk->most_states) ? starts : positions,
                         false);
}

void refuse_holdings(Walk *walk, const Interner *positions, bool is_one_step) {
    double size = interner_count(positions);
    if (walk->entered > 0 && !is_one_step) { // a sharer's walk only counts
        g_auto(Headcount) starts = census_take(walk, (Scope){COUNT_STARTS, walk->most_states});
        if (!walk->by_steps && blame_steps(walk, &starts)) return;
        size = MAX(size, starts.size);
    }
    refuse(walk, (Refusal){describe_positions(walk, size, is_one_step), positions, .may_be_endless = true});
}
