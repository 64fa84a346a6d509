// Exact answers from the rules alone.
#include "runner/solve/answers/bounds.h"
#include "runner/solve/answers/distribution.h"
#include "runner/solve/answers/endless.h"
#include "runner/solve/answers/means.h"
#include "runner/solve/answers/neglect.h"
#include "runner/solve/answers/overrun.h"
#include "runner/solve/answers/settling.h"
#include "runner/solve/equations/loops.h"
#include "runner/solve/steps/explore.h"

static void solve_ending_chain(const Chain *chain, const Components *components, Answers *answers) {
    const Game *game = answers->plan->game;
    ResultSet *results = answers->results;
    if (!chain_means(chain, components, answers)) {
        answers_decline(answers, EVERY_METRIC, LOOPS_TOO_HARD);
        return;
    }
    if (!results->fault) results->fault = chain_bounds(chain, components, answers);
    if (!results->fault) results->fault = chain_find_overrun(chain, answers);
    for (int metric = 0; game->metrics[metric].name && !results->fault; metric++) {
        if (game->metrics[metric].kind == METRIC_FACT || results_use(results, metric) == USE_OBSERVED) continue;
        answers_cover(answers, metric);
        if (answers_want(answers, series_of(game, SERIES_DISTRIBUTION, metric)))
            results->fault = chain_distribution(chain, components, metric, answers);
    }
    if (chain->settled && !results->fault) settling_withdraw(chain, answers);
}

void answers_from_chain(Answers *answers, Chain *chain, Components *components) {
    g_autofree bool *is_endless = chain_cut_endless(chain, components);
    if (is_endless && !answers->allows_endless) {
        answers->results->fault = g_strdup_printf(NEVER_ENDS, answers->plan->game->name);
        return;
    }
    g_autofree bool *bounded = is_endless ? answers_note_endless(answers, chain, components, is_endless) : NULL;
    Answers narrowed = *answers;
    if (bounded) narrowed.wanted = bounded;
    solve_ending_chain(chain, components, &narrowed);
}

// Endless play stops a walk that neglects, so it is then followed in full.
static Chain *explore(Answers *answers, Stepper *stepper, Halt *halt) {
    const Limits *limits = &answers->plan->limits;
    if (limits->neglect > 0) {
        Chain *chain = chain_explore_likeliest(stepper, answers, halt);
        if (halt->kind != HALT_FAULT || !answers->allows_endless) return chain;
        halt_clear(halt);
        *halt = (Halt){0};
    }
    return chain_explore(stepper, limits->states, answers->monitor, halt);
}

void answers_from_stepper(Answers *answers, Stepper *stepper) {
    g_auto(Halt) halt = {0};
    g_autoptr(Chain) chain = explore(answers, stepper, &halt);
    if (chain) {
        g_auto(Components) components = components_find(chain);
        answers_from_chain(answers, chain, &components);
    }
    if (halt.kind == HALT_FAULT) answers->results->fault = g_steal_pointer(&halt.message);
    if (halt.kind == HALT_DECLINED) answers_decline(answers, EVERY_METRIC, "%s", halt.message);
}

void answers_enumerate(Answers *answers) {
    g_autoptr(Stepper) stepper = rules_stepper_new(answers->plan, answers->wanted);
    answers_from_stepper(answers, stepper);
}
