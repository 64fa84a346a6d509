// Refuses an action in `never` that the game does not offer, since the rows would seem to price it.
//
// Only play shows what a game offers, so some points are rehearsed until every ban has come up. Poor play may never
// earn an action, so one that the game itself spells gets a note in place of a refusal.
#include "runner/experiment/reader.h"

#include "runner/base/card_list.h"
#include "runner/base/text.h"
#include "runner/experiment/point.h"
#include "runner/lua/calls/bans.h"
#include "runner/lua/calls/messages.h"
#include "runner/table/plan.h"
#include "runner/table/table.h"

enum { MOST_POINTS = 200, MOST_STEPS = 150000, MOST_OFFERS = 3000000, MOST_NAMES = 20000, OFTEN = 20 };

typedef struct {
    Onlooker base;
    GArray *missing;    // of WrittenBan: those that have not come up
    GHashTable *offers; // by `ask`, or "" for none: how often each action was offered there
    GHashTable *words;  // that the games and their parameters spell
    GHashTable *games_read;
    int64_t games, names;
    int64_t offers_left; // at this plan
} Rehearsal;

static char *spelling_of(const Scalar *value) {
    return value->tag == PACKED_INTEGER ? g_strdup_printf("%" G_GINT64_FORMAT, value->integer)
           : value->tag == PACKED_TEXT  ? g_strndup(value->text, value->length)
                                        : g_strdup("");
}

static GHashTable *names_new(GDestroyNotify free_value) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_value);
}

static void count_offer(Rehearsal *rehearsal, const Scalar *ask, const Scalar *action) {
    g_autofree char *place = spelling_of(ask), *name = spelling_of(action);
    GHashTable *actions = g_hash_table_lookup(rehearsal->offers, place);
    guint count = actions ? GPOINTER_TO_UINT(g_hash_table_lookup(actions, name)) : 0;
    if (!count && rehearsal->names++ >= MOST_NAMES) return;
    if (!actions) g_hash_table_insert(rehearsal->offers, g_steal_pointer(&place), actions = names_new(NULL));
    g_hash_table_insert(actions, g_steal_pointer(&name), GUINT_TO_POINTER(count + 1));
    for (guint at = count ? 0 : rehearsal->missing->len; at-- > 0;)
        if (bans_cover(&(Value){.count = 1, .items = g_array_index(rehearsal->missing, WrittenBan, at).ban}, ask,
                       action))
            g_array_remove_index(rehearsal->missing, at);
}

static void notice(Onlooker *onlooker, Seat *seat, const View *base, int place G_GNUC_UNUSED) {
    Rehearsal *rehearsal = (Rehearsal *)onlooker;
    const ScriptView *view = (const ScriptView *)base;
    Scalar ask = script_view_ask(view);
    for (int at = 0; at < view->legal.count; at++)
        count_offer(rehearsal, &ask, (Scalar[]){script_view_action(view, at)});
    rehearsal->offers_left -= view->legal.count;
    if (rehearsal->missing->len == 0 || rehearsal->offers_left < 0) table_stop(seat->table);
}

// False if a game fails. The real trials will tell of that.
static bool rehearse_plan(Rehearsal *rehearsal, const Plan *plan, bool keeps_scripts, int64_t steps) {
    Plan staged = *plan;
    Player players[MAX_PLAYERS];
    plan_stand_in(&staged, players, keeps_scripts);
    staged.bans = NULL;
    staged.limits.steps = MIN(plan->limits.steps, MOST_STEPS);
    g_autoptr(Table) table = table_new(&staged);
    table->onlooker = onlooker_of_choices(&rehearsal->base);
    while (steps > 0 && table_play(table, 0, (uint64_t)rehearsal->games++))
        steps -= MAX(staged.limits.steps - table->steps_left, 1);
    table->onlooker = NULL;
    return !table->failure;
}

// --- What the game spells

