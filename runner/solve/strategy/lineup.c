#include "runner/solve/strategy/lineup.h"

#include "runner/solve/strategy/mistakes.h"

void spare_oracles_clear(SpareOracles *spares) {
    for (int seat = 0; seat <= MAX_PLAYERS; seat++)
        g_slist_free_full(spares->of_seat[seat], (GDestroyNotify)oracle_free);
    pthread_mutex_destroy(&spares->lock);
}

// NULL if there is none.
static Oracle *take_spare(SpareOracles *spares, int seat) {
    pthread_mutex_lock(&spares->lock);
    Oracle *oracle = g_slist_nth_data(spares->of_seat[seat], 0);
    spares->of_seat[seat] = g_slist_remove(spares->of_seat[seat], oracle);
    pthread_mutex_unlock(&spares->lock);
    return oracle;
}

void oracles_give_back(const Lineup *lineup, Oracles *oracles) {
    SpareOracles *spares = lineup->spare_oracles;
    for (int seat = 0; seat <= MAX_PLAYERS; seat++) {
        if (!spares) g_clear_pointer(&oracles->of_seat[seat], oracle_free);
        if (!spares || !oracles->of_seat[seat]) continue;
        pthread_mutex_lock(&spares->lock);
        spares->of_seat[seat] = g_slist_prepend(spares->of_seat[seat], g_steal_pointer(&oracles->of_seat[seat]));
        pthread_mutex_unlock(&spares->lock);
    }
}

void lineup_start(const Lineup *lineup, Recall *recalls) {
    for (int seat = 1; seat <= lineup->plan->players; seat++) recalls[seat - 1] = (Recall){seat, seat};
}

void lineup_see(const Lineup *lineup, Recall *recalls, const Sighting *sighting) {
    for (int seat = 1; seat <= lineup->plan->players; seat++) {
        Recall *recall = &recalls[seat - 1];
        if (!(sighting->seats & seat_bit(seat))) continue;
        if (lineup->plays[seat])
            recall->played = strategy_after_sighting(lineup->plays[seat], recall->played, sighting);
        if (lineup->judge) recall->judged = strategy_after_sighting(lineup->judge, recall->judged, sighting);
    }
}

bool lineup_needs_recall(const Lineup *lineup) {
    for (int seat = 1; seat <= lineup->plan->players; seat++)
        if (lineup->plays[seat] && strategy_needs_recall(lineup->plays[seat])) return true;
    return lineup->judge && strategy_needs_recall(lineup->judge);
}

uint64_t lineup_seats(const Lineup *lineup) {
    uint64_t seats = 0;
    for (int seat = 1; seat <= lineup->plan->players; seat++)
        if (lineup->plays[seat]) seats |= seat_bit(seat);
    return seats;
}

// Seats with the same strategy have the first one's, or the judge's.
static Oracle *oracle_for(const Lineup *lineup, Oracles *oracles, const Strategy *strategy) {
    if (strategy->graph) return NULL;
    int seat = 0;
    while ((seat ? lineup->whole->plays[seat] : lineup->whole->judge) != strategy) seat++;
    Oracle **oracle = &oracles->of_seat[seat];
    if (!*oracle && lineup->spare_oracles) *oracle = take_spare(lineup->spare_oracles, seat);
    if (!*oracle)
        *oracle = oracle_new(strategy->solution, lineup->plan, lineup->whole->open_stepper(lineup->whole, seat));
    return *oracle;
}

static const Situation *find(const Lineup *lineup, Oracles *oracles, const Strategy *strategy, int history,
                             const Turn *turn) {
    return strategy
               ? strategy_find(strategy, oracle_for(lineup, oracles, strategy), history, &turn->decision, turn->locator)
               : NULL;
}

bool lineup_find(const Lineup *lineup, Oracles *oracles, const Recall *recalls, Turn *turn) {
    const Strategy *own = lineup->plays[turn->decision.seat];
    Recall recall = recalls[turn->decision.seat - 1];
    turn->played = find(lineup, oracles, own, recall.played, turn);
    turn->judged = lineup->judge == own ? turn->played : find(lineup, oracles, lineup->judge, recall.judged, turn);
    return (!own || turn->played) && (!lineup->judge || turn->judged);
}

void lineup_act(const Lineup *lineup, Recall *recalls, const Turn *turn, int action) {
    Recall *recall = &recalls[turn->decision.seat - 1];
    if (turn->played) recall->played = strategy_after_action(lineup->plays[turn->decision.seat], turn->played, action);
    if (turn->judged) recall->judged = strategy_after_action(lineup->judge, turn->judged, action);
}

int lineup_price(const Lineup *lineup, Turn *turn, int action, Reward *rewards) {
    const Aim *aim = &lineup->plan->game->aim;
    if (!turn->judged || !aim->loss) return 0;
    const Option *option = &strategy_options(lineup->judge, turn->judged)[action];
    double loss = strategy_loss(lineup->judge, turn->judged, &turn->decision, turn->locator, action);
    if (!isfinite(loss)) return NO_PRICE;
    if (loss == 0 && option->loss == 0) return 0;
    rewards[0] = (Reward){{aim->loss, turn->decision.seat, NO_ITEM}, {0, 1}, loss};
    return 1 + mistake_count(lineup, turn, action, loss, rewards + 1);
}
