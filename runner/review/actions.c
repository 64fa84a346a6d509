// Which actions are never taken, and which can a seat not do without?
#include "runner/review/inquiry.h"

#include "runner/base/separator.h"
#include "runner/store/history.h"

// An action is dead if it is taken at fewer of its offers than this, and than this part of an even share.
static const double SELDOM = 0.01, PART_OF_EVEN_SHARE = 0.2;

// Of what a seat loses by a ban, in units. With two players it then wins under 35%, and under 43%.
static const double VITAL = 0.3, SUSPECT = 0.14;

// A ban cannot cost a seat more games than it would have taken the action in.
static const double FEWEST_USES = 0.1;

// To do without one of two actions is to have no choice left, and that costs much in a sound game too.
static const double FEWEST_OFFERED = 2.05;

enum { MOST_SCREENED = 40, MOST_PRICED = 8, MOST_NAMED = 8, MOST_DRAWN = 30, MOST_LISTED = 200 };
enum { SCREEN_DECISIONS = 2000000, PRICE_DECISIONS = 3000000, SOLVED_POSITIONS = 4000000 };

static GPtrArray *list_new(const Inquiry *inquiry) {
    return arena_keep(inquiry->arena, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
}

static Action *action_at(const GPtrArray *actions, guint at) { return actions->pdata[at]; }

static gint compare_reals(double a, double b) { return (a > b) - (a < b); }

static gint by_use(gconstpointer a, gconstpointer b) {
    return compare_reals((*(Action *const *)b)->count, (*(Action *const *)a)->count);
}

static gint by_loss(gconstpointer a, gconstpointer b, gpointer inquiry) {
    return compare_reals(measure_value(worth_lost(inquiry, (*(Action *const *)b)->worth)),
                         measure_value(worth_lost(inquiry, (*(Action *const *)a)->worth)));
}

// The kinds of decision that come up most are first, and within one the actions that are taken most.
static gint by_kind(gconstpointer a, gconstpointer b) {
    const Action *one = *(Action *const *)a, *other = *(Action *const *)b;
    if (one->ask == other->ask) return compare_reals(measure_value(other->taken), measure_value(one->taken));
    gint order = compare_reals(other->kind_count, one->kind_count);
    return order ? order : item_compare(one->ask, other->ask);
}

static gint by_key(gconstpointer row, gconstpointer key) {
    return key_compare(&((const StoredRow *)row)->row.key, key);
}

// A game may have thousands of actions, so they are not looked for one row after another.
static const Row *row_with_key(const Seating *seating, Key key) {
    guint place;
    return g_array_binary_search((GArray *)seating->rows, &key, by_key, &place)
               ? &g_array_index(seating->rows, StoredRow, place).row
               : NULL;
}

// Those that every practice met.
static GPtrArray *list_actions(const Inquiry *inquiry) {
    const Subject *subject = &inquiry->subject;
    GPtrArray *actions = list_new(inquiry);
    GHashTable *kinds = arena_table(inquiry->arena, g_int64_hash, g_int64_equal); // the first action of each
    FOR_EACH (const StoredRow, stored, play_seating(inquiry, 0, subject->players)->rows) {
        if (strcmp(stored->metric, "choices.taken") != 0) continue;
        Key key = stored->row.key, count_key = {key.series + 1, key.item, key.item2};
        Action *action = arena_copy(inquiry->arena, Action, key.item2, key.item);
        for (int practice = 0; practice < subject->practices; practice++) {
            const Seating *seating = play_seating(inquiry, practice, subject->players);
            const Row *taken = row_with_key(seating, key), *count = row_with_key(seating, count_key);
            if (taken) action->taken.runs[action->taken.count++] = *taken;
            if (count) action->count += count->value / subject->practices;
        }
        if (action->taken.count < subject->practices) continue;
        if (!g_hash_table_contains(kinds, &action->ask)) g_hash_table_insert(kinds, &action->ask, action);
        Action *first = g_hash_table_lookup(kinds, &action->ask);
        first->kin++;
        first->kind_count += action->count;
        g_ptr_array_add(actions, action);
    }
    for (guint at = 0; at < actions->len; at++) {
        Action *action = action_at(actions, at), *first = g_hash_table_lookup(kinds, &action->ask);
        action->kin = first->kin;
        action->kind_count = first->kind_count;
        // The rows do not say how often one that is never taken was offered.
        first->kind_offers += action->count > 0 ? action->count / measure_value(action->taken) : first->kind_count;
    }
    for (guint at = 0; at < actions->len; at++)
        action_at(actions, at)->kind_offers =
            ((Action *)g_hash_table_lookup(kinds, &action_at(actions, at)->ask))->kind_offers;
    g_ptr_array_sort(actions, by_kind);
    return actions;
}

static bool has_several_kinds(const GPtrArray *actions) {
    return actions->len && action_at(actions, 0)->ask != action_at(actions, actions->len - 1)->ask;
}

static const char *action_text(const Inquiry *inquiry, const Action *action, bool with_kind) {
    const char *name = item_text(inquiry, action->action);
    name = item_is_name(action->action) ? phrase(inquiry, "“%s”", name) : phrase(inquiry, "action %s", name);
    return with_kind && action->ask != NO_ITEM ? phrase(inquiry, "%s at %s", name, item_text(inquiry, action->ask))
                                               : name;
}

// Such as “Curse” or “Moat” at buy, or “Gold” at trash.
static const char *list_text(const Inquiry *inquiry, const GPtrArray *list, bool with_kinds) {
    GString *text = arena_string(inquiry->arena);
    guint count = MIN(list->len, MOST_NAMED);
    for (guint first = 0, end = 0; first < count; first = end) {
        while (end < count && action_at(list, end)->ask == action_at(list, first)->ask) end++;
        if (first) g_string_append(text, ", or ");
        for (guint at = first; at < end; at++)
            g_string_append_printf(text, "%s%s", list_separator(at - first, end - first, " or "),
                                   action_text(inquiry, action_at(list, at), with_kinds && at + 1 == end));
    }
    if (list->len > count) g_string_append_printf(text, ", and %s more", digits_grouped(list->len - count).text);
    return text->str;
}

// --- Those that are never taken

static void draw_shares(const Inquiry *inquiry, Answer *answer, const GPtrArray *actions) {
    const Action *first = action_at(actions, 0);
    const char *name =
        first->ask == NO_ITEM ? "Action" : phrase(inquiry, "Action at %s", item_text(inquiry, first->ask));
    Drawing drawing = drawing_new(inquiry, CHART_BAR, name, "Offers taken (%)", NULL);
    for (int at = 0; at < first->kin && first->kin <= MOST_DRAWN; at++)
        drawing_add(&drawing, NULL, datum_text(item_text(inquiry, action_at(actions, (guint)at)->action)),
                    action_at(actions, (guint)at)->taken, 0);
    answer_add_drawing(inquiry, answer, &drawing);
}

static void ask_unused(Inquiry *inquiry, const GPtrArray *actions) {
    GPtrArray *dead = list_new(inquiry);
    const Action *most_taken = NULL;
    for (guint at = 0; at < actions->len; at++) {
        Action *action = action_at(actions, at);
        if (!measure_is_below(action->taken, fmin(SELDOM, PART_OF_EVEN_SHARE / action->kin), inquiry->errors)) continue;
        g_ptr_array_add(dead, action);
        if (!most_taken || measure_row(action->taken).high > measure_row(most_taken->taken).high) most_taken = action;
    }
    const char *text =
        "None. These bots take each action now and then, of those that are offered often enough to tell.";
    if (most_taken) {
        bool is_never = true;
        for (guint at = 0; at < dead->len; at++) is_never &= measure_value(action_at(dead, at)->taken) == 0;
        const char *headline = phrase(inquiry, "These bots %s take %s.", is_never ? "never" : "all but never",
                                      list_text(inquiry, dead, has_several_kinds(actions))),
                   *evidence =
                       phrase(inquiry, "They take %s %s of its offers. %s",
                              dead->len > 1 ? "each at no more than" : "it at", share_text(inquiry, most_taken->taken),
                              inquiry->subject.player == PLAYER_OPTIMAL ? "Another action is always at least as good."
                                                                        : "A better player might still find a use.");
        const char *excuse = inquiry->choices_are_idle ? " That says little where one choice is as good as another."
                             : inquiry->is_one_line    ? " That says little, since they play the same game every time."
                                                       : NULL;
        if (!excuse) add_flaw(inquiry, 0.15, headline, evidence);
        text = phrase(inquiry, "%s%s", headline, excuse ? excuse : "");
    }
    draw_shares(inquiry, add_answer(inquiry, "Which actions are never taken?", text), actions);
}

// --- Those that a seat cannot do without

static bool run_bans(Inquiry *inquiry, Study *study, GPtrArray *bans, int practices, double decisions, int64_t fewest,
                     int64_t most, GError **error) {
    for (guint at = 0; at < bans->len; at++) study_test_seats(inquiry, study, action_at(bans, at), practices);
    study_spend(inquiry, study, decisions, fewest, most);
    if (!study_run(inquiry, study, true, error)) return false;
    for (guint at = bans->len; at-- > 0;) {
        Action *action = action_at(bans, at);
        action->worth = tested_worth(inquiry, study, action);
        if (action->worth.count) continue;
        add_caveat(inquiry,
                   phrase(inquiry, "games fail or do not end where a seat never takes %s, so that has no price",
                          action_text(inquiry, action, true)));
        g_ptr_array_remove_index(bans, at);
    }
    g_ptr_array_sort_with_data(bans, by_loss, inquiry);
    return true;
}

// A few games of each find the suspects. These are then priced on other deals, so that their luck is not counted twice.
static bool screen(Inquiry *inquiry, GPtrArray *bans, GError **error) {
    Study study = study_new(inquiry, "_screen", "Which actions are worth a closer look?", 1);
    study.seed = 2;
    if (!run_bans(inquiry, &study, bans, 1, SCREEN_DECISIONS, 200, 2000, error)) return false;
    guint kept = 0;
    while (kept < MIN(bans->len, MOST_PRICED) &&
           measure_value(worth_lost(inquiry, action_at(bans, kept)->worth)) > SUSPECT)
        kept++;
    g_ptr_array_set_size(bans, (gint)kept);
    return true;
}

// The solver works anew for each ban, so it is positions that are spent.
static guint most_bans(const Subject *subject) {
    if (subject->player == PLAYER_LEARNED) return MOST_SCREENED;
    return (guint)CLAMP(SOLVED_POSITIONS / MAX(subject->positions * subject->tested_count, 1), MOST_PRICED,
                        MOST_SCREENED);
}

static GPtrArray *price_bans(Inquiry *inquiry, const GPtrArray *actions, guint *tried, GError **error) {
    const Subject *subject = &inquiry->subject;
    GPtrArray *bans = list_new(inquiry);
    for (guint at = 0; at < actions->len; at++) {
        Action *action = action_at(actions, at);
        if (action->kind_offers > FEWEST_OFFERED * action->kind_count && action->count >= FEWEST_USES)
            g_ptr_array_add(bans, action);
    }
    g_ptr_array_sort(bans, by_use);
    if (bans->len > most_bans(subject)) {
        add_caveat(inquiry,
                   phrase(inquiry, "of %s actions in use, only the %u that are taken most were tried with a ban",
                          digits_grouped(bans->len).text, most_bans(subject)));
        g_ptr_array_set_size(bans, (gint)most_bans(subject));
    }
    *tried = bans->len;
    if (subject->player == PLAYER_LEARNED && bans->len > MOST_PRICED && !screen(inquiry, bans, error)) return NULL;
    Study study = study_new(inquiry, "_bans", "What does a seat lose by doing without an action?", subject->practices);
    return !bans->len || run_bans(inquiry, &study, bans, subject->practices, PRICE_DECISIONS, 1000, 5000, error) ? bans
                                                                                                                 : NULL;
}

static const Tabular *table_of(const Inquiry *inquiry, const GPtrArray *actions) {
    bool with_kinds = has_several_kinds(actions);
    static const char *const header[] = {"decision", "action", "offers taken", "times in a game", "without it", NULL};
    Tabular *table = tabular_new(inquiry->arena, header + !with_kinds);
    for (int column = 1 + with_kinds; column < table->columns; column++) table->numeric[column] = true;
    for (guint at = 0; at < MIN(actions->len, MOST_LISTED); at++) {
        const Action *action = action_at(actions, at);
        if (with_kinds) tabular_add(table, action->ask == NO_ITEM ? NULL : item_text(inquiry, action->ask));
        tabular_add(table, item_text(inquiry, action->action));
        tabular_add(table, share_text(inquiry, action->taken));
        tabular_add(table, phrase(inquiry, "%.2f", action->count));
        tabular_add(table, action->worth.count ? worth_number(inquiry, action->worth) : NULL);
    }
    return table;
}

static const char *prices_text(const Inquiry *inquiry, const GPtrArray *list, guint most, bool with_kinds) {
    const char *who = inquiry->relation == SEATS_TEAM   ? "the team"
                      : inquiry->relation == SEATS_SOLO ? "the player"
                                                        : "a seat";
    GString *text = arena_string(inquiry->arena);
    for (guint at = 0; at < MIN(list->len, most); at++) {
        const Action *action = action_at(list, at);
        const char *name = action_text(inquiry, action, with_kinds);
        if (at == 0)
            g_string_printf(text, "Without %s %s %s, against %s with every action.", name, who,
                            worth_phrase(inquiry, action->worth),
                            worth_round(inquiry, measure_value(usual_worth(inquiry))));
        else
            g_string_append_printf(text, "%s %s%s %s", at == 1 ? " Without" : "; without", name,
                                   at == 1 ? " it is" : ",", worth_number(inquiry, action->worth));
    }
    return MIN(list->len, most) > 1 ? g_string_append_c(text, '.')->str : text->str;
}

// Where a seat needs most of a decision's actions, as it does the squares of a small board, none of them stands out.
static GPtrArray *outstanding(const Inquiry *inquiry, const GPtrArray *vital) {
    GPtrArray *kept = list_new(inquiry);
    for (guint at = 0; at < vital->len; at++) {
        int alike = 0;
        for (guint other = 0; other < vital->len; other++)
            alike += action_at(vital, other)->ask == action_at(vital, at)->ask;
        if (2 * alike <= action_at(vital, at)->kin) g_ptr_array_add(kept, action_at(vital, at));
    }
    return kept;
}

static bool ask_vital(Inquiry *inquiry, const GPtrArray *actions, GError **error) {
    guint tried;
    GPtrArray *bans = price_bans(inquiry, actions, &tried, error), *vital = list_new(inquiry);
    if (!bans) return false;
    bool with_kinds = has_several_kinds(actions);
    Drawing drawing = drawing_of_worth(inquiry, "Without", "figure with every action");
    for (guint at = 0; at < bans->len; at++) {
        Action *action = action_at(bans, at);
        if (measure_is_above(worth_lost(inquiry, action->worth), VITAL, inquiry->errors))
            g_ptr_array_add(vital, action);
        drawing_add(&drawing, NULL, datum_text(action_label(inquiry, action, with_kinds)), action->worth,
                    measure_value(usual_worth(inquiry)));
    }
    const char *text = "None was tried with a ban. That takes a decision which offers more than two.";
    guint needed = vital->len;
    if ((vital = outstanding(inquiry, vital))->len) {
        double loss = measure_value(worth_lost(inquiry, action_at(vital, 0)->worth));
        g_ptr_array_sort(vital, by_kind);
        const char *evidence =
            phrase(inquiry, "%s %s%s", prices_text(inquiry, vital, MOST_NAMED, with_kinds),
                   vital->len > 1 ? "Some may be too strong, and others just what every plan needs, such as the way to "
                                    "score. A ban cannot tell which."
                                  : "So it may be too strong.",
                   inquiry->subject.player == PLAYER_LEARNED
                       ? " These bots have not learnt to make up for a ban, so a person may lose less."
                       : "");
        const char *headline = phrase(inquiry, "A seat cannot do without %s.", list_text(inquiry, vital, with_kinds));
        add_flaw(inquiry, 0.15 + 0.45 * fmin(loss, 1), headline, evidence);
        text =
            phrase(inquiry, "%s That is %u of the %u actions that were tried with a ban.", headline, vital->len, tried);
    } else if (needed) {
        text = phrase(inquiry,
                      "None stands out, since a seat needs most of them: %u of the %u that were tried with a ban. %s",
                      needed, tried, prices_text(inquiry, bans, 1, with_kinds));
    } else if (tried) {
        text = phrase(inquiry, "None of the %u that were tried with a ban.", tried);
        if (bans->len)
            text = phrase(inquiry, "%s %s No other is missed more.", text, prices_text(inquiry, bans, 1, with_kinds));
    }
    Answer *answer = add_answer(inquiry, "Which actions can a seat not do without?", text);
    answer_add_drawing(inquiry, answer, &drawing);
    answer->table = table_of(inquiry, actions);
    return true;
}

bool ask_actions(Inquiry *inquiry, GError **error) {
    const GPtrArray *actions = inquiry->subject.player == PLAYER_RANDOM ? NULL : list_actions(inquiry);
    if (!actions || actions->len == 0) return true;
    ask_unused(inquiry, actions);
    return ask_vital(inquiry, actions, error);
}
