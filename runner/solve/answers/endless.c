#include "runner/solve/answers/endless.h"

#include "runner/solve/answers/visits.h"

// Play ends where it would come back to a state by which the loop is entered. So every state can still be reached.
static void cut_at_entrances(Chain *chain, const Components *components, const int *loop_of) {
    g_autofree int *entrances = g_new0(int, components->count + 1); // by loop; no edge leads to state 0
    for (int place = components->starts[0]; place < chain_states(chain); place++)
        FOR_EDGES (edge, chain, components->states[place])
            if (edge->to != CHAIN_END && !loop_of[components->states[place]]) entrances[loop_of[edge->to]] = edge->to;
    for (int state = 0; state < chain_states(chain); state++)
        FOR_EDGES (edge, chain, state)
            if (loop_of[state] && edge->to == entrances[loop_of[state]]) ((Edge *)edge)->to = CHAIN_END;
}

bool *chain_cut_endless(Chain *chain, Components *components) {
    if (components_can_end(components, chain)) return NULL;
    g_autofree int *loop_of = g_new0(int, chain_states(chain)); // by state, from 1
    bool *is_endless = g_new0(bool, chain_states(chain));
    for (int nth = 0; nth < components->count; nth++) {
        Component component = components_at(components, chain, nth);
        if (component_can_be_left(&component)) continue;
        for (int member = 0; member < component.size; member++) {
            loop_of[component.states[member]] = nth + 1;
            is_endless[component.states[member]] = true;
        }
    }
    cut_at_entrances(chain, components, loop_of);
    components_clear(components);
    *components = components_find(chain);
    return is_endless;
}

// If this is too much work, so are the means, and they say so.
static void note_chance(Answers *answers, const Chain *chain, const Components *components, const bool *is_endless) {
    g_autofree double *visits = chain_real_visits(chain, components, answers->monitor);
    if (!visits) return;
    double chance = 0;
    for (int state = 0; state < chain_states(chain); state++)
        FOR_EDGES (edge, chain, state)
            if (is_endless[state] && edge->to == CHAIN_END) chance += visits[state] * chain_real(chain, edge);
    results_add_caveat(answers->results, (Caveat){CAVEAT_NOTE, "endless", chance},
                       "play goes on for ever in %.4g%% of the games, and endless play has no winner", 100 * chance);
}

static void decline_rewards(Answers *answers, const Chain *chain, int list, bool *wanted) {
    const Game *game = answers->plan->game;
    size_t count;
    for (const Reward *reward = chain_rewards(chain, list, &count); count; count--, reward++) {
        if (reward_real(reward) == 0) continue;
        for (SeriesKind kind = SERIES_METRIC; kind < REPORTED_KINDS; kind++) {
            int series = series_of(game, kind, series_at(game, reward->key.series).metric);
            if (wanted[series]) answers_decline(answers, series, "it has no bound, since play goes on for ever");
            wanted[series] = false;
        }
    }
}

bool *answers_note_endless(Answers *answers, const Chain *chain, const Components *components, const bool *is_endless) {
    note_chance(answers, chain, components, is_endless);
    bool *wanted = g_memdup2(answers->wanted, (size_t)series_reported(answers->plan->game));
    for (int state = 0; state < chain_states(chain); state++)
        FOR_EDGES (edge, chain, state)
            if (is_endless[state]) decline_rewards(answers, chain, edge->rewards, wanted);
    return wanted;
}
