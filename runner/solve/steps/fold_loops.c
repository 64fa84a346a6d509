// Best play does not care how often chance goes round, as in throwing again on a tie, but only where it comes out.
//
// An *entry* is a state of a loop that play can come to from outside. The chance that it leaves by an edge is that
// edge's own, times the visits to the edge's state. These are fractions, so the game keeps its exact answers.
#include "runner/solve/steps/fold_loops.h"

#include "runner/solve/equations/elimination.h"
#include "runner/solve/model/components.h"
#include "runner/solve/model/rewards.h"
#include "runner/table/endings.h"

#include <math.h>

enum { WORK_FOR_AN_EDGE = 2000, DROPPED = -1 };

typedef struct {
    bool is_entry, is_in_loop;
    guint first, end; // its new edges
    int number;       // among the states that stay, or DROPPED
} State;

typedef struct {
    ChainBuilder *builder;
    const Chain *draft;
    StateNote *notes;
    const Game *game;
    State *states;
    GArray *edges;
    FoldedRewards rewards;
} Folder;

static bool can_fold(Folder *folder, const Component *loop) {
    for (int member = 0; member < loop->size; member++) {
        const StateNote *note = &folder->notes[loop->states[member]];
        if (note->seat && !note->is_forced) return false;
        FOR_EDGES (edge, folder->draft, loop->states[member]) {
            if (edge->rewards == NO_REWARDS || component_member(loop, edge) == loop->size) continue;
            folder->rewards.had_rewards = true;
            size_t count;
            for (const Reward *reward = chain_rewards(folder->draft, edge->rewards, &count); count; count--, reward++) {
                if (reward->key.series != folder->game->aim.metric) continue;
                if (plays_to_win(folder->game)) return false;
                folder->rewards.largest_gain = MAX(folder->rewards.largest_gain, fabs(reward_real(reward)));
            }
        }
    }
    return component_can_be_left(loop);
}

static void add_way_out(Folder *folder, Edge edge, Chance chance) {
    if (chance.large && exact_get_ratio(chance.large->q, &chance.small)) chance.large = NULL;
    edge.chance = builder_number_chance(folder->builder, &chance);
    g_array_append_val(folder->edges, edge);
}

// The commonest loop is one throw that is repeated. False if that needs more than 64 bits, or gives rewards.
static bool fold_lone_state(Folder *folder, int at) {
    Ratio leaving = {0, 1};
    FOR_EDGES (edge, folder->draft, at) {
        const Chance *own = chain_chance(folder->draft, edge->chance);
        if (edge->to == at ? edge->rewards != NO_REWARDS : own->large || !chances_add(leaving, own->small, &leaving))
            return false;
    }
    guint first = folder->edges->len;
    FOR_EDGES (edge, folder->draft, at) {
        Ratio chance;
        if (edge->to == at) continue;
        if (!chances_multiply(chain_chance(folder->draft, edge->chance)->small, (Ratio){leaving.den, leaving.num},
                              &chance)) {
            folder->edges->len = first;
            return false;
        }
        add_way_out(folder, *edge, (Chance){ratio_reduced(chance)});
    }
    folder->states[at] = (State){true, true, first, folder->edges->len};
    return true;
}

static void add_gains(const Folder *folder, const Edge *edge, double times, GArray *gains) {
    size_t count;
    for (const Reward *reward = chain_rewards(folder->draft, edge->rewards, &count); count; count--, reward++)
        if (reward->key.series == folder->game->aim.metric)
            g_array_append_vals(gains, &(Reward){reward->key, {0, 1}, times * reward_real(reward)}, 1);
}

// The terms of the equations are in the order of the loop's edges.
static void add_ways_out(Folder *folder, const Component *loop, const Term *term, Arithmetic *fractions,
                         const Number *visits) {
    guint first = folder->edges->len;
    g_autoptr(GArray) gains = g_array_sized_new(false, false, sizeof(Reward), 1);
    for (int member = 0; member < loop->size && arithmetic_going(fractions); member++)
        FOR_EDGES (edge, folder->draft, loop->states[member]) {
            bool leaves = term->member == loop->size;
            Number times = {0};
            if (leaves || edge->rewards != NO_REWARDS)
                number_add_product(fractions, &times, visits[member], term->weight);
            if (times.exact && !arithmetic_catch_up(fractions)) number_clear(fractions, &times);
            if (times.exact && leaves) add_way_out(folder, *edge, (Chance){{0, 1}, &times.exact->fraction});
            if (times.exact && !leaves) add_gains(folder, edge, exact_real(times.exact->fraction.q), gains);
            number_clear(fractions, &times);
            term++;
        }
    rewards_sum(gains);
    int mean = builder_number_rewards(folder->builder, &g_array_index(gains, Reward, 0), gains->len);
    for (guint at = first; at < folder->edges->len; at++) {
        Edge *edge = &g_array_index(folder->edges, Edge, at);
        edge->rewards = builder_join_rewards(folder->builder, mean, edge->rewards);
    }
}

