#include "runner/experiment/point.h"

#include "runner/base/text.h"
#include "runner/bots/register.h"
#include "runner/experiment/cards.h"

static void choose(Point *point, int setting, const Choice *choice) {
    point->values[setting] = choice->value;
    point->nodes[setting] = choice->node;
}

static int digit_of(const Experiment *experiment, guint factor, int64_t place) {
    const Factor *about = &g_array_index(experiment->factors, Factor, factor);
    return (int)(place / about->stride % about->size);
}

static void choose_values(Point *point, int64_t place) {
    const Experiment *experiment = point->experiment;
    point->values = arena_zeros(point->arena, Value, experiment->settings->len);
    point->nodes = arena_zeros(point->arena, const Node *, experiment->settings->len);
    for (int setting = 0; setting < (int)experiment->settings->len; setting++)
        choose(point, setting, &experiment_setting(experiment, setting)->fixed);
    for (guint nth = 0; nth < experiment->axes->len; nth++) {
        const Axis *axis = experiment_axis(experiment, nth);
        choose(point, axis->setting, &g_array_index(axis->choices, Choice, digit_of(experiment, nth + 1, place)));
    }
    if (experiment->cases->len == 0) return;
    const Case *chosen = &g_array_index(experiment->cases, Case, digit_of(experiment, 0, place));
    point->label = chosen->label;
    FOR_EACH (const Assignment, assignment, chosen->assignments)
        choose(point, assignment->setting, &assignment->choice);
}

const Experiment *version_at(const Experiment *experiment, int64_t place) {
    int game = experiment->game_setting;
    if (game < 0) return experiment_version(experiment, 0);
    const Choice *choice = &experiment_setting(experiment, game)->fixed;
    for (guint nth = 0; nth < experiment->axes->len; nth++)
        if (experiment_axis(experiment, nth)->setting == game)
            choice =
                &g_array_index(experiment_axis(experiment, nth)->choices, Choice, digit_of(experiment, nth + 1, place));
    if (experiment->cases->len)
        FOR_EACH (const Assignment, each,
                  g_array_index(experiment->cases, Case, digit_of(experiment, 0, place)).assignments)
            if (each->setting == game) choice = &each->choice;
    return experiment_version(experiment, choice->value.word);
}

static bool is_own_list(const Point *point, int at) {
    const Setting *setting = experiment_setting(point->experiment, at);
    return setting->param->kind == PARAM_CARDS && !setting->is_foreign;
}

// The first row of the card that a cell is on, in this point's list; or -1.
static int find_card(const Point *point, const Setting *cell) {
    return card_find(point->values[cell->cell.list].cards, cell->cell.card_key);
}

// A cell that the point does not set has no value where its list lacks the card, or the card's rows differ in it. Nor
// has a parameter of another version, unless it is swept and so tells points apart.
static bool has_value(const Point *point, int setting) {
    const Setting *cell = experiment_setting(point->experiment, setting);
    if (cell->is_foreign) return cell->sweep_place;
    if (cell->kind != SETTING_CELL || point->nodes[setting]) return true;
    const CardList *cards = point->values[cell->cell.list].cards;
    int first = find_card(point, cell);
    for (int row = first; row >= 0; row = cards->next_rows[row])
        if (!value_equal(card_cell(cards, row, cell->cell.column), &point->values[setting])) return false;
    return first >= 0;
}

static gint compare_changes(gconstpointer a, gconstpointer b) {
    const CardChange *one = a, *other = b;
    return one->card != other->card ? one->card - other->card : one->column - other->column;
}

