#include "runner/simulate/simulation.h"

#include "runner/base/limits.h"

bool row_limit_passed(const Tally *tally) {
    if (grid_size(&tally->grid) <= MAX_ROWS) return false;
    size_t rows = tally->grid.expected;
    for (size_t at = 0; at < tally->grid.other_count; at++) {
        int64_t kind = tally->grid.others[at].series / tally->grid.metrics;
        rows += kind < REPORTED_KINDS || kind == SERIES_DIFFERENCE || kind == SERIES_OBSERVED;
    }
    return rows > MAX_ROWS;
}

// Plays the trials without a tally, and sets one bit for each key. Keys may share a bit, so the bits never outnumber
// the rows. It stops once most keys have come up before, which bounds its cost by that of filling the tally.
bool row_limit_foreseen(const Simulation *simulation) {
    enum { BITS = 1 << 27, SMALLEST_SAMPLE = 100000 };
    g_autofree uint64_t *seen = g_new0(uint64_t, BITS / 64);
    g_autoptr(Table) table = table_new(simulation->plan);
    const Totals *totals = &table->totals;
    uint64_t keys = 0, rows = 0;
    for (uint64_t trial = 0; trial < simulation->sure_trials && rows <= MAX_ROWS; trial++) {
        if ((keys > SMALLEST_SAMPLE && rows < keys / 2) || !table_play(table, simulation->seed, trial)) return false;
        FOR_EACH_TOTAL (entry, totals) {
            if (entry->slot < totals->grid.expected) continue;
            uint64_t bit = key_hash(totals_key(totals, entry)) % BITS, mask = UINT64_C(1) << bit % 64;
            keys++;
            rows += !(seen[bit / 64] & mask);
            seen[bit / 64] |= mask;
        }
    }
    return rows > MAX_ROWS;
}
