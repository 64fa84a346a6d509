// Components are solved level by level, from the end of the game, and those of one level side by side. Outside loops,
// each node simply takes its best edge.
//
// What a loop may spend must not depend on the threads, so each of a level gets an equal share of the budget. One that
// fails with that is tried again by itself, with all that is left.
#include "runner/solve/graph/best_play.h"

#include "runner/solve/graph/loop_play.h"
#include "runner/solve/graph/traps.h"
#include "runner/solve/model/jobs.h"

enum { NODES_OF_A_JOB = 1024, LOOP_NODES_OF_A_JOB = 128 };

typedef struct {
    Solver *solvers; // by worker
    LoopBudget budget;

    // Of the loops of the level at hand.
    int first; // a component
    LoopBudget share;
    bool *has_failed;
    _Atomic int64_t quick_elimination, full_elimination; // that they have spent
} Schedule;

static void choose_at_node(const Solver *solver, int node, int side) {
    BestPlay *play = solver->play;
    const Edge *edges = chain_edges(play->graph->chain, node);
    int count = graph_edge_count(play->graph, node), *choice = &play->choices[node];
    double best = -INFINITY;
    for (int action = 0; action < count; action++) best = fmax(best, best_play_edge_value(play, &edges[action], side));
    double enough = best - gains_tolerance(play->gains, side, best);
    if (best_play_edge_value(play, &edges[*choice], side) < enough)
        for (*choice = 0; best_play_edge_value(play, &edges[*choice], side) < enough;) ++*choice;
    for (int action = 0; solver->is_first && action < count; action++)
        play->is_good[graph_first_edge(play->graph, node) + action] =
            best_play_edge_value(play, &edges[action], side) >= enough;
}

static void solve_node(const Solver *solver, int node) {
    BestPlay *play = solver->play;
    const Chain *chain = play->graph->chain;
    int seat = graph_node(play->graph, node)->seat;
    if (best_play_is_doomed(play, node)) return;
    if (seat && is_free(solver, play->gains->side_of[seat])) choose_at_node(solver, node, play->gains->side_of[seat]);
    for (int side = 0; side < play->gains->sides; side++) {
        double value = seat ? best_play_edge_value(play, chain_edges(chain, node) + play->choices[node], side) : 0;
        if (!seat)
            FOR_EDGES (edge, chain, node) value += chain_real(chain, edge) * best_play_edge_value(play, edge, side);
        play->values[(size_t)node * play->gains->sides + side] = value;
    }
}

static void solve_nodes(void *context, int worker G_GNUC_UNUSED, int first, int end) {
    const Solver *solver = context;
    const Components *components = &solver->play->graph->components;
    for (int at = components->starts[first]; at < components->starts[end]; at++)
        solve_node(solver, components->states[at]);
}

static Obstacle solve_loop(Solver *solver, int nth, LoopBudget *budget) {
    const Graph *graph = solver->play->graph;
    Component component = components_at(&graph->components, graph->chain, nth);
    solver->subgame.budget = budget;
    return loop_play_find(solver, &component);
}

static void try_loops(void *context, int worker, int first, int end) {
    Schedule *schedule = context;
    for (int nth = first; nth < end; nth++) {
        LoopBudget left = schedule->share;
        schedule->has_failed[nth - schedule->first] = solve_loop(&schedule->solvers[worker], nth, &left).kind;
        int64_t quick = schedule->share.quick_elimination - left.quick_elimination,
                full = schedule->share.full_elimination - left.full_elimination;
        if (quick) schedule->quick_elimination += quick;
        if (full) schedule->full_elimination += full;
    }
}

