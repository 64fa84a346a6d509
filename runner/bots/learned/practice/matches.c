// Has the crew play a practice's games.
#include "runner/bots/learned/practice/practice_parts.h"

#include "runner/bots/learned/scene/surroundings.h"
#include "runner/lua/secrets/secrets.h"

enum { MOST_THREADS = TASKS, MOST_SAMPLES = 4 };

uint64_t practice_seed(const Practice *practice, Purpose purpose, uint64_t batch) {
    return key_join(key_join(practice->options.seed, purpose), batch);
}

// A few points are taken in turn. Of many, a task stays with one for some batches, since a table takes time to open.
static const PracticePoint *point_of_task(const Practice *practice, uint64_t batch, int task) {
    uint64_t count = practice->points->len, turn = batch * TASKS + (uint64_t)task;
    if (count > TASKS) turn = key_join(practice->options.seed + (uint64_t)task, (batch + (uint64_t)task) / TASKS);
    return practice_point(practice, (guint)(turn % count));
}

static void play_task(void *context, int worker, int task) {
    Practice *practice = context;
    if (!practice->courts[worker]) practice->courts[worker] = court_new(practice->compilation);
    episodes_empty(&practice->match_records[task]);
    court_play(practice->courts[worker], &practice->match, point_of_task(practice, practice->match_batch, task), task,
               &practice->match_records[task]);
}

void practice_start_match(Practice *practice, Match match, Purpose purpose, uint64_t batch, Episodes *records) {
    match.seed = practice_seed(practice, purpose, batch);
    match.are_rivals = practice->progress.are_rivals;
    practice->match = match;
    practice->match_batch = batch;
    practice->match_records = records;
    practice->match_jobs = (Jobs){practice->threads, TASKS, play_task, practice};
    crew_start(&practice->match_jobs);
}

static bool take_halt(Episodes *episodes, Halt *halt) {
    if (!episodes->halt.kind) return false;
    *halt = episodes->halt;
    episodes->halt = (Halt){0};
    return true;
}

bool practice_finish_match(Practice *practice, Halt *halt) {
    crew_finish(&practice->match_jobs);
    for (int task = 0; task < TASKS; task++)
        if (take_halt(&practice->match_records[task], halt)) return false;
    return true;
}

// --- Getting ready

static void add_scripts(GPtrArray *bots, const Plan *plan) {
    for (int at = 0; plan && at < plan->players; at++)
        if (plan->seats[at].bot->kind == BOT_SCRIPT && !g_ptr_array_find(bots, plan->seats[at].bot, NULL))
            g_ptr_array_add(bots, (gpointer)plan->seats[at].bot);
}

static void start_compiling(Practice *practice) {
    g_autoptr(GPtrArray) bots = g_ptr_array_new();
    guint count = practice->points->len, samples = MIN(count, MOST_SAMPLES);
    for (guint at = 0; at < count; at++) {
        add_scripts(bots, practice_point(practice, at)->plan);
        add_scripts(bots, practice_point(practice, at)->taught);
    }
    const Game *game = practice_point(practice, 0)->plan->game;
    const Bot *const *scripts = (const Bot *const *)bots->pdata;
    practice->compilation = practice->lent_compilation;
    if (practice->compilation && compilation_covers(practice->compilation, game, scripts, (int)bots->len)) return;
    for (guint nth = 0; nth < samples; nth++)
        g_ptr_array_add(practice->samples,
                        (gpointer)practice_point(practice, (guint)((uint64_t)nth * count / samples))->plan);
    if (practice_point(practice, 0)->taught)
        g_ptr_array_add(practice->samples, (gpointer)practice_point(practice, 0)->taught);
    practice->compilation = practice->own_compilation =
        compilation_new(game, scripts, (int)bots->len, practice->samples);
}

static void survey_settings(const Practice *practice, Surveyor *surveyor) {
    Scene scene = {0};
    for (guint at = 0; at < practice->points->len; at++) {
        const PracticePoint *point = practice_point(practice, at);
        scene.count = 0;
        scene_read_settings(&scene, scene_add(&scene, 1), point->plan, practice->options.exploits ? point->seats : 0);
        surveyor_note_settings(surveyor, &scene, scene.items);
    }
    scene_clear(&scene);
}

// In an open game the position says all, unless the other bots have memories to make use of.
static uint32_t allowed_habits(const Practice *practice) {
    bool is_open = practice_point(practice, 0)->plan->game->aim.is_open, exploits = practice->options.exploits;
    return (is_open ? READS_STATE | READS_LOCALS : READS_EVENTS | RECALLS_VIEWS | RECALLS_ACTIONS) |
           (exploits ? READS_EVENTS | READS_TABLE : 0);
}

// A bot that reads the state of an open game would learn to go by a shuffled order that lies face down.
static void refuse_hidden_order(const Practice *practice, Halt *halt) {
    if (!(practice->survey.habits & (READS_STATE | READS_LOCALS))) return;
    for (guint at = 0; at < practice->points->len && !halt->kind; at++) {
        char *hidden = secrets_check(practice_point(practice, at)->plan, 0);
        if (hidden) *halt = (Halt){HALT_DECLINED, hidden};
    }
}

bool practice_survey(Practice *practice, Halt *halt) {
    enum { DECISIONS = 100 };
    Surveyor *surveyor = surveyor_new(practice->names);
    Court *court = court_new(NULL);
    practice->survey.habits = allowed_habits(practice);
    Match match = {SEATING_ALL, &practice->learner, .surveyor = surveyor,
                   .seed = practice_seed(practice, FOR_THE_SURVEY, 0), .decisions = DECISIONS};
    for (int task = 0; task < TASKS && !halt->kind; task++) {
        Episodes *episodes = &practice->measured[task];
        episodes_empty(episodes);
        court_play(court, &match, point_of_task(practice, 0, task), task, episodes);
        take_halt(episodes, halt);
    }
    court_free(court);
    survey_settings(practice, surveyor);
    surveyor_conclude(surveyor, &practice->survey);
    surveyor_free(surveyor);
    refuse_hidden_order(practice, halt);
    if (halt->kind) return false;
    if (!(practice->survey.habits & READS_LOCALS)) start_compiling(practice);
    practice->threads = CLAMP(practice->threads, 1, MOST_THREADS);
    practice->courts = g_new0(Court *, practice->threads);
    return practice->is_surveyed = true;
}
