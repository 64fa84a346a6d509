#include "runner/bots/optimal/tracker.h"

#include "runner/lua/calls/messages.h"
#include "runner/lua/stepper/position_finder.h"
#include "runner/solve/strategy/playbook.h"

struct Tracker {
    Table *table;
    Lineup lineup;
    PositionFinder *finder; // only where positions are needed, since it plays every game a second time
    uint64_t play;          // the table's count of them, for the game that the recalls are of
    Recall recalls[MAX_PLAYERS];
    GString *view;
    Turn turn;
    Oracles oracles;
};

static bool goes_by_positions(const Strategy *strategy) {
    if (strategy && strategy->playbook) return !playbook_is_whole(strategy->playbook);
    return strategy && (strategy->solution || interner_count(strategy->places));
}

static bool needs_positions(const Lineup *lineup) {
    for (int seat = 1; seat <= lineup->plan->players; seat++)
        if (goes_by_positions(lineup->plays[seat])) return true;
    return goes_by_positions(lineup->judge) || (lineup->judge && lineup->judge->losses_vary);
}

Tracker *tracker_new(Table *table, const Lineup *lineup) {
    Tracker *tracker = g_new(Tracker, 1);
    *tracker = (Tracker){table, *lineup, needs_positions(lineup) ? position_finder_new(table) : NULL, UINT64_MAX,
                         .view = g_string_new(NULL)};
    return tracker;
}

Tracker *tracker_for_judge(Table *table, const Lineup *whole) {
    Lineup judging = lineup_part_of(whole);
    judging.judge = whole->judge;
    return tracker_new(table, &judging);
}

void tracker_free(Tracker *tracker) {
    g_clear_pointer(&tracker->finder, position_finder_free);
    oracles_give_back(&tracker->lineup, &tracker->oracles);
    g_string_free(tracker->view, true);
    g_free(tracker);
}

void tracker_keep_positions(Tracker *tracker) {
    if (!tracker->finder) tracker->finder = position_finder_new(tracker->table);
}

const Lineup *tracker_lineup(const Tracker *tracker) { return &tracker->lineup; }

static Recall *recalls_of(Tracker *tracker) {
    if (tracker->play != tracker->table->plays) lineup_start(&tracker->lineup, tracker->recalls);
    tracker->play = tracker->table->plays;
    return tracker->recalls;
}

void tracker_see(Tracker *tracker, int seat, const Event *event) {
    const ScriptEvent *shown = (const ScriptEvent *)event;
    lineup_see(&tracker->lineup, recalls_of(tracker),
               &(Sighting){seat == EVERY_SEAT ? UINT64_MAX : seat_bit(seat), shown->fields, shown->size});
}

static Position locate(void *context) {
    const Tracker *tracker = context;
    Position position = {"", 0};
    if (tracker->finder && !tracker->table->stopped) position_find(tracker->finder, &position);
    return position;
}

static Position locate_start(void *tracker) { return position_find_start(((const Tracker *)tracker)->finder); }

const Turn *tracker_turn(Tracker *tracker, int seat, const View *view) {
    const ScriptView *asked = (const ScriptView *)view;
    script_view_key(asked, tracker->view);
    tracker->turn = (Turn){{seat, asked->legal.count, DECIDER_CALLER, tracker->view->str, tracker->view->len, SIZE_MAX},
                           {locate, tracker, locate_start},
                           tracker->table->trial};
    if (lineup_find(&tracker->lineup, &tracker->oracles, recalls_of(tracker), &tracker->turn)) return &tracker->turn;
    table_fail(tracker->table, UNMET_DECISION, tracker->lineup.plan->game->name, seat);
    return NULL;
}

void tracker_act(Tracker *tracker, int action) {
    lineup_act(&tracker->lineup, tracker->recalls, &tracker->turn, action);
}
