#include "runner/simulate/side_trials.h"

#include "runner/base/limits.h"
#include "runner/table/luck.h"
#include "runner/table/plan.h"

#include <math.h>

// Work is counted in draws, steps and rows, which take the interpreter a fraction of a microsecond each.
enum { TRIAL_WORK = 4, FAILURE_WORK = 500, SCRIPTED_STEP_WORK = 8 };

// Random play may not end a game that better play would.
enum { MOST_STAND_IN_STEPS = 100000 };

// An outcome this unlikely calls for a longer look.
static const double LONG_ODDS = 1.0 / 100;

// Stand-ins play another game than the real seats do, which is worth a look only for an outcome this unlikely.
static const double STAND_IN_ODDS = 1.0 / 20;

// No prize can hide in a game whose every path has at least this chance.
static const double HIDING_ODDS = 1.0 / 500;

// The chance of a hunted prize is measured, so it is surer than that of a trial which luck came upon.
static const double PRIZE_DOUBT = 1.0 / 4;

typedef struct {
    Key key;       // comes first, for sorting and seeking
    int trial, at; // AT_POINT or AT_BASELINE
    double sum, observations;
} Entry;

typedef struct {
    int tilt;
    double boosts[TILTS];
    double chance; // as in a Payout
} Trial;

static SideTrials *side_trials_new(double doubt) {
    SideTrials *found = g_new(SideTrials, 1);
    *found = (SideTrials){g_array_new(false, false, sizeof(Entry)), g_array_new(false, false, sizeof(Trial)),
                          .least_chance = 1, doubt};
    return found;
}

// The interpreter's table for one plan.
typedef struct {
    Plan plan;
    Player players[MAX_PLAYERS];
    Table *table;
    bool has_stand_ins;
    int step_work;
} Stage;

// A bot in C follows a game by throwing its dice again, which forced luck would mislead. So `random` stands in for it.
static void stage_open(Stage *stage, const Plan *plan, Luck *luck) {
    *stage = (Stage){*plan, .step_work = 1};
    plan_stand_in(&stage->plan, stage->players, true);
    for (int at = 0; at < plan->players; at++) {
        stage->has_stand_ins |= stage->players[at].bot != plan->seats[at].bot;
        if (plan->seats[at].bot->kind == BOT_SCRIPT) stage->step_work = SCRIPTED_STEP_WORK;
    }
    if (stage->has_stand_ins) stage->plan.limits.steps = MIN(plan->limits.steps, MOST_STAND_IN_STEPS);
    stage->table = table_new(&stage->plan);
    stage->table->source = &luck->source;
}

typedef struct {
    SideTrials *found;
    Luck luck;
    Stage stages[COMPARED];
    bool *every_metric;
    ResultSet *rows; // scratch
    int64_t work;
} Session;

static void note_entries(Session *session, int at) {
    const Table *table = session->stages[at].table;
    g_array_set_size(session->rows->rows, 0);
    simulation_list_trial(table, session->every_metric, session->rows);
    FOR_EACH (const Row, row, session->rows->rows) {
        double observations =
            totals_get(&table->totals, key_as(&table->totals.grid, row->key, SERIES_SUM)).observations;
        Entry entry = {row->key, (int)session->found->trials->len, at, row->value * fmax(observations, 1),
                       observations};
        if (entry.sum != 0 || observations > 0) g_array_append_val(session->found->entries, entry);
    }
    session->work += session->rows->rows->len;
}

