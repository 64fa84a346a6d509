// Each seat's chance to win, if all play their best from here on.
#include "runner/bots/optimal/bots.h"
#include "runner/bots/optimal/tracker.h"

#include <math.h>

typedef struct {
    Forecaster base;
    Tracker *tracker;
} SolvedForecaster;

static void see(Forecaster *forecaster, int seat, const Event *event) {
    tracker_see(((SolvedForecaster *)forecaster)->tracker, seat, event);
}

// A view need not show all of an open game, and a situation's values are means over the positions that look alike.
static bool goes_by_nodes(const Strategy *judge) { return judge->is_open && judge->graph && judge->play.graph; }

static void reckon(Forecaster *forecaster, int seat, const View *view, int place, double *chances) {
    Tracker *tracker = ((SolvedForecaster *)forecaster)->tracker;
    const Turn *turn = tracker_turn(tracker, seat, view);
    if (!turn) return;
    const Strategy *judge = tracker_lineup(tracker)->judge;
    const Option *options = strategy_options(judge, turn->judged);
    chances[seat - 1] = 0;
    for (int action = 0; action < turn->judged->action_count; action++)
        chances[seat - 1] = fmax(chances[seat - 1], options[action].value);
    int node = goes_by_nodes(judge) ? strategy_locate(judge, &turn->decision, turn->locator) : 0;
    for (int other = 1; other <= judge->players && (node || turn->judged->outlook); other++) {
        int side = judge->gains.side_of[other];
        if (judge->deciders & seat_bit(other))
            chances[other - 1] = node ? strategy_value_at_node(judge, node, side) : turn->judged->outlook[side];
    }
    tracker_act(tracker, place);
}

static void free_forecaster(Forecaster *forecaster) {
    tracker_free(((SolvedForecaster *)forecaster)->tracker);
    g_free(forecaster);
}

Forecaster *solved_forecaster_new(void *lineup, Table *table) {
    SolvedForecaster *forecaster = g_new(SolvedForecaster, 1);
    *forecaster = (SolvedForecaster){{see, reckon, free_forecaster}, tracker_for_judge(table, lineup)};
    if (goes_by_nodes(((const Lineup *)lineup)->judge)) tracker_keep_positions(forecaster->tracker);
    return &forecaster->base;
}