static GStrv words_of(const char *text) {
    g_autofree char *plain = g_strdup(text);
    for (char *at = plain; *at; at++)
        if (g_ascii_ispunct(*at) || g_ascii_isspace(*at)) *at = ' ';
    return g_strsplit(plain, " ", -1);
}

static void add_words(GHashTable *words, const char *text) {
    g_auto(GStrv) list = words_of(text);
    for (char **word = list; *word; word++) g_hash_table_add(words, g_strdup(*word));
}

// Those of its texts, and the names of its tables.
static void add_script_words(GHashTable *words, const Script *script) {
    g_autoptr(GRegex) spelled = g_regex_new("\"[^\"\\n]*\"|'[^'\\n]*'|\\b\\w+ *= *\\{", G_REGEX_RAW, 0, NULL);
    for (int file = 0; file < script_file_count(script); file++) {
        g_autoptr(GMatchInfo) match = NULL;
        for (g_regex_match(spelled, script_file(script, file)->text, 0, &match); g_match_info_matches(match);
             g_match_info_next(match, NULL)) {
            g_autofree char *text = g_match_info_fetch(match, 0);
            add_words(words, text);
        }
    }
}

static void add_value_words(GHashTable *words, const Value *value) {
    if (value->text) add_words(words, value->text);
    for (int at = 0; at < value->count; at++) add_value_words(words, &value->items[at]);
    for (int row = 0; value->cards && value->cards->names && value->cards->names[row]; row++)
        add_words(words, value->cards->names[row]);
}

static bool is_spelled(const Rehearsal *rehearsal, const Value *name) {
    g_auto(GStrv) words = words_of(name->text);
    for (char **word = words; *word; word++)
        if ((*word)[strspn(*word, G_CSET_DIGITS)] && !g_hash_table_contains(rehearsal->words, *word)) return false;
    return !name->number.den;
}

// --- The verdict

static gint compare_names(gconstpointer a, gconstpointer b) {
    const char *one = *(char *const *)a, *other = *(char *const *)b;
    gint64 first = g_ascii_strtoll(one, NULL, 10), second = g_ascii_strtoll(other, NULL, 10);
    return first == second ? strcmp(one, other) : first < second ? -1 : 1;
}

// In order. The list ends with NULL, and only it is to be freed.
static const char **sorted_names(GHashTable *set) {
    guint count;
    const char **names = (const char **)g_hash_table_get_keys_as_array(set, &count);
    qsort((void *)names, count, sizeof *names, compare_names);
    return names;
}

// The actions at one `ask`, or at all for NULL. If the rarest came up seldom, there are likely rarer ones.
static GHashTable *offered_at(const Rehearsal *rehearsal, const char *ask, guint *rarest) {
    GHashTable *offered = g_hash_table_new(g_str_hash, g_str_equal);
    GHashTableIter asks, actions;
    gpointer place, counts, name, count;
    *rarest = G_MAXUINT;
    for (g_hash_table_iter_init(&asks, rehearsal->offers); g_hash_table_iter_next(&asks, &place, &counts);)
        for (g_hash_table_iter_init(&actions, counts);
             (!ask || strcmp(ask, place) == 0) && g_hash_table_iter_next(&actions, &name, &count);) {
            g_hash_table_add(offered, name);
            *rarest = MIN(*rarest, GPOINTER_TO_UINT(count));
        }
    return offered;
}

static bool fail_unoffered(Reading *reading, const Node *node, const char *what, const char *where, GHashTable *known) {
    g_autofree const char **names = sorted_names(known);
    g_autofree char *shown = text_excerpt(node->text), *help = *names ? text_suggest(node->text, names) : NULL;
    return node_fail(node, reading->error, "no point offers %s '%s'%s; %s", what, shown, where,
                     help ? help : "the game has none");
}

static bool is_other_case_of(const char *name, GHashTable *known) {
    g_autofree const char **names = sorted_names(known);
    return text_find(name, names) >= 0;
}

