// While the trainer learns from one batch, a copy of the network plays the next. So the threads have two long jobs to
// share, and the games are one batch out of date, which proximal policy optimisation allows for.
#include "runner/bots/learned/practice/practice_parts.h"

#include "runner/base/text.h"
#include "runner/bots/learned/scene/limits.h"
#include "runner/table/endings.h"

// Shares of the practice.
#define COPYING_ENDS 0.1
#define GUIDE_FADES 0.3
#define GUIDE_ENDS 0.7
#define LIMITS_REFUSE_UNTIL 0.1
#define SPARRING_ENDS 0.4
#define LATE 0.75
#define AVERAGING_BEGINS 0.75
#define MIX_AVERAGING_BEGINS 0.35 // of its own stage
#define ATTACK 0.02               // the lengths of the later stages
#define BALANCING 0.4

enum { EARLIER_POINT = 7 }; // of the curve

static void open_learner(Practice *practice) {
    vocabulary_init(&practice->vocabulary);
    practice->learner = practice->actor = practice->earlier = practice->finished =
        (Policy){&practice->survey, &practice->vocabulary};
    practice->trainer = trainer_new(&practice->learner, practice->options.seed);
    memset(&practice->progress, 0, sizeof practice->progress);
}

static void close_learner(Practice *practice) {
    trainer_free(practice->trainer);
    vocabulary_clear(&practice->vocabulary);
    weights_free(practice->learner.rows);
    weights_free(practice->actor.rows);
    weights_free(practice->earlier.rows);
    weights_free(practice->finished.rows);
}

Practice *practice_new(const PracticePoint *points, int count, PracticeOptions options, int threads) {
    Practice *practice = g_new(Practice, 1);
    *practice = (Practice){g_array_append_vals(g_array_new(false, false, sizeof *points), points, (guint)count),
                           options,
                           threads,
                           .samples = g_ptr_array_new(),
                           .names = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free),
                           .next = practice->records[1],
                           .measured = practice->records[2]};
    for (int at = 0; at < 3 * TASKS; at++) episodes_init(&practice->records[at / TASKS][at % TASKS]);
    survey_init(&practice->survey);
    open_learner(practice);
    return practice;
}

void practice_free(Practice *practice) {
    for (int at = 0; practice->courts && at < practice->threads; at++)
        g_clear_pointer(&practice->courts[at], court_free);
    g_free(practice->courts);
    g_clear_pointer(&practice->own_compilation, compilation_free);
    for (int at = 0; at < 3 * TASKS; at++) episodes_clear(&practice->records[at / TASKS][at % TASKS]);
    close_learner(practice);
    survey_clear(&practice->survey);
    g_hash_table_unref(practice->names);
    g_ptr_array_unref(practice->samples);
    g_array_unref(practice->points);
    g_free(practice);
}

void practice_lend_compilation(Practice *practice, Compilation *compilation) {
    practice->lent_compilation = compilation;
}

bool practice_is_over(const Practice *practice) { return practice->progress.stage == STAGE_OVER; }

const PracticeReport *practice_report(const Practice *practice) { return &practice->progress.report; }

static double learnt_share(const Practice *practice) {
    return MIN((double)practice->progress.report.decisions / (double)practice->options.decisions, 1);
}

// A short practice needs a longer attack for its size, or a weakness would go unseen.
static double stage_share(const Practice *practice) {
    enum { ENOUGH = 60000 };
    const Progress *progress = &practice->progress;
    if (progress->stage <= STAGE_LEARNING) return learnt_share(practice);
    double all = (double)practice->options.decisions;
    double length = MAX((progress->stage == STAGE_ATTACKING ? ATTACK : BALANCING) * all, MIN(all / 2, ENOUGH));
    return MIN((double)progress->later_decisions / length, 1);
}

// Whether the last stage is needed is not known until it comes.
double practice_share(const Practice *practice) {
    static const double starts[] = {[STAGE_ATTACKING] = 0.92, [STAGE_BALANCING] = 0.95, [STAGE_OVER] = 0.999};
    uint32_t stage = practice->progress.stage;
    return stage == STAGE_OVER ? 1 : starts[stage] + (starts[stage + 1] - starts[stage]) * stage_share(practice);
}

