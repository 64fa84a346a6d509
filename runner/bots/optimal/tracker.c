#include "runner/bots/optimal/tracker.h"

#include "runner/lua/calls/messages.h"
#include "runner/lua/stepper/position_finder.h"
#include "runner/solve/strategy/playbook.h"

// What the trackers of one table and one whole lineup have in common.
typedef struct {
    const Lineup *whole;
    int trackers;
    PositionFinder *finder; // only where positions are needed, since it plays every game a second time
    Oracles oracles;
} Kit;

static GQuark kit_quark(void) { return g_quark_from_static_string("kit"); }

struct Tracker {
    Table *table;
    Lineup lineup;
    Kit *kit;
    uint64_t play; // the table's count of them, for the game that the recalls are of
    Recall recalls[MAX_PLAYERS];
    GString *view;
    Turn turn;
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

static Kit *take_kit(Table *table, const Lineup *whole) {
    Kit *first = g_dataset_id_get_data(table, kit_quark()),
        *kit = first && first->whole == whole ? first : g_memdup2(&(Kit){whole}, sizeof(Kit));
    if (!first) g_dataset_id_set_data(table, kit_quark(), kit);
    kit->trackers++;
    return kit;
}

static void leave_kit(Table *table, Kit *kit) {
    if (--kit->trackers) return;
    if (g_dataset_id_get_data(table, kit_quark()) == kit) g_dataset_id_remove_data(table, kit_quark());
    g_clear_pointer(&kit->finder, position_finder_free);
    oracles_give_back(kit->whole, &kit->oracles);
    g_free(kit);
}

Tracker *tracker_new(Table *table, const Lineup *lineup) {
    Tracker *tracker = g_new(Tracker, 1);
    *tracker = (Tracker){table, *lineup, take_kit(table, lineup->whole), UINT64_MAX, .view = g_string_new(NULL)};
    if (needs_positions(lineup)) tracker_keep_positions(tracker);
    return tracker;
}

Tracker *tracker_for_judge(Table *table, const Lineup *whole) {
    Lineup judging = lineup_part_of(whole);
    judging.judge = whole->judge;
    return tracker_new(table, &judging);
}

void tracker_free(Tracker *tracker) {
    leave_kit(tracker->table, tracker->kit);
    g_string_free(tracker->view, true);
    g_free(tracker);
}

void tracker_keep_positions(Tracker *tracker) {
    if (!tracker->kit->finder) tracker->kit->finder = position_finder_new(tracker->table);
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
    if (tracker->kit->finder && !tracker->table->stopped) position_find(tracker->kit->finder, &position);
    return position;
}

static Position locate_start(void *tracker) { return position_find_start(((const Tracker *)tracker)->kit->finder); }

Turn *tracker_turn(Tracker *tracker, int seat, const View *view) {
    const ScriptView *asked = (const ScriptView *)view;
    script_view_key(asked, tracker->view);
    tracker->turn = (Turn){{seat, asked->legal.count, DECIDER_CALLER, tracker->view->str, tracker->view->len, SIZE_MAX},
                           {locate, tracker, locate_start},
                           tracker->table->trial};
    if (lineup_find(&tracker->lineup, &tracker->kit->oracles, recalls_of(tracker), &tracker->turn))
        return &tracker->turn;
    table_fail(tracker->table, UNMET_DECISION, tracker->lineup.plan->game->name, seat);
    return NULL;
}

void tracker_act(Tracker *tracker, int action) {
    lineup_act(&tracker->lineup, tracker->recalls, &tracker->turn, action);
}
