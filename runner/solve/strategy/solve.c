// An open game is solved by the starts of its steps (solution.h), unless it is too odd for that. Any other needs its
// whole graph. It is first solved as if every seat saw everything. Then the cheapest honest way is taken:
//
//  1. If the view tells a seat enough to play so, that is the solution.
//  2. Else, in a game without loops, the same is tried with all that the seat has seen and done.
//  3. Else hidden information matters. One decider then has a best response to the dice, and two opposed ones are
//     brought near an equilibrium.
#include "runner/solve/strategy/solve.h"

#include "runner/solve/equations/loops.h"
#include "runner/solve/graph/first_win.h"
#include "runner/solve/graph/play_chain.h"
#include "runner/solve/strategy/regrets.h"
#include "runner/solve/strategy/responses.h"
#include "runner/table/endings.h"

typedef struct {
    const Request *request;
    Walk walk;
    Strategy *strategy;
    const char *obstacle; // to a solution
} Solver;

G_GNUC_PRINTF(2, 3) static bool decline(Solver *solver, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    *solver->walk.halt = monitor_going(solver->walk.monitor)
                             ? (Halt){HALT_DECLINED, g_strdup_vprintf(format, arguments)}
                             : (Halt){HALT_CANCELLED};
    va_end(arguments);
    return false;
}

static char *describe(const Solver *solver, int node, Subject subject, int nth) {
    enum { LONGEST = 400 };
    Stepper *stepper = solver->walk.stepper;
    Position position = position_at(solver->strategy->graph->positions, node - 1);
    stepper->enter(stepper, &position);
    g_autofree char *text = stepper->describe(stepper, subject, nth);
    if (g_utf8_strlen(text, -1) <= LONGEST) return g_steal_pointer(&text);
    *g_utf8_offset_to_pointer(text, LONGEST) = '\0';
    return g_strconcat(text, "...", NULL);
}

static bool pass(Solver *solver, Obstacle obstacle) {
    if (obstacle.kind == OBSTACLE_NONE) return true;
    if (obstacle.kind == OBSTACLE_TOO_HARD || obstacle.kind == OBSTACLE_CANCELLED)
        return decline(solver, LOOPS_TOO_HARD "; " TOO_LARGE_ADVICE);
    const Game *game = solver->request->plan->game;
    const char *aim = game->metrics[game->aim.metric].name;
    g_autofree char *position = describe(solver, obstacle.node, DESCRIBE_POSITION, 0);
    if (obstacle.kind == OBSTACLE_TRAP)
        return decline(solver,
                       "the aim %s has no bound, since play can come to a trap that it never gets out of, as at %s; "
                       "give that a way to end the game",
                       aim, position);
    if (obstacle.kind == OBSTACLE_UNBOUNDED)
        return decline(solver,
                       "the aim %s has no bound, since play can go round and round and gain each time, as at %s; limit "
                       "the rounds, or give each a chance of ending the game",
                       aim, position);
    return decline(solver,
                   "seat %d does better for %s by never ending the game, as at %s; limit the rounds, or let circling "
                   "cost something",
                   graph_node(solver->strategy->graph, obstacle.node)->seat, aim, position);
}

static bool decline_conflict(Solver *solver, Conflict conflict, const char *cause, const char *advice) {
    g_autofree char *view = describe(solver, conflict.nodes[0], DESCRIBE_VIEW, 0);
    g_autoptr(GString) cases = g_string_new(NULL);
    for (int nth = 0; nth < 2; nth++) {
        g_autofree char *position = describe(solver, conflict.nodes[nth], DESCRIBE_POSITION, 0),
                        *action = describe(solver, conflict.nodes[nth], DESCRIBE_ACTION, conflict.actions[nth]);
        g_string_append_printf(cases, "\n    %s is best at %s", action, position);
    }
    return decline(
        solver,
        "hidden information matters, %s\n  Seat %d sees %s in two positions that need different actions:%s\n  %s%s",
        cause, graph_node(solver->strategy->graph, conflict.nodes[0])->seat, view, cases->str,
        solver->strategy->is_open ? ""
                                  : "If the seat may know the difference, put it in the view, or declare open = true "
                                    "(not where seats move at the same time). Otherwise: ",
        advice);
}