// Gives a card list the cells that the point sets, and the other cells the values of the list.
static bool change_cards(Point *point, int list, GError **error) {
    CardList *cards = arena_own(point->arena, g_memdup2(point->values[list].cards, sizeof *cards));
    GArray *changes = arena_array(point->arena, sizeof(CardChange));
    for (int at = 0; at < (int)point->experiment->settings->len; at++) {
        const Setting *setting = experiment_setting(point->experiment, at);
        if (setting->kind != SETTING_CELL || setting->cell.list != list) continue;
        CardChange change = {find_card(point, setting), setting->cell.column, &point->values[at]};
        if (change.card < 0 && point->nodes[at]) return fail_unknown_card(setting, cards, point->nodes[at], error);
        if (change.card < 0) continue;
        if (!point->nodes[at]) point->values[at] = *card_cell(cards, change.card, change.column);
        for (; point->nodes[at] && change.card >= 0; change.card = cards->next_rows[change.card])
            if (!value_equal(change.value, card_cell(cards, change.card, change.column)))
                g_array_append_val(changes, change);
    }
    g_array_sort(changes, compare_changes);
    cards->changes = (const CardChange *)(void *)changes->data;
    cards->change_count = (int)changes->len;
    point->values[list].cards = cards;
    return true;
}

Player entrant_player(const Experiment *experiment, int entrant, const Value *values) {
    const Entrant *named = experiment_entrant(experiment, entrant);
    return (Player){named->name, named->bot, values + named->first_option, named->bans ? &values[named->bans] : NULL};
}

static int choose_players(Point *point) {
    if (point->experiment->seats < 0) return 0;
    const Value *seats = &point->values[point->experiment->seats];
    int count = seats->is_list ? seats->count : 1;
    point->players = arena_zeros(point->arena, Player, count);
    for (int at = 0; at < count; at++)
        point->players[at] = entrant_player(point->experiment, value_at(seats, at)->word, point->values);
    return count;
}

// A refused default is blamed on a value that the file does set, since the two do not go together.
static void fail_refused(const Point *point, const Refusal *refusal, GError **error) {
    const Experiment *experiment = point->experiment;
    int setting = refusal->param == SEATS_PARAM ? experiment->seats : refusal->param;
    const Node *node = setting < 0 ? NULL : point->nodes[setting];
    if (node && node->kind == NODE_LIST && refusal->index >= 0 && refusal->index < node->count)
        node = node->children[refusal->index];
    for (guint other = 0; !node && other < experiment->settings->len; other++) node = point->nodes[other];
    g_autofree char *where = point_describe(point);
    node_fail(node ? node : experiment->game_node, error, "%s%s%s%s", refusal->message, *where ? " (at " : "", where,
              *where ? ")" : "");
}

// A script's memory is what it may use itself, so its card lists get room on top of that. In the interpreter a
// read-only card takes about 1 KiB, and each cell under 100 bytes. As much again is for the script's own index of them.
static Limits limits_with_cards(const Point *point) {
    enum { BYTES_FOR_A_CARD = 2048, BYTES_FOR_A_CELL = 192 };
    int64_t bytes = 0;
    for (int at = 0; at < (int)point->experiment->settings->len; at++) {
        if (!is_own_list(point, at)) continue;
        const CardList *cards = point->values[at].cards;
        bytes += cards->count * (BYTES_FOR_A_CARD + (int64_t)cards->columns * BYTES_FOR_A_CELL);
    }
    Limits limits = point->experiment->limits;
    limits.memory += bytes >> 20;
    return limits;
}

Point *point_at(const Experiment *experiment, int64_t place, bool checking, GError **error) {
    Arena *arena = arena_new();
    experiment = version_at(experiment, place);
    g_autoptr(Point) point = arena_copy(arena, Point, experiment, -1, .identity = arena_string(arena), arena);
    choose_values(point, place);
    for (int at = 0; at < (int)experiment->settings->len; at++)
        if (is_own_list(point, at) && !change_cards(point, at, error)) return NULL;
    int players = choose_players(point);
    Plan given = {experiment->game, point->values, limits_with_cards(point), experiment_simulates(experiment),
                  checking};
    Refusal refusal = {0};
    point->plan = plan_new_with_bots(&given, point->players, players, &refusal);
    if (point->plan && !checking) preparation_attach(preparation_for(experiment, point->plan, FOR_TRIALS), point->plan);
    if (point->plan) return g_steal_pointer(&point);
    fail_refused(point, &refusal, error);
    g_free(refusal.message);
    return NULL;
}

