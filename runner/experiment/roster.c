#include "runner/experiment/reader.h"

#include "runner/bots/register.h"

enum { MOST_ENTRANTS = 316, MOST_SETTINGS = 1000 }; // a tournament within the limit on points; SQLite's columns

static const Param seats_param = {"seats", "The bot in each seat; a list repeats to fill the table", NULL, PARAM_TEXT,
                                  ARITY_ONE_OR_LIST};

// `seats` is added apart, and does not count.
int add_setting(Reading *reading, const Setting *setting, const Node *node) {
    GArray *settings = reading->experiment->settings;
    if (settings->len - (reading->experiment->seats >= 0) == MOST_SETTINGS) {
        node_fail(node, reading->error, "the limit is 1,000 parameters and options in all");
        return -1;
    }
    return (int)g_array_append_vals(settings, setting, 1)->len - 1;
}

bool read_preset(Reading *reading, const Param *param, const char *name, const Node *origin, Value *value) {
    g_autofree char *place = node_place(origin), *whose = g_strconcat(place, ": the script's default", NULL);
    const Node *preset = document_read_value(reading->arena, whose, param->preset, reading->diagnostics);
    return preset && value_read(reading->arena, param, name, preset, value, reading->error);
}

bool add_param(Reading *reading, const Param *param, const char *name, const Node *node) {
    // SQLite 3.40 cannot find a JSON key that needs an escape.
    for (const char *at = name; *at; at++)
        if (g_ascii_iscntrl(*at))
            return node_fail(node, reading->error,
                             "the name of a parameter or an option cannot hold a tab or another control character");
    Setting setting = {name, param};
    // A card list's default is a file that may not be needed, so it waits for settle_cards.
    return (param->kind == PARAM_CARDS || read_preset(reading, param, name, node, &setting.fixed.value)) &&
           add_setting(reading, &setting, node) >= 0;
}

static bool add_settings(Reading *reading, const Param *table, const char *owner, const Node *node) {
    for (const Param *param = table; param && param->name; param++)
        if (!add_param(reading, param, owner ? arena_format(reading->arena, "%s.%s", owner, param->name) : param->name,
                       node))
            return false;
    return true;
}

static int add_entrant(Reading *reading, const char *name, const Bot *bot, const Node *node) {
    Experiment *experiment = reading->experiment;
    Entrant entrant = {name, bot, (int)experiment->settings->len, node};
    // The first entrant is the game's default bot, which does not count.
    if (experiment->entrants->len > MOST_ENTRANTS) {
        if (!reading->lacks_bots) node_fail(node, reading->error, "the limit is %d bots", MOST_ENTRANTS);
        reading->lacks_bots = true;
        return -1;
    }
    if (!add_settings(reading, bot->options, name, node)) return -1;
    return (int)g_array_append_val(experiment->entrants, entrant)->len - 1;
}

static const Bot *built_in_bot(const Game *game, const char *name) {
    for (const Bot *const *bot = game->bots; *bot; bot++)
        if (text_same((*bot)->name, name)) return *bot;
    return NULL;
}

static const Bot *find_bot(Reading *reading, const Node *node, bool or_entrant) {
    const Experiment *experiment = reading->experiment;
    const Bot *bot = built_in_bot(experiment->game, node->text);
    if (bot) return bot;
    if (names_script(node->text)) {
        const Script *script = read_script(reading, node);
        return script ? script_load_bot(reading->arena, script, experiment->limits, reading->error) : NULL;
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, true);
    for (guint at = 0; or_entrant && at < experiment->entrants->len; at++) {
        const char *name = experiment_entrant(experiment, (int)at)->name;
        if (!built_in_bot(experiment->game, name)) g_ptr_array_add(names, (gpointer)name);
    }
    for (const Bot *const *other = experiment->game->bots; *other; other++)
        g_ptr_array_add(names, (gpointer)(*other)->name);
    node_fail_unknown(node, "bot", (const char *const *)names->pdata, reading->error);
    return NULL;
}

