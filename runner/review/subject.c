// What kind of game it is, and who is to play it.
#include "runner/review/inquiry.h"

#include "runner/base/card_list.h"
#include "runner/base/file.h"
#include "runner/bots/learned/family.h"
#include "runner/bots/optimal/bots.h"
#include "runner/experiment/point.h"
#include "runner/experiment/value.h"
#include "runner/lua/calls/messages.h"
#include "runner/table/endings.h"
#include "runner/table/plan.h"

enum { MOST_COUNTS = 5, REHEARSED_GAMES = 200, REHEARSED_STEPS = 40000 };

// --- The user's settings

static const char *yaml_path(const Inquiry *inquiry, const char *path) {
    g_autofree char *relative = file_path_from(inquiry->request->folder, path);
    return yaml_text(inquiry, relative);
}

static const char *setting_text(const Inquiry *inquiry, const Setting *setting) {
    const Value *value = &setting->fixed.value;
    if (setting->param->kind == PARAM_CARDS && value->cards->file) return yaml_path(inquiry, value->cards->file);
    if (setting->param == &learned_bot.options[LEARNED_TEACHER] && g_file_test(value->text, G_FILE_TEST_IS_REGULAR))
        return yaml_path(inquiry, value->text);
    return arena_own(inquiry->arena, value_text(setting->param, value, STYLE_YAML));
}

static bool is_option_of(const Setting *setting, const Bot *bot) {
    for (const Param *option = bot->options; option->name; option++)
        if (setting->param == option) return true;
    return false;
}

static bool is_players(const Setting *setting) { return strcmp(setting->name, "players") == 0; }

static const char *options_of(const Inquiry *inquiry, const Bot *bot) {
    GString *options = arena_string(inquiry->arena);
    FOR_EACH (const Setting, setting, inquiry->request->given->settings)
        if (setting->fixed.node && is_option_of(setting, bot) && setting->param != &learned_bot.options[LEARNED_SEED])
            g_string_append_printf(options, ", %s: %s", setting->param->name, setting_text(inquiry, setting));
    return options->str;
}

static bool read_settings(Inquiry *inquiry, GError **error) {
    const Experiment *given = inquiry->request->given;
    Subject *subject = &inquiry->subject;
    GString *params = arena_string(inquiry->arena);
    if (given->game_setting >= 0 || strcmp(given->game_node->text, subject->game->name) != 0 || !given->game_node->line)
        return node_fail(given->game_node, error, "a review is of one game, which is named before the options");
    for (int at = 0; at < (int)given->settings->len; at++) {
        const Setting *setting = experiment_setting(given, at);
        const Node *node = setting->fixed.node;
        if (setting->sweep_place && !is_players(setting))
            return node_fail(g_array_index(experiment_axis(given, setting->sweep_place - 1)->choices, Choice, 0).node,
                             error, "a review takes one value of %s; only `players` can have several", setting->name);
        if (!node || setting->sweep_place || at == given->seats) continue;
        if (at < param_count(subject->game->params) || setting->kind == SETTING_CELL)
            g_string_append_printf(params, "  %s: %s\n", yaml_text(inquiry, setting->name),
                                   setting_text(inquiry, setting));
        else if (setting->param == &learned_bot.options[LEARNED_SEED])
            subject->first_seed = MIN(setting->fixed.value.number.num, INT64_MAX - 1);
        else if (setting->param == &learned_bot.options[LEARNED_EXPLOIT] ||
                 !(is_option_of(setting, &learned_bot) || is_option_of(setting, &optimal_bot)))
            return node_fail(node, error, "a review cannot use %s; set it in a copy of the review's experiments",
                             setting->name);
    }
    subject->params = params->str;
    return true;
}

static const char *settings_text(const Inquiry *inquiry, const Point *point) {
    GString *text = arena_string(inquiry->arena);
    const Experiment *given = point->experiment;
    for (int at = 0; at < (int)given->settings->len; at++) {
        const Setting *setting = experiment_setting(given, at);
        bool is_param = at < param_count(given->game->params);
        bool is_plain = is_param && setting->param->kind != PARAM_CARDS;
        if (is_players(setting) || at == given->seats || !(is_plain || setting->fixed.node)) continue;
        const Value *value = is_param ? &point->values[at] : &setting->fixed.value;
        g_autofree char *whole = value_text(setting->param, value, STYLE_YAML), *shown = text_excerpt(whole);
        g_string_append_printf(text, "%s%s = %s", text->len ? "; " : "", setting->name, shown);
    }
    return text->str;
}

// Those that the user sweeps, or else some of the declared range. One player is a game of another kind.
static void choose_counts(Inquiry *inquiry, int usual) {
    const Experiment *given = inquiry->request->given;
    Subject *subject = &inquiry->subject;
    GArray *counts = subject->counts = arena_array(inquiry->arena, sizeof(int));
    FOR_EACH (const Setting, setting, given->settings) {
        if (!is_players(setting)) continue;
        if (setting->sweep_place) {
            FOR_EACH (const Choice, choice, experiment_axis(given, setting->sweep_place - 1)->choices)
                g_array_append_vals(counts, &(int){value_int(&choice->value)}, 1);
        } else if (!setting->fixed.node && setting->param->max <= MAX_PLAYERS && usual > 1) {
            int fewest = (int)fmax(fmax(setting->param->min, 2), usual - MOST_COUNTS + 1);
            for (int count = fewest; count <= setting->param->max && counts->len < MOST_COUNTS; count++)
                g_array_append_val(counts, count);
        }
    }
    if (counts->len == 0) g_array_append_val(counts, usual);
    subject->players = usual;
}