// --- The schedule

static double guide_weight(const Practice *practice) {
    const Progress *progress = &practice->progress;
    double weight = CLAMP((GUIDE_ENDS - learnt_share(practice)) / (GUIDE_ENDS - GUIDE_FADES), 0, 1);
    bool is_for_wins = plays_to_win(practice_point(practice, 0)->plan->game);
    double aim_spread = progress->aim_spread > 0 ? progress->aim_spread : 1;
    // Wins may be too rare to have a spread yet. Partners share one.
    if (is_for_wins) aim_spread = 0.5 / (progress->are_rivals ? 1 : practice_point(practice, 0)->plan->players);
    return progress->guide_spread > 0 ? weight * aim_spread / progress->guide_spread : 0;
}

// Steps shrink over a stage. So does curiosity, which at the end would bend the play towards what forgives a slip.
// Credit reaches less far back as the values become trustworthy.
static Lesson next_lesson(const Practice *practice) {
    const Progress *progress = &practice->progress;
    float left = (float)(1 - stage_share(practice));
    Lesson lesson = {.copies = progress->seating == SEATING_WATCHING,
                     .rate = 0.003F * MIN((float)progress->batch / 4, 1) * (left + 0.02F),
                     .curiosity = 0.003F + 0.06F * left * left * left,
                     .credit = 0.65F + 0.27F * left * left,
                     guide_weight(practice),
                     progress->usual_guide,
                     practice_seed(practice, FOR_SHUFFLING, progress->batch)};
    // While the guide fades the values lag behind, and going by them would teach the bot to put off winning.
    if (practice->options.guide_sign && learnt_share(practice) < GUIDE_ENDS + 0.1) lesson.credit = 0.9F;
    if (lesson.copies) lesson.curiosity = 0.3F;
    if (progress->stage != STAGE_BALANCING) return lesson;
    // Rivals that learn fast from each other's last games chase each other round. Curiosity damps that, and so do
    // small steps, where there is time for them. They keep their size, so that the mean covers whole circles.
    lesson.rate = 0.0015F * (float)CLAMP(1.5e5 / (double)practice->options.decisions, 0.12, 1);
    lesson.curiosity = 0.04F + 0.3F * left * left * left;
    lesson.pull = 0.005F;
    return lesson;
}

// A bot that never wins against the table has nothing to go by, so until it does it mostly spars with itself.
static Seating next_seating(const Practice *practice) {
    const Progress *progress = &practice->progress;
    const PracticePoint *point = practice_point(practice, 0);
    if (progress->stage == STAGE_ATTACKING) return SEATING_AGAINST_RIVAL;
    if (point->taught && learnt_share(practice) < COPYING_ENDS) return SEATING_WATCHING;
    bool spars = plays_to_win(point->plan->game) && progress->are_rivals && progress->win_rate < 0.03 &&
                 learnt_share(practice) < SPARRING_ENDS && progress->batch % 4 != 0;
    return practice->options.exploits && !spars ? SEATING_TABLE : SEATING_ALL;
}

// A short practice has smaller batches, so that it still has many.
static int64_t batch_quota(const Practice *practice) {
    enum { LEAST_BATCHES = 150 };
    return CLAMP(practice->options.decisions / LEAST_BATCHES / TASKS, 1, (int64_t)64);
}

// --- Batches

static void start_batch(Practice *practice, Episodes *records) {
    const Progress *progress = &practice->progress;
    bool is_guided = learnt_share(practice) < GUIDE_ENDS;
    Match match = {(Seating)progress->seating,
                   &practice->actor,
                   &practice->finished,
                   .records = true,
                   practice->options.guide,
                   is_guided ? practice->options.guide_sign : 0,
                   .decisions = batch_quota(practice)};
    practice_start_match(practice, match, FOR_LEARNING, progress->batch, records);
}

static void ready_batch(Practice *practice) {
    practice->progress.batch++;
    practice->progress.seating = next_seating(practice);
    policy_copy_network(&practice->actor, &practice->learner);
}