static bool judge(Reading *reading, Rehearsal *rehearsal, const WrittenBan *written) {
    const Value *ban = written->ban, *ask = ban_ask(ban);
    bool lacks_ask = ask && !g_hash_table_contains(rehearsal->offers, ask->text);
    guint rarest, rarest_anywhere;
    g_autoptr(GHashTable) here = offered_at(rehearsal, ask && !lacks_ask ? ask->text : NULL, &rarest),
                          anywhere = offered_at(rehearsal, NULL, &rarest_anywhere);
    bool is_action = g_hash_table_contains(anywhere, ban->text);
    if (lacks_ask && (!is_spelled(rehearsal, ask) || g_hash_table_contains(anywhere, ask->text) ||
                      is_other_case_of(ask->text, rehearsal->offers))) {
        g_autoptr(GHashTable) asks = g_hash_table_new(g_str_hash, g_str_equal);
        g_autofree const char **names = sorted_names(rehearsal->offers);
        for (const char **name = names; *name; name++)
            if (**name) g_hash_table_add(asks, (gpointer)*name);
        return fail_unoffered(reading, written->ask, "a decision whose `ask` is", "", asks);
    }
    bool may_be_rare = is_action || ban->number.den
                           ? (lacks_ask && is_action) || rarest < OFTEN
                           : is_spelled(rehearsal, ban) && !is_other_case_of(ban->text, anywhere) &&
                                 !g_hash_table_contains(rehearsal->offers, ban->text);
    g_autofree char *shown = text_excerpt(ban->text), *shown_ask = ask ? text_excerpt(ask->text) : NULL;
    const char *where = ask ? arena_format(reading->arena, " where `ask` is '%s'", shown_ask) : "";
    if (!may_be_rare) return fail_unoffered(reading, written->action, "the action", where, here);
    add_note(reading, written->action, "%s games of poor play never offered '%s'%s, so this ban may change nothing",
             digits_grouped(rehearsal->games).text, shown, where);
    return true;
}

// False if a game fails.
static bool rehearse_points(Rehearsal *rehearsal, const Experiment *experiment) {
    int count = MIN(experiment->points, MOST_POINTS);
    for (int nth = 0; nth < count && rehearsal->missing->len; nth++) {
        // A prime stride takes each axis through its values.
        int index = count == experiment->points ? nth : (int)((int64_t)nth * 1000003 % experiment->points);
        g_autoptr(Point) point = point_new(experiment, index, true, NULL);
        if (!point) continue;
        const Plan *plan = point->plan;
        for (int param = 0; param < param_count(plan->game->params); param++)
            add_value_words(rehearsal->words, &plan->params[param]);
        if (g_hash_table_add(rehearsal->games_read, (gpointer)plan->game))
            add_script_words(rehearsal->words, game_script(plan->game));
        for (int keeps_scripts = 0; keeps_scripts < 2 && rehearsal->missing->len; keeps_scripts++) {
            rehearsal->offers_left = MOST_OFFERS / count / 2;
            if (!rehearse_plan(rehearsal, plan, keeps_scripts, MOST_STEPS / count / 2)) return false;
        }
    }
    return true;
}

bool check_bans(Reading *reading) {
    if (reading->bans->len == 0) return true;
    g_autoptr(GHashTable) offers = names_new((GDestroyNotify)g_hash_table_unref), words = names_new(NULL),
                          games_read = g_hash_table_new(NULL, NULL);
    Rehearsal rehearsal = {{.notice = notice}, reading->bans, offers, words, games_read};
    bool is_sound = rehearse_points(&rehearsal, reading->experiment), passed = true;
    // Each version of the game has read the same words.
    GHashTable *judged = arena_table(reading->arena, NULL, NULL);
    FOR_EACH (const WrittenBan, written, rehearsal.missing)
        if (is_sound && g_hash_table_add(judged, (gpointer)written->action))
            passed &= attempt(reading->diagnostics, judge(reading, &rehearsal, written));
    return passed;
}
