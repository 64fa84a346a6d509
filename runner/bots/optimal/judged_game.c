#include "runner/bots/optimal/judged_game.h"

#include "runner/bots/optimal/tracker.h"

typedef struct {
    Witness witness;
    const Lineup *lineup;
    int seat;
    GArray *decisions;
    Tracker *tracker;
} Judging;

static void open_tracker(Witness *witness, Table *again) {
    Judging *judging = (Judging *)witness;
    judging->tracker = tracker_for_judge(again, judging->lineup);
}

static void see(Witness *witness, int seat, const Event *event) {
    tracker_see(((Judging *)witness)->tracker, seat, event);
}

static void ask(Witness *witness, int seat, const View *view, int place) {
    const Judging *judging = (Judging *)witness;
    const Turn *turn = tracker_turn(judging->tracker, seat, view);
    if (turn && seat == judging->seat) {
        JudgedDecision decision = {*turn->judged, place};
        decision.situation.own_options = g_memdup2(strategy_options(judging->lineup->judge, turn->judged),
                                                   turn->judged->action_count * sizeof(Option));
        g_array_append_val(judging->decisions, decision);
    }
    if (turn && place != NOT_YET_CHOSEN) tracker_act(judging->tracker, place);
}

static void close_tracker(Witness *witness) { tracker_free(((Judging *)witness)->tracker); }

static void decision_clear(gpointer decision) { g_free(((JudgedDecision *)decision)->situation.own_options); }

GArray *judge_game(const Table *table, int seat, const Lineup *lineup, char **reason) {
    g_autoptr(GArray) decisions = g_array_new(false, false, sizeof(JudgedDecision));
    g_array_set_clear_func(decisions, decision_clear);
    Judging judging = {{open_tracker, see, ask, close_tracker}, lineup, seat, decisions};
    *reason = rerun_game(table, &judging.witness);
    return *reason ? NULL : g_steal_pointer(&decisions);
}
