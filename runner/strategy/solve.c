// The game is first solved as if every seat saw everything. Then the cheapest honest way is taken:
//
//  1. If the view tells a seat enough to play so, that is the solution.
//  2. Else, in a game without loops, the same is tried with all that the seat has seen and done.
//  3. Else hidden information matters. One decider then has a best response to the dice, and two opposed ones are
//     brought near an equilibrium.
#include "runner/strategy/solve.h"

#include "runner/exact/loops.h"
#include "runner/strategy/regrets.h"
#include "runner/strategy/responses.h"

typedef struct {
    const Request *request;
    Walk walk;
    Strategy *strategy;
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

static bool has_loops(const Graph *graph) {
    for (int nth = 0; nth < graph->components.count; nth++) {
        Component component = components_at(&graph->components, graph->chain, nth);
        if (component_is_loop(&component)) return true;
    }
    return false;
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

// One node may lie in several situations here, so the choice among equal actions cannot be written back into the best
// play and measured. It must be the same as before, or not matter to any other side.
static bool histories_suffice(Strategy *strategy, const Histories *histories, Conflict *conflict) {
    for (int node = 0; strategy->gains.sides > 1 && !strategy->gains.opposed && node < graph_size(strategy->graph);
         node++) {
        if (!graph_node(strategy->graph, node)->seat) continue;
        const Edge *edges = chain_edges(strategy->graph->chain, node), *chosen = edges + strategy->play.choices[node];
        bool *is_good = strategy->play.is_good + graph_first_edge(strategy->graph, node);
        for (int action = 0; action < graph_edge_count(strategy->graph, node); action++)
            for (int side = 0; side < strategy->gains.sides; side++)
                is_good[action] &= best_play_edge_value(&strategy->play, edges + action, side) ==
                                   best_play_edge_value(&strategy->play, chosen, side);
    }
    return group_choose(strategy, histories->placements, conflict);
}

static bool take_best_play_by_histories(Strategy *strategy, const Histories *histories, Conflict *conflict) {
    if (!histories_suffice(strategy, histories, conflict)) return false;
    g_autofree double *weights = histories_weigh(histories, strategy);
    group_appraise(strategy, histories->placements, weights);
    if (histories->deciders <= 2) respond_measure(strategy, histories);
    return true;
}

// The view tells a seat how to play, but perhaps not what is still to come, such as how many rounds are left. Its
// history does. That is only a refinement, so it is done without if the histories are many.
static void refine_values(Solver *solver, GArray **placements) {
    enum { FEW_HISTORIES = 500000 };
    Strategy *strategy = solver->strategy;
    if (strategy->is_open || has_loops(strategy->graph) || !group_values_vary(strategy, *placements)) return;
    g_auto(Halt) halt = {0};
    Walk walk = {solver->walk.stepper, FEW_HISTORIES, solver->walk.monitor, &halt, ""};
    g_autoptr(Histories) histories = histories_find(strategy, &walk);
    Conflict conflict;
    if (histories && take_best_play_by_histories(strategy, histories, &conflict)) return;
    g_array_unref(*placements);
    *placements = group_by_view(strategy, false);
    group_choose(strategy, *placements, &conflict);
    take_best_play(solver, *placements);
}

static bool solve_by_histories(Solver *solver, Conflict conflict) {
    Strategy *strategy = solver->strategy;
    if (has_loops(strategy->graph))
        return decline_conflict(solver, conflict, "and the game has loops",
                                "limit the rounds, so that no position can come up twice, or use the bot `search`.");
    g_autoptr(Histories) histories = histories_find(strategy, &solver->walk);
    if (!histories) return false;
    if (take_best_play_by_histories(strategy, histories, &conflict)) return true;
    if (histories->deciders > 1 && !strategy->gains.opposed)
        return decline_conflict(
            solver, conflict, "and the seats are not two opposed ones, whose aims add up to the same in every game",
            strategy->can_lack_winner && histories->deciders == 2
                ? "some games have no winner, so make a draw t:win(1, 2), or use the bot `best_response` or `search`."
                : "use the bot `best_response` or `search`.");
    best_play_clear(&strategy->play);
    if (histories->deciders == 1) {
        respond_alone(strategy, histories);
        respond_measure(strategy, histories);
    } else {
        strategy->wanted_gap = solver->request->gap;
        regrets_balance(strategy, histories, solver->walk.monitor);
    }
    g_autofree double *weights = histories_weigh(histories, strategy);
    respond_appraise(strategy, histories, weights);
    return monitor_going(solver->walk.monitor) || pass(solver, (Obstacle){OBSTACLE_CANCELLED});
}

Strategy *strategy_solve(const Request *request, Halt *halt) {
    const Plan *plan = request->plan;
    Solver solver = {request, {request->stepper, plan->limits.states, request->monitor, halt, TOO_LARGE_ADVICE}};
    Graph *graph = graph_explore(&solver.walk);
    if (!graph) return NULL;
    g_autoptr(Strategy) strategy = solver.strategy = strategy_begin(graph, plan);
    if (!components_can_end(&graph->components, graph->chain)) {
        *halt = (Halt){HALT_FAULT, g_strdup_printf(NEVER_ENDS, plan->game->name)};
        return NULL;
    }
    if (!gains_find(&strategy->gains, graph, plan, halt) ||
        !pass(&solver, best_play_find(&strategy->play, graph, &strategy->gains, request->monitor)))
        return NULL;
    strategy->can_lack_winner = graph_can_lack_winner(graph, plan);
    g_autoptr(GArray) placements = group_by_view(strategy, request->advises);
    Conflict conflict;
    if (!group_choose(strategy, placements, &conflict))
        solve_by_histories(&solver, conflict);
    else if (take_best_play(&solver, placements) && request->advises)
        refine_values(&solver, &placements);
    return halt->kind == HALT_NONE ? g_steal_pointer(&strategy) : NULL;
}
