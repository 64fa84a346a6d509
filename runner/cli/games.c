#include "runner/cli/cli.h"

#include "runner/cli/reference.h"

static void list_games(const Game *const *games, Format format) {
    Listing *listing = listing_new(format, (const char *const[]){"game", "description", NULL}, "");
    for (; *games; games++)
        listing_add(listing, (const Datum[]){datum_text((*games)->name), datum_text((*games)->help)});
    listing_end(listing);
}

static void list_entries(const GArray *entries, Format format) {
    Listing *listing =
        listing_new(format, (const char *const[]){"kind", "of", "name", "type", "default", "description", NULL}, "");
    const char *owner = NULL;
    FOR_EACH (const Entry, entry, entries) {
        bool owned = entry->kind == ENTRY_OPTION || entry->kind == ENTRY_VIEW || entry->kind == ENTRY_FIELD ||
                     entry->kind == ENTRY_COLUMN;
        listing_add(listing,
                    (const Datum[]){datum_text(entry_kind_names[entry->kind]), datum_text(owned ? owner : NULL),
                                    datum_text(entry->name), datum_text(entry->type), datum_text(entry->preset),
                                    datum_text(entry->help)});
        if (!owned) owner = entry->name;
    }
    listing_end(listing);
}

static void describe(const Game *game, const GArray *entries) {
    static const char *const headings[] = {
        [ENTRY_PARAMETER] = "Parameters",
        [ENTRY_METRIC] = "Metrics",
        [ENTRY_BOT] = "Bots",
        [ENTRY_SETUP] = "For scripts: bot.start(setup)",
        [ENTRY_ASK] = "For scripts: bot.choose(view), by view.ask",
        [ENTRY_EVENT] = "For scripts: bot.see(event), by event.kind",
        [ENTRY_COLUMN] = NULL,
    };
    g_autofree char *title = g_strconcat(game->name, *game->help ? ": " : "", NULL);
    print_wrapped(title, game->help);
    const char *heading = NULL;
    FOR_EACH (const Entry, entry, entries) {
        if (headings[entry->kind] && headings[entry->kind] != heading)
            printf("\n%s\n", heading = headings[entry->kind]);
        int indent = headings[entry->kind] ? 2 : 4;
        g_autofree char *lead =
            g_strdup_printf("%*s%s%*s  ", indent, "", entry->name, MAX(0, 26 - indent - text_width(entry->name)), "");
        g_autoptr(GString) text = g_string_new(entry->help);
        if (entry->type)
            g_string_append_printf(text, "%s(%s%s%s)", *entry->help ? " " : "", entry->type,
                                   entry->preset ? "; default " : "", entry->preset ? entry->preset : "");
        print_wrapped(lead, text->str);
    }
}

static int games(Invocation *call) {
    if (!parse_options(call, 0, 1, (const GOptionEntry[]){FORMAT_OPTION(call), {0}})) return 0;
    if (!call->operands[0]) list_games(call->games, call->format);
    g_autoptr(Experiment) experiment = call->operands[0] ? load_game(call, call->operands[0]) : NULL;
    if (!experiment) return 0;
    const GArray *entries = game_reference(experiment->arena, experiment->game);
    if (call->format == FORMAT_TABLE)
        describe(experiment->game, entries);
    else
        list_entries(entries, call->format);
    return 0;
}

const Command games_command = {"games", "[GAME]", "List the games, or one game's parameters, metrics and bots", games};