static bool take_best_play(Solver *solver, const GArray *placements) {
    Strategy *strategy = solver->strategy;
    // Choices that settled have just passed every side's best response. Any others must be measured.
    double gaps[MAX_PLAYERS] = {0};
    bool changed = group_apply(strategy, placements);
    if ((changed || !strategy->play.settled) &&
        !pass(solver, best_play_measure(&strategy->play, solver->walk.monitor, gaps)))
        return false;
    for (int seat = 1; seat <= strategy->players; seat++)
        if (strategy->graph->deciders & seat_bit(seat)) strategy->gaps[seat] = gaps[strategy->gains.side_of[seat]];
    return !solver->request->appraises || group_appraise_by_visits(strategy, placements, solver->walk.monitor) ||
           pass(solver, (Obstacle){OBSTACLE_TOO_HARD});
}

// Where the sides are not opposed, one's choice among equal actions can matter to another. This leaves as good only
// those that are the same as the chosen one to every side.
static void narrow_good_actions(Strategy *strategy) {
    for (int node = 0; strategy->gains.sides > 1 && !strategy->gains.opposed && node < graph_size(strategy->graph);
         node++) {
        if (!graph_node(strategy->graph, node)->seat || best_play_is_doomed(&strategy->play, node)) continue;
        const Edge *edges = chain_edges(strategy->graph->chain, node), *chosen = edges + strategy->play.choices[node];
        bool *is_good = strategy->play.is_good + graph_first_edge(strategy->graph, node);
        for (int action = 0; action < graph_edge_count(strategy->graph, node); action++)
            for (int side = 0; side < strategy->gains.sides; side++)
                is_good[action] &= best_play_edge_value(&strategy->play, edges + action, side) ==
                                   best_play_edge_value(&strategy->play, chosen, side);
    }
}

// One node may lie in several situations here, so the choice among equal actions cannot be written back into the best
// play and measured. It must be the same as before, or not matter to any other side.
static bool take_best_play_by_histories(Solver *solver, const Histories *histories, Conflict *conflict) {
    Strategy *strategy = solver->strategy;
    narrow_good_actions(strategy);
    if (!group_choose(strategy, histories->placements, conflict)) return false;
    g_autofree double *weights = histories_weigh(histories, strategy);
    group_appraise(strategy, histories->placements, weights);
    if (histories->deciders <= 2) respond_measure(strategy, histories, solver->walk.monitor);
    return true;
}

// The view tells a seat how to play, but perhaps not what is still to come, such as how many rounds are left. Its
// history does. That is only a refinement, so it is done without if the histories are many.
static void refine_values(Solver *solver, GArray **placements) {
    enum { FEW_HISTORIES = 500000 };
    Strategy *strategy = solver->strategy;
    if (strategy->is_open || graph_has_loops(strategy->graph) || !group_values_vary(strategy, *placements)) return;
    g_auto(Halt) halt = {0};
    Walk walk = {solver->walk.stepper, FEW_HISTORIES, solver->walk.monitor, &halt, ""};
    g_autoptr(Histories) histories = histories_find(strategy, &walk);
    Conflict conflict;
    if (histories && take_best_play_by_histories(solver, histories, &conflict)) return;
    g_array_unref(*placements);
    *placements = group_by_view(strategy, false);
    group_choose(strategy, *placements, &conflict);
    take_best_play(solver, *placements);
}

static bool solve_by_histories(Solver *solver, Conflict conflict) {
    Strategy *strategy = solver->strategy;
    if (graph_has_loops(strategy->graph))
        return decline_conflict(solver, conflict, "and the game has loops",
                                "limit the rounds, so that no position can come up twice, or use the bot `search`.");
    g_autoptr(Histories) histories = histories_find(strategy, &solver->walk);
    if (!histories) return false;
    if (take_best_play_by_histories(solver, histories, &conflict)) return true;
    if (histories->deciders > 1 && !strategy->gains.opposed)
        return decline_conflict(solver, conflict,
                                "and the seats are not two opposed ones, whose aims add up to the same in every game",
                                "use the bot `best_response` or `search`.");
    best_play_clear(&strategy->play);
    if (histories->deciders == 1) {
        respond_alone(strategy, histories);
        respond_measure(strategy, histories, solver->walk.monitor);
    } else {
        strategy->wanted_gap = solver->request->gap;
        regrets_balance(strategy, histories, solver->walk.monitor);
    }
    g_autofree double *weights = histories_weigh(histories, strategy);
    respond_appraise(strategy, histories, weights);
    return monitor_going(solver->walk.monitor) || pass(solver, (Obstacle){OBSTACLE_CANCELLED});
}