static Obstacle solve_loops(Schedule *schedule, int first, int end) {
    LoopBudget *budget = &schedule->budget;
    int count = end - first;
    if (count <= 1) return count ? solve_loop(schedule->solvers, first, budget) : (Obstacle){OBSTACLE_NONE};
    g_autofree bool *has_failed = schedule->has_failed = g_new(bool, count);
    schedule->first = first;
    schedule->share =
        (LoopBudget){budget->monitor, budget->quick_elimination / count, budget->full_elimination / count};
    jobs_share_components(budget->monitor, &schedule->solvers->play->graph->components, first, end, LOOP_NODES_OF_A_JOB,
                          try_loops, schedule);
    budget->quick_elimination -= atomic_exchange(&schedule->quick_elimination, 0);
    budget->full_elimination -= atomic_exchange(&schedule->full_elimination, 0);
    Obstacle obstacle = {OBSTACLE_NONE};
    for (int nth = end - 1; nth >= first && !obstacle.kind; nth--)
        if (has_failed[nth - first]) obstacle = solve_loop(schedule->solvers, nth, budget);
    return obstacle;
}

static Obstacle solve(BestPlay *play, uint64_t free_sides, bool is_first, Monitor *monitor) {
    const Components *components = &play->graph->components;
    int workers = count_workers(monitor);
    g_autofree Solver *solvers = g_new(Solver, workers);
    for (int worker = 0; worker < workers; worker++)
        solvers[worker] = (Solver){play, monitor, free_sides, is_first, subgame_new(play->graph, play->gains)};
    Schedule schedule = {solvers, loop_budget_new(monitor)};
    Obstacle obstacle = {OBSTACLE_NONE};
    for (int level = components->level_count - 1; level >= 0 && !obstacle.kind; level--) {
        const int *firsts = components_level(components, level);
        monitor_set_share(monitor, graph_size(play->graph) - components->starts[firsts[KINDS]],
                          graph_size(play->graph));
        jobs_share_components(monitor, components, firsts[KIND_LONE], firsts[KIND_LOOP], NODES_OF_A_JOB, solve_nodes,
                              solvers);
        obstacle = solve_loops(&schedule, firsts[KIND_LOOP], firsts[KINDS]);
    }
    for (Solver *solver = solvers; solver < solvers + workers; solver++) {
        play->settled &= !solver->is_unsettled;
        play->idles |= solver->idles;
        subgame_clear(&solver->subgame);
    }
    return obstacle;
}

static BestPlay best_play_new(const Graph *graph, const Gains *gains) {
    size_t nodes = (size_t)graph_size(graph);
    return (BestPlay){
        graph, gains, g_new0(int, nodes), g_new0(double, nodes * gains->sides), g_new0(bool, graph->chain->edges->len),
        true};
}

Obstacle best_play_find(BestPlay *play, const Graph *graph, const Gains *gains, Monitor *monitor) {
    *play = best_play_new(graph, gains);
    monitor_set_phase(monitor, PHASE_BEST_PLAY);
    Obstacle obstacle = components_can_end(&graph->components, graph->chain) ? (Obstacle){0} : traps_survey(play);
    if (!obstacle.kind) obstacle = solve(play, UINT64_MAX >> (64 - gains->sides), true, monitor);
    if (!obstacle.kind && play->idles) traps_prefer_endings(play);
    for (int side = 0; !obstacle.kind && play->idles && gains->opposed && side < gains->sides; side++)
        traps_invite_errors(play, side);
    return obstacle;
}

void best_play_clear(BestPlay *play) {
    g_free(play->choices);
    g_free(play->values);
    g_free(play->is_good);
    *play = (BestPlay){0};
}

Obstacle best_play_measure(BestPlay *play, Monitor *monitor, double *gaps) {
    size_t nodes = (size_t)graph_size(play->graph);
    monitor_set_phase(monitor, PHASE_PROOF);
    Obstacle obstacle = solve(play, 0, false, monitor);
    for (int side = 0; side < play->gains->sides && !obstacle.kind; side++) {
        BestPlay response = {play->graph, play->gains, g_memdup2(play->choices, nodes * sizeof(int)),
                             g_memdup2(play->values, nodes * play->gains->sides * sizeof(double))};
        obstacle = solve(&response, UINT64_C(1) << side, false, monitor);
        double gain = response.values[side] - play->values[side];
        gaps[side] = gain > gains_tolerance(play->gains, side, play->values[side]) ? gain : 0;
        best_play_clear(&response);
    }
    return obstacle;
}
