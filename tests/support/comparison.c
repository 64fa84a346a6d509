#include "tests/support/comparison.h"

#include "runner/lua/session/compilation.h"

#include <string.h>

static bool same_stream(const Stream *one, const Stream *other) { return memcmp(one, other, sizeof *one) == 0; }

static const char *find_difference(Table *own, Table *quick) {
    if (own->stopped) return "only the interpreter fails";
    if (own->steps_left != quick->steps_left) return "the steps differ";
    if (!same_stream(&own->chance, &quick->chance)) return "the game's draws differ";
    for (int at = 0; at < own->plan->players; at++)
        if (!same_stream(seat_stream(&own->chairs[at].seat), seat_stream(&quick->chairs[at].seat)))
            return "a bot's draws differ";
    FOR_EACH_TOTAL (total, &own->totals) {
        Total other = totals_get(&quick->totals, totals_key(&own->totals, total));
        if (other.amount != total->amount || other.observations != total->observations) return "a total differs";
    }
    return own->totals.count == quick->totals.count ? NULL : "the items differ";
}

Agreement compare_with_interpreter(const Point *point, int trials, bool tunes) {
    const Plan *plan = point->plan;
    const GArray *entrants = point->experiment->entrants;
    g_autofree const Bot **bots = g_new(const Bot *, entrants->len);
    for (guint at = 0; at < entrants->len; at++) bots[at] = g_array_index(entrants, Entrant, at).bot;
    g_autoptr(GPtrArray) samples = g_ptr_array_new();
    if (tunes) g_ptr_array_add(samples, point->plan);
    g_autoptr(Compilation) compilation = compilation_new(plan->game, bots, (int)entrants->len, samples);
    g_autoptr(Table) own = table_new(plan);
    Table *quick = compilation->accelerator.open(&compilation->accelerator, plan);
    Agreement report = {trials};
    // Only a game's first trials have their states checked, so half of these come later.
    for (int nth = 0; nth < trials && !report.mismatch; nth++) {
        uint64_t trial = (uint64_t)(nth % 2 ? 1000 + nth : nth);
        report.failures += !table_play(own, 1, trial);
        bool ended = table_play(quick, 1, trial);
        report.handed_back += !ended && !own->stopped;
        const char *difference = ended ? find_difference(own, quick) : NULL;
        if (difference)
            report.mismatch =
                g_strdup_printf("trial %d: %s %s", (int)trial + 1, difference, own->failure ? own->failure : "");
    }
    table_free(quick);
    report.compiled = (int)compilation->compiled_trials;
    bool has_compiler = g_strcmp0(g_getenv("ODDSMITH_CC"), ABSENT_COMPILER) != 0;
    if (has_compiler && !report.mismatch) report.mismatch = g_strdup(compilation_failure(compilation));
    report.reason = report.handed_back ? g_strdup(compilation->reason) : NULL;
    return report;
}

void agreement_clear(Agreement *report) {
    g_free(report->reason);
    g_free(report->mismatch);
}