static Halt refuse_field(const Practice *practice, const Novelty *novelty) {
    const char *game = practice_point(practice, 0)->plan->game->name,
               *name = g_hash_table_lookup(practice->names, &novelty->field);
    g_autofree char *valid = g_utf8_make_valid(name ? name : "", -1), *shown = text_excerpt(valid);
    g_autofree char *field = name ? g_strdup_printf("the field `%s`", shown) : g_strdup("the entries of its views");
    bool is_action = novelty->key & FOR_ACTION;
    return (Halt){
        HALT_DECLINED,
        g_strdup_printf(
            "%s: learned can tell at most %s different %s apart, and the game has more, most of them from %s; %s", game,
            digits_grouped(is_action ? MOST_NAMES : MOST_INPUTS).text, is_action ? "actions" : "inputs",
            novelty->field == key_of_name("legal") ? "the lists of legal ones" : field,
            is_action ? "ask in several steps" : "leave that out, or give it fewer different values")};
}

// Later on, what is new is rare, and not worth the practice so far.
static bool admit_novelties(Practice *practice, Halt *halt) {
    g_autoptr(GArray) novelties = g_array_new(false, false, sizeof(Novelty));
    for (const Episodes *episodes = practice->played; episodes < practice->played + TASKS; episodes++)
        g_array_append_vals(novelties, episodes->novelties.list->data, episodes->novelties.list->len);
    const Novelty *refused = vocabulary_admit(&practice->vocabulary, novelties);
    if (refused && learnt_share(practice) < LIMITS_REFUSE_UNTIL) *halt = refuse_field(practice, refused);
    if (!halt->kind) trainer_grow(practice->trainer);
    return !halt->kind;
}

static void count_batch(Practice *practice) {
    enum { HASTE = 100 };
    Progress *progress = &practice->progress;
    PracticeReport *report = &progress->report;
    Outcome outcome = batch_outcome(practice->played);
    bool has_choices = false;
    for (int task = 0; task < TASKS; task++) has_choices |= practice->played[task].samples->len > 0;
    // Games in which there is nothing to decide are soon done with.
    if (!has_choices) outcome.decisions *= HASTE;
    if (progress->stage != STAGE_LEARNING) {
        progress->later_decisions += outcome.decisions;
        return;
    }
    report->decisions += outcome.decisions;
    report->games += outcome.games;
    progress->wins += outcome.wins;
    progress->are_rivals |= outcome.has_rivals;
    progress->longest = MAX(outcome.longest, progress->longest - progress->longest / 16);
    progress->aim_spread = MAX(spread_deviation(outcome.gains), 0.98 * progress->aim_spread);
    progress->guide_spread = MAX(spread_deviation(outcome.guides), progress->guide_spread);
    progress->usual_guide += (spread_mean(outcome.guides) - progress->usual_guide) / (double)MIN(progress->batch, 50);
    if (progress->seating == SEATING_TABLE)
        progress->win_rate += ((double)outcome.wins / (double)outcome.games - progress->win_rate) / 4;
    if (learnt_share(practice) < LATE) return;
    report->late_games += outcome.games;
    report->late_wins += outcome.wins;
    report->late_endless += outcome.endless;
}

static bool follow_curve(Practice *practice, Halt *halt) {
    const PracticeReport *report = &practice->progress.report;
    if (report->curve_count >= CURVE_POINTS - 1 || learnt_share(practice) * (CURVE_POINTS - 1) < report->curve_count)
        return true;
    if (report->curve_count <= EARLIER_POINT) policy_copy_network(&practice->earlier, &practice->learner);
    return practice_add_curve_point(practice, &practice->learner, halt);
}

static bool begin(Practice *practice, Halt *halt) {
    Progress *progress = &practice->progress;
    const PracticePoint *point = practice_point(practice, 0);
    Outcome surveyed = batch_outcome(practice->measured);
    progress->are_rivals =
        surveyed.has_rivals || (no_winner_needs_rivalry(point->plan) && rehearse_wins(point->plan, false).has_rivals);
    progress->has_chance = surveyed.has_chance;
    progress->report.opponent = practice->options.exploits ? OPPONENT_TABLE
                                : !progress->are_rivals    ? OPPONENT_NONE
                                : point->taught            ? OPPONENT_TEACHER
                                                           : OPPONENT_RANDOM;
    progress->stage = STAGE_LEARNING;
    ready_batch(practice);
    return follow_curve(practice, halt);
}