// Their numbers are beyond every real trial's. One that fails is left out: only a real trial can fail a run.
static bool play_one(Session *session, uint64_t seed, int nth, int lead) {
    SideTrials *found = session->found;
    Luck *luck = &session->luck;
    uint64_t number = (uint64_t)MAX_TRIALS + (uint64_t)nth;
    luck_begin(luck, stream_open(seed, number, STREAM_RULES), nth % TILTS);
    for (int turn = 0; turn < COMPARED; turn++) {
        const Stage *stage = &session->stages[(lead + turn) % COMPARED];
        if (!stage->table) continue;
        if (turn) luck_repeat(luck);
        bool is_sound = table_play(stage->table, seed, number);
        int64_t steps = is_sound ? stage->plan.limits.steps - stage->table->steps_left : FAILURE_WORK;
        session->work += TRIAL_WORK + luck->draws + steps * stage->step_work;
        if (!is_sound) return false;
    }
    for (int at = 0; at < COMPARED; at++)
        if (session->stages[at].table) note_entries(session, at);
    Trial trial = {luck->tilt};
    memcpy(trial.boosts, luck->boosts, sizeof trial.boosts);
    g_array_append_val(found->trials, trial);
    found->least_chance = fmin(found->least_chance, luck->chance);
    return true;
}

// A game with long odds gets enough for each rare outcome of a draw to be forced a few times.
static bool wants_more(const Session *session, int played, bool last_was_sound, int64_t trials) {
    bool is_long = session->luck.longest_odds <= LONG_ODDS;
    int64_t fewest = is_long ? CLAMP(trials / 20, TILTS, 4 * TILTS) : CLAMP(trials / 100, 2, TILTS),
            most = CLAMP(trials / 32, TILTS, 20 * TILTS), most_work = is_long ? 40000 : 3000;
    if (is_long) most = MAX(most, MIN((int64_t)(4 + 4 * session->luck.most_rare) * TILTS, MAX(trials, 8 * TILTS)));
    return played < most && (session->work < most_work || (played < fewest && last_was_sound));
}

// A trial stands for its true chance over its chance of coming up among all that were played.
static void weigh(SideTrials *found, int played) {
    FOR_EACH (Trial, trial, found->trials) {
        double boosts = 0;
        for (int tilt = 0; tilt < TILTS; tilt++) {
            int uses = (played + TILTS - 1 - tilt) / TILTS;
            boosts += uses * trial->boosts[tilt];
        }
        trial->chance = 1 / boosts;
        found->chance += trial->chance;
        found->squared_chances += trial->chance * trial->chance;
    }
}

// Each prize is played again, to learn what it gives to every item, at the point and at its baseline.
static SideTrials *play_prizes(Session *session, int lead, uint64_t seed, int64_t trials, CountedPlay *play) {
    g_autoptr(GArray) prizes = hunt_prizes(session->stages[lead].table, play, seed, MAX_TRIALS, trials);
    SideTrials *found = session->found = side_trials_new(PRIZE_DOUBT);
    FOR_EACH (const Prize, prize, prizes) {
        bool is_sound = prize->chance > 0;
        for (int at = 0; is_sound && at < COMPARED && session->stages[at].table; at++) {
            Path path = prize->path;
            path.drawn = 0;
            path.is_strict = true;
            session->stages[at].table->source = &path.source;
            is_sound = table_play(session->stages[at].table, seed, MAX_TRIALS);
            session->stages[at].table->source = NULL;
        }
        if (!is_sound) continue;
        for (int at = 0; at < COMPARED && session->stages[at].table; at++) note_entries(session, at);
        g_array_append_vals(found->trials, &(Trial){.chance = prize->chance}, 1);
        found->chance += prize->chance;
        found->squared_chances += prize->chance * prize->chance;
    }
    g_array_sort(found->entries, (GCompareFunc)key_compare);
    return found;
}