static bool find_best_play(Solver *solver) {
    Strategy *strategy = solver->strategy;
    best_play_clear(&strategy->play);
    memset(strategy->gaps, 0, sizeof strategy->gaps);
    return pass(solver, best_play_find(&strategy->play, strategy->graph, &strategy->gains, solver->walk.monitor));
}

static bool fit_to_knowledge(Solver *solver) {
    g_autoptr(GArray) placements = group_by_view(solver->strategy, solver->request->advises);
    Conflict conflict;
    if (!group_choose(solver->strategy, placements, &conflict)) return solve_by_histories(solver, conflict);
    if (!take_best_play(solver, placements)) return false;
    if (solver->request->advises && strategy_total_gap(solver->strategy) == 0) refine_values(solver, &placements);
    return walk_going(&solver->walk);
}

// Where going by the view has upset another side's best play, it is done again with less freedom.
static bool find_strategy(Solver *solver) {
    Strategy *strategy = solver->strategy;
    if (!find_best_play(solver) || !fit_to_knowledge(solver)) return false;
    if (strategy->gains.sides == 1 || strategy->gains.opposed || strategy_total_gap(strategy) == 0) return true;
    if (!find_best_play(solver)) return false;
    narrow_good_actions(strategy);
    return fit_to_knowledge(solver);
}

// Only seats that play to win have a worth for endless play. With any other aim, the game lacks a rule for it.
static bool check_ending(Solver *solver) {
    Strategy *strategy = solver->strategy;
    const Graph *graph = strategy->graph;
    int node = best_play_find_endless(&strategy->play);
    if (node == NO_NODE_FOUND) return true;
    strategy->endless_at = describe(solver, node, DESCRIBE_POSITION, 0);
    if (plays_to_win(solver->request->plan->game)) return true;
    if (graph_node(graph, node)->seat && components_can_end(&graph->components, graph->chain))
        return pass(solver, (Obstacle){OBSTACLE_NEVER_ENDING, node});
    return decline(solver, "best play may never end, as at %s; limit the rounds, or give that a way to end the game",
                   strategy->endless_at);
}

static void begin_walk(Solver *solver, Stepper *stepper, bool by_steps) {
    const Request *request = solver->request;
    solver->walk =
        (Walk){stepper, request->plan->limits.states, request->monitor, solver->walk.halt, TOO_LARGE_ADVICE, by_steps};
    solver->walk.could_be_open = !request->plan->game->aim.is_open && !request->needs_whole_graph;
    solver->walk.obstacle = solver->obstacle;
}

static bool explore(Solver *solver, Stepper *stepper) {
    Strategy *strategy = solver->strategy;
    g_clear_pointer(&strategy->graph, graph_free);
    gains_clear(&strategy->gains);
    begin_walk(solver, stepper, false);
    strategy->graph = graph_explore(&solver->walk);
    if (!strategy->graph) return false;
    strategy->deciders = strategy->graph->deciders;
    return gains_find(&strategy->gains, strategy->graph, solver->request->plan, solver->walk.monitor,
                      solver->walk.halt);
}

static bool solve_whole_graph(Solver *solver) {
    const Request *request = solver->request;
    g_autoptr(Stepper) marking = NULL;
    bool is_explored = explore(solver, request->stepper);
    if (is_explored && solver->strategy->gains.wins_repeat) {
        marking = first_win_stepper_new(request->stepper, request->plan->game);
        is_explored = explore(solver, marking);
    }
    return is_explored && find_strategy(solver) && check_ending(solver);
}

static bool adopt_solution(Strategy *strategy) {
    strategy->deciders = strategy->solution->facts.deciders;
    strategy->gains = gains_without_amounts(&strategy->solution->gains);
    return true;
}

Strategy *strategy_solve(const Request *request, Halt *halt) {
    g_autoptr(Strategy) strategy = strategy_begin(request->plan);
    Solver solver = {request, {.halt = halt}, strategy};
    begin_walk(&solver, request->stepper, true);
    int64_t positions = request->monitor->positions;
    strategy->solution = request->known ? request->known
                         : strategy->is_open && !request->needs_whole_graph
                             ? solution_find(&solver.walk, request->plan, request->sharing, &solver.obstacle)
                             : NULL;
    // How far a search in vain has come depends on the threads.
    if (!strategy->solution) request->monitor->positions = positions;
    bool is_solved =
        strategy->solution ? adopt_solution(strategy) : walk_going(&solver.walk) && solve_whole_graph(&solver);
    return is_solved ? g_steal_pointer(&strategy) : NULL;
}
