#include "runner/lua/session/aim_fault.h"

#include "runner/lua/session/session.h"

char *aim_fault(const Table *table, const char *bot) {
    const Game *game = table->plan->game;
    const Session *session = session_of(table->plan);
    const Totals *totals = &table->totals;
    const char *name = game->metrics[game->aim.metric].name;
    if (!game->aim.is_declared && session && !session_mentions(session, "win"))
        return g_strdup_printf("%s: %s has no aim, since nobody ever wins; call t:win, or declare aim = \"max\" or "
                               "\"min\" on the metric that the players care about",
                               game->name, bot);
    if (table->uses[game->aim.metric] == USE_OBSERVED)
        return g_strdup_printf("%s: the aim %s is observed, and an aim must be a total; use t:add for it", game->name,
                               name);
    FOR_EACH_TOTAL (entry, totals) {
        Key key = totals_key(totals, entry);
        if (key.series == game->aim.metric &&
            (key.item2 != NO_ITEM || (key.item != NO_ITEM && (key.item < 1 || key.item > table->plan->players))))
            return g_strdup_printf("%s: the item of the aim %s must be a seat; give it none if the seats share the aim",
                                   game->name, name);
    }
    return NULL;
}