Point *point_new(const Experiment *experiment, int index, bool checking, GError **error) {
    Point *point = point_at(experiment, place_of(experiment, index), checking, error);
    if (point) point->index = index;
    return point;
}

void point_free(Point *point) {
    if (point->plan) g_clear_pointer(&point->plan->preparation, preparation_free);
    g_clear_pointer(&point->plan, plan_free);
    arena_free(point->arena);
}

int point_baseline(const Point *point) {
    const Experiment *experiment = point->experiment;
    const Comparison *comparison = &experiment->comparison;
    int64_t baseline = point->index;
    for (guint nth = 0; comparison->on && nth < experiment->factors->len; nth++) {
        int pick = nth ? comparison->axis_picks[nth - 1] : comparison->case_index;
        if (pick >= 0)
            baseline += (pick - digit_of(experiment, nth, point->index)) *
                        g_array_index(experiment->factors, Factor, nth).stride;
    }
    return (int)baseline;
}

bool point_matches(const Point *point, guint nth) {
    const Expectation *expectation = &g_array_index(point->experiment->expectations, Expectation, nth);
    if (expectation->label && !(point->label && text_same(point->label, expectation->label))) return false;
    FOR_EACH (const Assignment, wanted, expectation->where)
        if (!has_value(point, wanted->setting) || !value_equal(&point->values[wanted->setting], &wanted->choice.value))
            return false;
    return true;
}

char *point_json(const Point *point) {
    GString *out = g_string_new("{");
    for (int at = 0; at < (int)point->experiment->settings->len; at++) {
        const Setting *setting = experiment_setting(point->experiment, at);
        text_append_json(g_string_append(out, at ? "," : ""), setting->name);
        if (!has_value(point, at))
            g_string_append(out, ":null");
        else
            value_append(g_string_append_c(out, ':'), setting->param, &point->values[at], STYLE_JSON);
    }
    return g_string_free(g_string_append_c(out, '}'), false);
}

char *point_axis_assignment(const Point *point, guint nth) {
    const Axis *axis = experiment_axis(point->experiment, nth);
    if (axis->choices->len == 1) return NULL;
    const Setting *setting = experiment_setting(point->experiment, axis->setting);
    g_autofree char *value = value_text(setting->param, &point->values[axis->setting], STYLE_YAML);
    return g_strconcat(setting->name, "=", value, NULL);
}

static char *describe(const Point *point, const bool wanted[2]) {
    const Factor *factors = &g_array_index(point->experiment->factors, Factor, 0);
    g_autofree char *label = text_excerpt(point->label && wanted[factors->is_across] ? point->label : "");
    GString *out = g_string_new(label);
    for (guint nth = 0; nth < point->experiment->axes->len; nth++) {
        g_autofree char *assignment = wanted[factors[nth + 1].is_across] ? point_axis_assignment(point, nth) : NULL,
                        *shown = assignment ? text_excerpt(assignment) : NULL;
        if (shown) g_string_append_printf(out, "%s%s", out->len ? ", " : "", shown);
    }
    return g_string_free(out, false);
}

char *point_describe(const Point *point) { return describe(point, (const bool[]){true, true}); }

char *point_describe_part(const Point *point, bool across) { return describe(point, (const bool[]){!across, across}); }

char *point_replay_command(const Point *point, uint64_t trial) {
    GString *out = command_line("replay", point->experiment->file, point->experiment->arguments);
    if (point->label) text_append_shell(out, "--case", point->label);
    for (guint nth = 0; nth < point->experiment->axes->len; nth++) {
        g_autofree char *assignment = point_axis_assignment(point, nth);
        if (assignment) text_append_shell(out, "--set", assignment);
    }
    g_string_append_printf(out, " --trial %" G_GUINT64_FORMAT, trial + 1);
    return g_string_free(out, false);
}
