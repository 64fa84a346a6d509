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
    int count = MIN(interner_count(positions), SAMPLE_SIZE);
    if (!walk->stepper->blame || count == 0) return (Blame){0};
    g_autofree Position *sample = g_new(Position, count);
    for (int at = 0; at < count; at++)
        sample[at] = position_at(positions, (int)((int64_t)at * interner_count(positions) / count));
    return walk->stepper->blame(walk->stepper, sample, (size_t)count);
}

typedef struct {
    char *size; // which is taken
    const Interner *sample;
    const char *cure;    // in place of the stepper's; or NULL
    bool may_be_endless; // so that the rarest play may be most of it
} Refusal;

// A fault that a look ahead has met is told instead.
static void refuse(Walk *walk, Refusal refusal) {
    g_autofree char *size = refusal.size;
    if (!walk_going(walk)) return;
    Blame blamed = blame(walk, refusal.sample);
    g_autofree char *cause = blamed.cause;
    GString *message = g_string_new(NULL);
    g_string_printf(message, "with %s, the game outgrows the limit of %s states (`limits: states`)%s%s", size,
                    digits_grouped(walk->most_states).text, cause ? ", mostly through " : "", cause ? cause : "");
    const char *cures[] = {refusal.cure ? refusal.cure : blamed.cure, walk->advice,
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

void refuse_steps(Walk *walk, double starts, const StepSize *step) {
    refuse(walk, (Refusal){describe_steps(starts, step), step->positions});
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

void refuse_positions(Walk *walk, const Interner *positions, double size, bool is_one_step) {
    refuse(walk, (Refusal){describe_positions(walk, size, is_one_step), positions});
}

// The positions may be too many only because each start has so many within its step.
static bool blame_steps(Walk *walk, const Headcount *starts) {
    enum { MARGIN = 4 }; // the guess is mostly too low
    if (starts->size > (double)walk->most_states || interner_count(starts->met) < 2) return false;
    g_auto(StepSize) step = measure_steps(walk, starts->met);
    if (interner_count(step.positions) < FEW_WITHIN_A_STEP) return false;
    g_autofree char *cure =
        g_strdup_printf("if nothing is hidden from any seat, declare `open = true`, since then only "
                        "the starts count, and those %s fit",
                        MARGIN * starts->size <= (double)walk->most_states ? "should" : "may");
    refuse(walk, (Refusal){describe_steps(starts->size, &step), step.positions,
                           walk->could_be_open && step.is_whole ? cure : NULL});
    return true;
}

void refuse_whole_graph(Walk *walk, const Interner *positions, double size, const Headcount *starts) {
    if (!blame_steps(walk, starts)) refuse_positions(walk, positions, size, false);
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