static bool fold_entries(Folder *folder, const Component *loop, const Loop *equations, Arithmetic *fractions) {
    g_autoptr(Elimination) elimination = elimination_new(equations, fractions, 0);
    for (int member = 0; elimination && member < loop->size && arithmetic_going(fractions); member++) {
        State *state = &folder->states[loop->states[member]];
        state->is_in_loop = true;
        if (!state->is_entry) continue;
        Number *visits = g_new0(Number, loop->size);
        visits[member] = number_of_ratio(fractions, (Ratio){1, 1});
        elimination_visits(elimination, visits);
        state->first = folder->edges->len;
        add_ways_out(folder, loop, equations->terms, fractions, visits);
        state->end = folder->edges->len;
        numbers_free(fractions, visits, (size_t)loop->size);
    }
    return elimination && arithmetic_catch_up(fractions);
}

static bool fold_loop(Folder *folder, const Component *loop) {
    if (loop->size == 1 && fold_lone_state(folder, loop->states[0])) return true;
    size_t edges = component_edges(loop);
    Monitor alone = {0};
    g_auto(Arithmetic) fractions = arithmetic_new(true, MIN(WORK_FOR_AN_EDGE * (int64_t)edges, FRACTION_WORK), &alone);
    g_auto(Loop) equations = {0};
    loop_fill(&equations, loop, numbers_of_reals(chain_reals(folder->draft)), NULL);
    Term *term = equations.terms;
    for (int member = 0; member < loop->size; member++)
        FOR_EDGES (edge, folder->draft, loop->states[member]) {
            g_auto(Fraction) chance = chance_fraction(chain_chance(folder->draft, edge->chance));
            term++->weight = number_of(&fractions, chance.q);
        }
    bool is_folded = fold_entries(folder, loop, &equations, &fractions);
    for (size_t at = 0; at < edges; at++) number_clear(&fractions, &equations.terms[at].weight);
    return is_folded;
}

// The components come in the order of play, so the ways into each are known by its turn.
static bool fold_component(Folder *folder, const Component *component) {
    for (int member = 0; member < component->size; member++)
        FOR_EDGES (edge, folder->draft, component->states[member])
            if (edge->to >= 0 && component_member(component, edge) == component->size)
                folder->states[edge->to].is_entry = true;
    if (component_is_loop(component)) return can_fold(folder, component) && fold_loop(folder, component);
    State *state = &folder->states[component->states[0]];
    state->first = folder->edges->len;
    state->end = g_array_append_vals(folder->edges, chain_edges(folder->draft, component->states[0]),
                                     (guint)component_edges(component))
                     ->len;
    return true;
}

static void rebuild(const Folder *folder, int count) {
    for (int at = 0, number = 0; at < count; at++)
        folder->states[at].number = folder->states[at].is_entry ? number++ : DROPPED;
    builder_rewind(folder->builder, 0);
    for (int at = 0; at < count; at++) {
        const State *state = &folder->states[at];
        if (state->number == DROPPED) continue;
        StateNote note = state->is_in_loop ? (StateNote){0, folder->notes[at].origin} : folder->notes[at];
        for (guint nth = state->first; nth < state->end; nth++) {
            const Edge *edge = &g_array_index(folder->edges, Edge, nth);
            Target target = {edge->to < 0 ? edge->to : folder->states[edge->to].number, edge->rewards,
                             note.seat ? (int)nth : 0};
            builder_add_product(folder->builder, target, (Ratio){1, 1}, edge->chance);
        }
        builder_end_state(folder->builder);
        folder->notes[state->number] = note;
    }
}

bool fold_loops(ChainBuilder *builder, StateNote *notes, const Game *game, FoldedRewards *rewards) {
    const Chain *draft = builder_chain(builder);
    g_auto(Components) components = components_find(draft);
    g_autofree State *states = g_new0(State, chain_states(draft));
    g_autoptr(GArray) edges = g_array_sized_new(false, false, sizeof(Edge), draft->edges->len);
    Folder folder = {builder, draft, notes, game, states, edges};
    states[0].is_entry = true;
    for (int nth = 0; nth < components.count; nth++) {
        Component component = components_at(&components, draft, nth);
        if (!fold_component(&folder, &component)) return false;
    }
    rebuild(&folder, chain_states(draft));
    *rewards = folder.rewards;
    return true;
}