// --- Games of random play

typedef struct {
    Onlooker base;
    uint64_t choosers; // the seats that had more than one action
    int64_t decisions;
} Watch;

static void notice(Onlooker *onlooker, Seat *seat, const View *view, int place G_GNUC_UNUSED) {
    Watch *watch = (Watch *)onlooker;
    watch->decisions++;
    if (((const ScriptView *)view)->legal.count > 1) watch->choosers |= UINT64_C(1) << (seat->number - 1);
}

static const char *find_length_metric(const Game *game) {
    static const char *const names[] = {"rounds", "turns", "moves", "length", NULL};
    for (const char *const *name = names; *name; name++)
        for (int metric = 0; game->metrics[metric].name; metric++)
            if (text_same(game->metrics[metric].name, *name) && !game->metrics[metric].looks_observed)
                return game->metrics[metric].name;
    return NULL;
}

// The first, the last, and one between.
static void choose_tested_seats(Subject *subject, uint64_t choosers) {
    int seats[MAX_PLAYERS], count = 0;
    for (int seat = 1; seat <= subject->players; seat++)
        if (choosers >> (seat - 1) & 1) seats[count++] = seat;
    subject->tested_count = MIN(count, MOST_TESTED_SEATS);
    for (int at = 0; at < subject->tested_count; at++)
        subject->tested_seats[at] = seats[at * (count - 1) / MAX(subject->tested_count - 1, 1)];
}

// A game that fails ends it, and the studies will tell of that.
static void rehearse(Subject *subject, const Plan *plan) {
    Plan staged = *plan;
    Player players[MAX_PLAYERS];
    plan_stand_in(&staged, players, false);
    staged.limits.steps = MIN(plan->limits.steps, REHEARSED_STEPS);
    Watch watch = {{.notice = notice}};
    g_autoptr(Table) table = table_new(&staged);
    table->onlooker = onlooker_of_choices(&watch.base);
    int games = 0;
    for (int64_t steps = 0; games < REHEARSED_GAMES && steps < REHEARSED_STEPS;) {
        if (!table_play(table, 0, (uint64_t)games++)) break;
        steps += staged.limits.steps - table->steps_left;
    }
    table->onlooker = NULL;
    choose_tested_seats(subject, watch.choosers);
    subject->decisions = (double)watch.decisions / games;
    subject->length_metric = find_length_metric(plan->game);
    WinRehearsal wins = plays_to_win(plan->game) ? rehearse_wins(plan, false) : (WinRehearsal){0};
    subject->has_rivals = wins.has_rivals;
    subject->has_uneven_win = wins.has_uneven_win;
}

// --- The player

static void seat_player(Inquiry *inquiry, PlayerKind player) {
    Subject *subject = &inquiry->subject;
    subject->player = player;
    subject->practices = player == PLAYER_LEARNED ? MOST_PRACTICES : 1;
    subject->options =
        player == PLAYER_RANDOM ? "" : options_of(inquiry, player == PLAYER_LEARNED ? &learned_bot : &optimal_bot);
}

// Within the limit that the studies have. Nothing is taken from the store, so the answer is always the same.
static bool can_be_solved(Inquiry *inquiry) {
    Study study = study_new(inquiry, "", "Can it be solved?", 1);
    g_autoptr(Experiment) experiment = study_load(inquiry, &study, NULL);
    for (int index = experiment ? experiment->points : 0; index-- > 0;) {
        Monitor monitor = {0};
        g_auto(Halt) halt = {0};
        g_autoptr(Point) point = point_new(experiment, index, false, NULL);
        if (!point) return false;
        preparation_set_monitor(point->plan->preparation, &monitor);
        if (!preparation_complete(point->plan->preparation, &halt)) return false;
        if (point->plan->players == inquiry->subject.players) inquiry->subject.positions = monitor.positions;
    }
    return experiment;
}

static bool choose_player(Inquiry *inquiry, const Point *point, GError **error) {
    Subject *subject = &inquiry->subject;
    const Bot *wanted = point->plan->seats[0].bot;
    if (!plan_all_seats(point->plan, wanted) ||
        (wanted != &optimal_bot && wanted != &learned_bot && strcmp(wanted->name, random_bot.name) != 0))
        return node_fail(point->nodes[point->experiment->seats], error,
                         "a review seats `optimal` or `learned`; to start from a bot of your own, set learned.teacher");
    seat_player(inquiry, !subject->tested_count   ? PLAYER_RANDOM
                         : wanted == &learned_bot ? PLAYER_LEARNED
                                                  : PLAYER_OPTIMAL);
    subject->must_solve = wanted == &optimal_bot;
    if (subject->player == PLAYER_OPTIMAL && !can_be_solved(inquiry) && !subject->must_solve)
        seat_player(inquiry, PLAYER_LEARNED);
    return true;
}

bool subject_examine(Inquiry *inquiry, GError **error) {
    const Experiment *given = inquiry->request->given;
    Subject *subject = &inquiry->subject;
    *subject = (Subject){given->game, yaml_path(inquiry, given->game->name), .first_seed = 1};
    g_autoptr(Point) point = read_settings(inquiry, error) ? point_new(given, 0, true, error) : NULL;
    if (!point) return false;
    subject->settings = settings_text(inquiry, point);
    choose_counts(inquiry, point->plan->players);
    rehearse(subject, point->plan);
    return choose_player(inquiry, point, error);
}
