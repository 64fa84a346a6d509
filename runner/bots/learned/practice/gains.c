#include "runner/bots/learned/practice/gains.h"

#include "runner/lua/session/session.h"

// A runtime keeps whole amounts with no item to itself, until the game is over.
static Wide pending_total(const Table *table, int metric) {
    const Session *session = session_of(table->plan);
    return session && metric < QUICK_METRICS ? (Wide)session->rt->sums[metric] * FINE_PARTS : 0;
}

static double real_of(Wide parts) {
    return (parts == (int64_t)parts ? (double)(int64_t)parts : (double)parts) / FINE_PARTS;
}

double table_gain(const Table *table, int seat) {
    const Aim *aim = &table->plan->game->aim;
    Wide total = pending_total(table, aim->metric);
    if (table->totals.count)
        total += totals_get(&table->totals, (Key){aim->metric, seat, NO_ITEM}).amount +
                 totals_get(&table->totals, (Key){aim->metric, NO_ITEM, NO_ITEM}).amount;
    return aim->sign * real_of(total);
}

double table_guide(const Table *table, int metric, int seat, bool are_rivals) {
    const Totals *totals = &table->totals;
    const char *item = table->plan->game->metrics[metric].item;
    bool is_by_seat = item && g_strv_contains((const char *const[]){"seat", "player", "item", NULL}, item);
    int players = table->plan->players;
    Wide own = pending_total(table, metric), others = 0;
    FOR_EACH_TOTAL (entry, totals) {
        if (entry->metric != metric) continue;
        int64_t whose = are_rivals && is_by_seat ? totals_key(totals, entry).item : seat;
        *(whose != seat && whose >= 1 && whose <= players ? &others : &own) += entry->amount;
    }
    return real_of(own) - real_of(others) / MAX(players - 1, 1);
}