SideTrials *side_trials_play(const Simulation *simulation, int lead, int64_t trials, const GArray *faces,
                             CountedPlay *play) {
    const Game *game = simulation->plan->game;
    SideTrials *found = side_trials_new(1);
    g_autofree bool *every_metric = g_new0(bool, series_reported(game));
    for (int metric = 0; game->metrics[metric].name; metric++) every_metric[metric] = true;
    g_autoptr(ResultSet) rows = results_new(game);
    Session session = {found, .every_metric = every_metric, .rows = rows};
    luck_init(&session.luck, faces, simulation->baseline != NULL);
    stage_open(&session.stages[AT_POINT], simulation->plan, &session.luck);
    if (simulation->baseline) stage_open(&session.stages[AT_BASELINE], simulation->baseline, &session.luck);

    int played = 0;
    for (bool is_sound = true; wants_more(&session, played, is_sound, trials); played++)
        is_sound = play_one(&session, simulation->seed, played, lead);
    weigh(found, played);
    g_array_sort(found->entries, (GCompareFunc)key_compare); // which is stable

    bool has_stand_ins = session.stages[AT_POINT].has_stand_ins || session.stages[AT_BASELINE].has_stand_ins;
    if (found->trials->len == 0 || (has_stand_ins && session.luck.longest_odds > STAND_IN_ODDS))
        g_clear_pointer(&found, side_trials_free);
    else if (found->least_chance < HIDING_ODDS)
        found->prizes = play_prizes(&session, lead, simulation->seed, trials, play);
    for (int at = 0; at < COMPARED; at++) g_clear_pointer(&session.stages[at].table, table_free);
    luck_clear(&session.luck);
    return found;
}

void side_trials_free(SideTrials *side_trials) {
    g_clear_pointer(&side_trials->prizes, side_trials_free);
    g_array_unref(side_trials->entries);
    g_array_unref(side_trials->trials);
    g_free(side_trials);
}

static const Entry *entry_at(const SideTrials *side_trials, guint at) {
    return &g_array_index(side_trials->entries, Entry, at);
}

GArray *side_trials_payouts(const SideTrials *side_trials, Key key) {
    GArray *payouts = g_array_new(false, false, sizeof(Payout));
    double rest = side_trials->chance, squared_rest = side_trials->squared_chances;
    int last_trial = -1;
    const GArray *entries = side_trials->entries;
    for (guint at = keys_seek((const Key *)(void *)entries->data, sizeof(Entry), 0, entries->len, key);
         at < entries->len && key_equal(entry_at(side_trials, at)->key, key); at++) {
        const Entry *entry = entry_at(side_trials, at);
        if (entry->trial != last_trial) {
            double chance = g_array_index(side_trials->trials, Trial, entry->trial).chance;
            g_array_append_vals(payouts, &(Payout){chance, chance * side_trials->doubt}, 1);
            rest -= chance;
            squared_rest -= chance * chance;
            last_trial = entry->trial;
        }
        Payout *payout = &g_array_index(payouts, Payout, payouts->len - 1);
        payout->sums[entry->at] = entry->sum;
        payout->observations[entry->at] = entry->observations;
    }
    if (payouts->len < side_trials->trials->len && rest > 0)
        g_array_append_vals(payouts, &(Payout){rest, fmin(sqrt(fmax(squared_rest, 0)), rest)}, 1);
    return payouts;
}

GArray *side_trials_keys(const SideTrials *side_trials) {
    GArray *keys = side_trials->prizes ? side_trials_keys(side_trials->prizes) : g_array_new(false, false, sizeof(Key));
    for (guint at = 0; at < side_trials->entries->len; at++)
        if (at == 0 || !key_equal(entry_at(side_trials, at - 1)->key, entry_at(side_trials, at)->key))
            g_array_append_vals(keys, &entry_at(side_trials, at)->key, 1);
    return keys;
}

bool side_trials_agree(const SideTrials *side_trials) {
    const Entry *first = NULL;
    guint alike = side_trials->trials->len;
    FOR_EACH (const Entry, entry, side_trials->entries) {
        if (entry->at != AT_POINT) continue;
        if (alike == side_trials->trials->len) first = entry, alike = 0;
        if (!key_equal(entry->key, first->key) || entry->sum != first->sum) return false;
        alike++;
    }
    return alike == side_trials->trials->len;
}
