// Exact answers from the rules alone.
#include "runner/exact/means.h"

static const char *solve_chain(const Chain *chain, Answers *answers) {
    g_auto(Components) components = components_find(chain);
    for (int component = 0; component < components.count; component++) {
        Loop loop = components_loop(&components, chain, component);
        if (!loop_can_end(&loop)) return "the game may never end: it can reach states from which no outcome leads on";
    }
    if (!chain_means(chain, &components, answers)) return "its loops are too large and too slow to leave";
    const Metric *metrics = answers->plan->game->metrics;
    for (int metric = 0; metrics[metric].name; metric++)
        if (metrics[metric].kind != METRIC_FACT) answers_cover(answers, metric);
    return NULL;
}

void answers_enumerate(Answers *answers) {
    g_autofree char *refusal = NULL;
    g_autoptr(Chain) chain = chain_explore(answers->plan, &refusal);
    const char *reason = chain ? solve_chain(chain, answers) : refusal;
    if (reason) answers_decline(answers, EVERY_METRIC, "%s", reason);
}