// Enters a bot that is named for the first time. -1 on error.
static int find_entrant(Reading *reading, const Node *node) {
    const Experiment *experiment = reading->experiment;
    if (!node_expect_text(node, "a bot", reading->error)) return -1;
    for (int at = 0; at < (int)experiment->entrants->len; at++)
        if (names_script(node->text) ? strcmp(experiment_entrant(experiment, at)->name, node->text) == 0
                                     : text_same(experiment_entrant(experiment, at)->name, node->text))
            return at;
    g_autofree char *folded = text_fold(node->text);
    if (g_hash_table_contains(reading->faulty_bots, folded) ||
        (reading->lacks_bots && !names_script(node->text) && !built_in_bot(experiment->game, node->text)))
        return -1;
    const Bot *bot = find_bot(reading, node, true);
    if (!bot && names_script(node->text)) g_hash_table_add(reading->faulty_bots, g_steal_pointer(&folded));
    if (bot && param_count(bot->options) && strpbrk(bot->name, "\"\\")) {
        node_fail(node, reading->error, "this path cannot be part of an option's name; name the bot under `bots`");
        return -1;
    }
    return bot ? add_entrant(reading, bot->name, bot, node) : -1;
}

// Among some settings, less the first `skip` bytes of their names, and the `never` of an entrant, which may be -1.
static int choose_setting(Reading *reading, const Node *key, const char *what, int first, int count, size_t skip,
                          int owner) {
    const Entrant *entrant = owner < 0 ? NULL : experiment_entrant(reading->experiment, owner);
    g_autofree const char **names = g_new0(const char *, count + 2);
    for (int at = 0; at < count; at++) names[at] = experiment_setting(reading->experiment, first + at)->name + skip;
    if (entrant && takes_bans(reading->experiment, entrant) && (skip || !entrant->bans))
        names[count] = arena_format(reading->arena, "%s.never", entrant->name) + skip;
    int chosen = node_choose(key, what, names, reading->error);
    return chosen < 0 ? -1 : chosen == count ? enter_bans(reading, owner, key) : first + chosen;
}

// Enters the bot that a key such as me.recall starts with, if there is one. Its name ends at `dot`.
static bool enter_owner(Reading *reading, const Node *key, const char *text, const char *dot, int *entrant) {
    if (!dot || dot == text || !reading->experiment->game->bots) return true;
    Node *owner = arena_own(reading->arena, g_memdup2(key, sizeof *key));
    owner->text = arena_own(reading->arena, g_strndup(text, (gsize)(dot - text)));
    return (*entrant = find_entrant(reading, owner)) >= 0;
}

static bool has_param(const Game *game, const char *name) {
    g_autofree const char **names = param_names(game->params);
    return text_find(name, names) >= 0;
}

static bool has_option(const Bot *bot, const char *name) {
    g_autofree const char **names = bot->options ? param_names(bot->options) : NULL;
    return names && text_find(name, names) >= 0;
}

// Fails on `practice` where learned.practice is meant. A bot that the file names comes before one that it could.
static bool check_not_an_option(Reading *reading, const Node *key, const char *name) {
    const Experiment *experiment = reading->experiment;
    const char *owner = NULL;
    FOR_EACH (const Setting, setting, experiment->settings)
        if (text_same(setting->name, name)) return true;
    FOR_EACH (const Entrant, entrant, experiment->entrants)
        if (!owner && has_option(entrant->bot, name)) owner = entrant->name;
    for (const Bot *const *bot = experiment->game->bots; !owner && bot && *bot; bot++)
        if (has_option(*bot, name)) owner = (*bot)->name;
    return !owner || node_fail(key, reading->error, "unknown parameter '%s'; did you mean '%s.%s'?", name, owner, name);
}

int find_setting(Reading *reading, const Node *key) {
    const Game *game = reading->experiment->game;
    if (!game->bots && text_same(key->text, seats_param.name) && game->kind == GAME_SCRIPT &&
        !has_param(game, seats_param.name)) {
        node_fail(key, reading->error,
                  "%s has no players, so it has no seats; give the game a field or a parameter `players`", game->name);
        return -1;
    }
    g_autofree char *narrow = text_narrow(key->text);
    const char *dot = strrchr(narrow, '.'), *script_end = g_strrstr(narrow, ".lua.");
    int list = find_list_of_cell(reading, narrow), owner = -1;
    if (list < 0 && !check_list_is_meant(reading, key, narrow)) return -1;
    if (list < 0) {
        // In a key such as bot.lua.values.Dragon.cost, more than one dot follows the bot.
        const char *owner_end = script_end && !strchr(script_end, '/') ? script_end + strlen(".lua") : dot;
        if (!enter_owner(reading, key, narrow, owner_end, &owner)) return -1;
        list = find_list_of_cell(reading, narrow);
    }
    if (list >= 0) return find_cell(reading, list, key, narrow);
    if (!dot && !check_not_an_option(reading, key, narrow)) return -1;
    return choose_setting(reading, key, dot ? "option" : "parameter", 0, (int)reading->experiment->settings->len, 0,
                          owner);
}

