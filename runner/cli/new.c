#include "runner/cli/cli.h"

#include "runner/base/card_list.h"
#include "runner/cli/reference.h"
#include "runner/experiment/value.h"

static void print_text_field(const char *key, const char *text) {
    g_autofree char *value = text_as_yaml(text);
    printf("%s: %s\n", key, value);
}

static void print_params(const GArray *entries) {
    puts("\n# Fixed values. These are the defaults, so any line may go.\nparams:");
    FOR_EACH (const Entry, entry, entries) {
        if (entry->kind != ENTRY_PARAMETER) continue;
        g_autofree char *help = g_strdup_printf(*entry->help ? "%s (%s)" : "%s%s", entry->help, entry->type);
        print_wrapped("  # ", help);
        printf("  %s: %s\n", entry->name, entry->preset);
    }
}

static void print_sweep_example(const Game *game) {
    for (const Param *param = game->params; param->name; param++) {
        int64_t preset = g_ascii_strtoll(param->preset, NULL, 10);
        if (param->kind != PARAM_COUNT || !g_ascii_isdigit(*param->preset) || (double)preset + 2 > param->max) continue;
        printf("\n# To try several values, move a parameter from `params` to here. Every combination is run.\n"
               "# sweep:\n#   %s: %" G_GINT64_FORMAT "..%" G_GINT64_FORMAT "\n",
               param->name, preset, preset + 2);
        return;
    }
}

// Sweeps the first whole number of the first card.
static void print_cell_example(const Setting *setting) {
    const CardList *list = setting->fixed.value.cards;
    for (int column = 0; list->names[0] && *list->names[0] && column < list->columns; column++) {
        const Param *param = &setting->param->parts[column];
        const Value *cell = card_cell(list, 0, column);
        if (param->kind > PARAM_NUMBER || cell->is_rounded || cell->number.den != 1 ||
            ratio_real(cell->number) + 2 > MIN(param->max, INT_MAX))
            continue;
        g_autofree char *key = g_strjoin(".", setting->name, list->names[0], param->name, NULL);
        g_autofree char *quoted = text_as_yaml(key);
        printf("\n# One cell of a card list can be set under `params`, or swept.\n"
               "# sweep:\n#   %s: %" G_GINT64_FORMAT "..%" G_GINT64_FORMAT "\n",
               quoted, cell->number.num, cell->number.num + 2);
        return;
    }
}

static void print_experiment(const Experiment *experiment) {
    const Game *game = experiment->game;
    puts("# Save this as a file, such as mine.yaml, and then: oddsmith run mine.yaml");
    if (*game->help) print_text_field("description", game->help);
    print_text_field("game", game->name);
    print_params(game_reference(experiment->arena, game));
    print_sweep_example(game);
    for (int at = 0; game->params[at].name; at++)
        if (game->params[at].kind == PARAM_CARDS) print_cell_example(experiment_setting(experiment, at));
    g_autoptr(GString) metrics = g_string_new(NULL);
    for (const Metric *metric = game->metrics; metric->name; metric++)
        g_string_append_printf(metrics, "%s%s", metrics->len ? ", " : "", metric->name);
    printf("\n# To store and print only some metrics, list them.\n# metrics: [%s]\n", metrics->str);
    printf("\ntrials: 10000\nseed: 1\n# simulate, exact, or both, which checks the one against the other\nmethod: %s\n",
           (game->solve && game->kind == GAME_NATIVE) || !game->bots ? "both" : "simulate");
}

static void print_entries(const GArray *entries, EntryKind kind, EntryKind part, const char *lead) {
    FOR_EACH (const Entry, entry, entries) {
        if (entry->kind != kind && entry->kind != part) continue;
        g_autofree char *line = entry->type ? g_strdup_printf("%s (%s): %s", entry->name, entry->type, entry->help)
                                            : g_strdup_printf("%s == \"%s\": %s", lead, entry->name, entry->help);
        print_wrapped(entry->type && lead ? "  --   " : "  -- ", line);
    }
}

// The hooks' unused arguments are named with an underscore, which linters accept.
static void print_bot(const Experiment *experiment) {
    const Game *game = experiment->game;
    const GArray *entries = game_reference(experiment->arena, game);
    g_autoptr(GString) name = g_string_new(NULL);
    g_autofree char *printable = text_printable(game->name);
    text_append_shell(name, NULL, printable);
    printf(
        "-- A bot for%s. Save it as mybot.lua, and seat it with `seats: [mybot.lua, %s]`, or:\n"
        "--   oddsmith play%s --against mybot.lua\n"
        "-- The script starts afresh for every game, so its locals are its memory of that game.\n"
        "local bot = {\n  options = {}, -- defaults such as {caution = 0.5}, which an experiment can set or sweep\n}\n",
        name->str, game->bots[0]->name, name->str);
    puts("\n-- Optional: called before each game.\nfunction bot.start(setup) -- luacheck: no unused");
    print_entries(entries, ENTRY_SETUP, ENTRY_SETUP, NULL);
    puts("end\n\n-- Optional: all that this seat is shown, in order.\nfunction bot.see(event) -- luacheck: no unused");
    if (game->kind == GAME_SCRIPT)
        puts("  -- An event is a table that the game gives to t:show.");
    else
        print_entries(entries, ENTRY_EVENT, ENTRY_FIELD, "event.kind");
    puts("end\n\n-- Returns one of view.legal. `print` shows in `oddsmith replay` and `oddsmith play`.\nfunction "
         "bot.choose(view)");
    if (game->kind == GAME_SCRIPT)
        puts("  -- view.legal is a list of the actions allowed. The other fields are those that the game gives to "
             "t:ask.");
    else
        print_entries(entries, ENTRY_ASK, ENTRY_VIEW, "view.ask");
    bool may_pass = false;
    for (const Ask *ask = game->asks; ask->name; ask++) may_pass = may_pass || ask->may_pass;
    puts("  local choices = #view.legal");
    if (may_pass) puts("  if choices > 1 and view.legal[choices] == 0 then choices = choices - 1 end -- never pass");
    puts("  return view.legal[math.random(choices)]\nend\n\nreturn bot");
}

static int print_template(Invocation *call) {
    extern const char game_template[]; // built in from scripts/templates/game.lua
    gboolean bot = false;
    if (!parse_options(call, 1, 1,
                       (const GOptionEntry[]){FLAG_OPTION("bot", &bot, "Print a bot that plays the game"), {0}}))
        return 0;
    if (g_ascii_strcasecmp(call->operands[0], "lua") == 0) {
        if (bot)
            return fail(&call->error, ERROR_INPUT,
                        "oddsmith new: for a bot, name its game: oddsmith new mygame.lua --bot");
        fputs(game_template, stdout);
        return 0;
    }
    g_autoptr(Experiment) experiment = load_game(call, call->operands[0]);
    if (!experiment) return 0;
    if (bot && !experiment->game->bots)
        return fail(&call->error, ERROR_INPUT, "oddsmith new: %s has no players, so it takes no bots",
                    experiment->game->name);
    (bot ? print_bot : print_experiment)(experiment);
    return 0;
}

const Command new_command = {"new", "GAME", "Print a commented experiment, bot or (for lua) game", print_template};
