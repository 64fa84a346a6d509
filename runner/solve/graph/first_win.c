// A position is the inner stepper's, followed by one byte.
#include "runner/solve/graph/first_win.h"

typedef struct {
    Stepper base;
    Stepper *inner;
    int win; // the metric
    Position from;
    bool has_win;
    GString *reached;
    GArray *rewards;
} FirstWinStepper;

static void enter(Stepper *base, const Position *position) {
    FirstWinStepper *stepper = (FirstWinStepper *)base;
    if (position) stepper->from = (Position){position->bytes, position->size - 1};
    stepper->has_win = position && ((const char *)position->bytes)[stepper->from.size];
    stepper->inner->enter(stepper->inner, position ? &stepper->from : NULL);
}

static bool next(Stepper *base, Transition *transition, Halt *halt) {
    FirstWinStepper *stepper = (FirstWinStepper *)base;
    if (!stepper->inner->next(stepper->inner, transition, halt)) return false;
    bool wins = false;
    for (size_t at = 0; at < transition->reward_count; at++)
        wins |= transition->rewards[at].key.series == stepper->win && reward_real(&transition->rewards[at]) != 0;
    if (wins && stepper->has_win) {
        g_array_append_vals(g_array_set_size(stepper->rewards, 0), &(Reward){{LATER_WIN}, {0, 1}}, 1);
        g_array_append_vals(stepper->rewards, transition->rewards, (guint)transition->reward_count++);
        transition->rewards = &g_array_index(stepper->rewards, Reward, 0);
    }
    if (transition->ends_game) return true;
    g_string_append_len(g_string_truncate(stepper->reached, 0), transition->to.bytes, (gssize)transition->to.size);
    g_string_append_c(stepper->reached, wins || stepper->has_win ? 1 : 0);
    transition->to = (Position){stepper->reached->str, stepper->reached->len};
    return true;
}

static bool decision(Stepper *base, Decision *found) {
    Stepper *inner = ((FirstWinStepper *)base)->inner;
    return inner->decision(inner, found);
}

static char *describe(Stepper *base, Subject subject, int nth) {
    Stepper *inner = ((FirstWinStepper *)base)->inner;
    return inner->describe(inner, subject, nth);
}

static void free_stepper(Stepper *base) {
    FirstWinStepper *stepper = (FirstWinStepper *)base;
    g_string_free(stepper->reached, true);
    g_array_unref(stepper->rewards);
    g_free(stepper);
}

Stepper *first_win_stepper_new(Stepper *inner, const Game *game) {
    FirstWinStepper *stepper = g_new(FirstWinStepper, 1);
    *stepper = (FirstWinStepper){{enter, next, decision, describe, .free = free_stepper},
                                 inner,
                                 game->aim.metric,
                                 .reached = g_string_new(NULL),
                                 .rewards = g_array_new(false, false, sizeof(Reward))};
    return &stepper->base;
}