static bool seat_entrant(Reading *reading, const Node *node, Value *value) {
    value->word = find_entrant(reading, node);
    if (value->word >= 0) value->text = experiment_entrant(reading->experiment, value->word)->name;
    return value->word >= 0;
}

bool read_choice_of(Reading *reading, int setting, const Node *node, Choice *choice) {
    Setting about = *experiment_setting(reading->experiment, setting);
    choice->node = node;
    if (about.param->kind == PARAM_CARDS) return read_cards(reading, about.param, node, &choice->value);
    if (about.param->arity != ARITY_ONE && !check_bare_list(reading, setting, node)) return false;
    if (about.param->kind == PARAM_BANS) return read_bans(reading, node, &choice->value);
    if (!value_read(reading->arena, about.param, about.name, node, &choice->value, reading->error)) return false;
    if (setting == reading->experiment->game_setting) choice->value.word = find_version(reading, node);
    if (setting != reading->experiment->seats) return true;
    if (node_entry_count(node) > MAX_PLAYERS)
        return node_fail(node, reading->error, "a table has at most %d seats", MAX_PLAYERS);
    bool read = true;
    for (int at = 0; at < node_entry_count(node); at++)
        read &= attempt(reading->diagnostics,
                        seat_entrant(reading, node_entry(node, at), (Value *)value_at(&choice->value, at)));
    return read;
}

static bool enter_bot(Reading *reading, const Node *name, const Node *definition) {
    const Node *use = definition->kind == NODE_MAP ? node_get(definition, "use") : definition;
    if (!node_expect_text(name, "a bot's name", reading->error)) return false;
    if (strpbrk(name->text, "./\"\\"))
        return node_fail(name, reading->error,
                         "a bot's name cannot hold a dot, a slash, a backslash or a double quote");
    // A Lua game's bots but `random` give way to a user's own of the same name, so that a new one breaks no file.
    const Bot *taken = built_in_bot(reading->experiment->game, name->text);
    if (taken && (reading->experiment->game->kind == GAME_NATIVE || taken == &random_bot))
        return node_fail(name, reading->error, "'%s' is a built-in bot; give yours another name", name->text);
    if (!use) return node_fail(definition, reading->error, "a bot needs `use:`, with a built-in bot or a script");
    const Bot *bot = node_expect_text(use, "use", reading->error) ? find_bot(reading, use, false) : NULL;
    return bot && add_entrant(reading, name->text, bot, name) >= 0;
}

static bool read_option(Reading *reading, const Entrant *entrant, const Node *key, const Node *value) {
    int option = choose_setting(reading, key, "option", entrant->first_option, param_count(entrant->bot->options),
                                strlen(entrant->name) + 1, (int)(entrant - experiment_entrant(reading->experiment, 0)));
    return option >= 0 &&
           read_choice_of(reading, option, value, &experiment_setting(reading->experiment, option)->fixed);
}

static bool read_bot(Reading *reading, const Node *name, const Node *definition) {
    int entrant = (int)reading->experiment->entrants->len;
    if (!enter_bot(reading, name, definition)) {
        g_hash_table_add(reading->faulty_bots, text_fold(name->text));
        return false;
    }
    bool read = true;
    for (int pair = 0; definition->kind == NODE_MAP && pair < definition->count; pair++)
        if (!text_same(node_key(definition, pair)->text, "use"))
            read &=
                attempt(reading->diagnostics, read_option(reading, experiment_entrant(reading->experiment, entrant),
                                                          node_key(definition, pair), node_value(definition, pair)));
    return read;
}

bool read_bots(Reading *reading, const Node *bots) {
    if (node_is_empty(bots)) return true;
    if (!reading->experiment->game->bots)
        return node_fail(bots, reading->error, "%s has no players, so it takes no bots",
                         reading->experiment->game->name);
    reading->lacks_bots = !node_expect_map(bots, "bots", reading->error);
    if (reading->lacks_bots) return false;
    return read_pairs(reading, bots, read_bot);
}

bool read_game(Reading *reading, const Node *node) {
    Experiment *experiment = reading->experiment;
    experiment->seats = -1;
    if (!choose_game(reading, node)) return false;
    node = experiment->game_node;
    if (!add_settings(reading, experiment->game->params, NULL, node) || !add_settings_of_versions(reading))
        return false;
    if (!experiment->game->bots) return true;

    experiment->seats = (int)experiment->settings->len;
    const Bot *bot = experiment->game->bots[0];
    Setting seats = {seats_param.name, &seats_param, .fixed.value = {.word = 0, .text = bot->name}};
    g_array_append_val(experiment->settings, seats);
    return add_entrant(reading, bot->name, bot, node) == 0;
}