static bool end_stage(Practice *practice, Halt *halt) {
    Progress *progress = &practice->progress;
    if (progress->stage == STAGE_BALANCING) return practice_conclude(practice, STYLE_MIXED, halt);
    if (!(progress->stage == STAGE_LEARNING ? practice_judge_learning : practice_judge_attack)(practice, halt))
        return false;
    progress->later_decisions = progress->averaged = 0;
    trainer_soften(practice->trainer, progress->stage == STAGE_ATTACKING ? 0.3F : 0.1F);
    ready_batch(practice);
    return true;
}

static bool learn_batch(Practice *practice, Halt *halt) {
    Progress *progress = &practice->progress;
    // The first batch only finds the first rows.
    bool has_rows = practice->learner.settings.row_count > FIXED_ROWS;
    if (!admit_novelties(practice, halt)) return false;
    count_batch(practice);
    Lesson lesson = next_lesson(practice);
    bool is_last = stage_share(practice) >= 1;
    ready_batch(practice);
    if (!is_last) start_batch(practice, practice->next);
    if (has_rows) trainer_learn(practice->trainer, practice->threads, practice->played, &lesson);
    // Rivals circle round their best mix, and noise does the like in any game. The mean lies nearer than any one of
    // them.
    if (progress->stage != STAGE_ATTACKING &&
        stage_share(practice) >= (progress->stage == STAGE_LEARNING ? AVERAGING_BEGINS : MIX_AVERAGING_BEGINS))
        policy_blend_network(&practice->finished, &practice->learner, 1 / (float)++progress->averaged);
    if (progress->stage == STAGE_BALANCING && progress->averaged && stage_share(practice) * 10 < EARLIER_POINT)
        policy_copy_network(&practice->earlier, &practice->finished);
    Episodes *spare = g_steal_pointer(&practice->played);
    if (!is_last) {
        practice->played = practice->next;
        practice->next = spare;
        return practice_finish_match(practice, halt) &&
               (progress->stage != STAGE_LEARNING || follow_curve(practice, halt));
    }
    return end_stage(practice, halt);
}

bool practice_advance(Practice *practice, Halt *halt) {
    if (practice_is_over(practice) || (!practice->is_surveyed && !practice_survey(practice, halt))) return false;
    if (practice->progress.stage == STAGE_NEW) return begin(practice, halt);
    if (practice->played) return learn_batch(practice, halt);
    practice->played = practice->records[practice->next == practice->records[0]];
    start_batch(practice, practice->played);
    return practice_finish_match(practice, halt);
}

// --- Saving

GBytes *practice_save(const Practice *practice) {
    GString *out = g_string_new(NULL);
    saved_put(out, &practice->progress, sizeof practice->progress);
    vocabulary_save(&practice->vocabulary, out);
    trainer_save(practice->trainer, out);
    policy_save_network(&practice->actor, out);
    policy_save_network(&practice->earlier, out);
    policy_save_network(&practice->finished, out);
    return g_string_free_to_bytes(out);
}

bool practice_restore(Practice *practice, GBytes *bytes) {
    const Progress *progress = &practice->progress;
    Saved saved = saved_open(bytes);
    saved_take(&saved, &practice->progress, sizeof practice->progress);
    vocabulary_restore(&practice->vocabulary, &saved);
    trainer_restore(practice->trainer, &saved);
    policy_restore_network(&practice->actor, &saved);
    policy_restore_network(&practice->earlier, &saved);
    policy_restore_network(&practice->finished, &saved);
    g_auto(Halt) halt = {0};
    if (saved_was_sound(&saved) && progress->stage <= STAGE_OVER &&
        (unsigned)progress->report.curve_count <= CURVE_POINTS &&
        (progress->stage == STAGE_NEW || practice_survey(practice, &halt)))
        return true;
    close_learner(practice);
    open_learner(practice);
    return false;
}

Policy *practice_policy(const Practice *practice) {
    g_autoptr(GBytes) bytes = policy_save(&practice->finished);
    return policy_load(bytes);
}
