#include "runner/cli/advice.h"

#include "runner/base/estimate.h"
#include "runner/base/readable.h"
#include "runner/base/text.h"
#include "runner/bots/optimal/bots.h"
#include "runner/bots/optimal/judged_game.h"
#include "runner/cli/cli.h"
#include "runner/cli/learned_hint.h"
#include "runner/cli/terminal.h"
#include "runner/experiment/point.h"
#include "runner/lua/calls/messages.h"
#include "runner/platform/system.h"
#include "runner/present/terminal/listing.h"

#include <stdio.h>
#include <unistd.h>

enum { DIGITS = 4, MOST_MISTAKES = 20 };
enum { TRACE_WEIGHT = WHOLE_WEIGHT / 100 }; // no more than this is left over from nearing an equilibrium

typedef struct {
    SlowWork *work;
    void *context;
    Monitor *monitor;
    Halt *halt;
    atomic_bool is_done;
} Errand;

static void *run_errand(void *argument) {
    Errand *errand = argument;
    errand->work(errand->context, errand->monitor, errand->halt);
    errand->is_done = true;
    return NULL;
}

bool work_in_sight(SlowWork *work, void *context, Halt *halt) {
    enum { POLL_TIME = 2000, POLLS_FOR_A_PICTURE = 50, PATIENCE = G_USEC_PER_SEC };
    const char *told = NULL;
    Monitor monitor = {.threads = usable_cores()};
    Errand errand = {work, context, &monitor, halt};
    fflush(stdout);
    int64_t start = g_get_monotonic_time();
    pthread_t thread;
    if (!start_thread(&thread, run_errand, &errand)) g_error("the system would not start a thread");
    for (int polls = 1; !errand.is_done; polls++) {
        g_usleep(POLL_TIME);
        monitor.cancelled = stop_signal != 0;
        if (polls % POLLS_FOR_A_PICTURE) continue;
        const char *doing = monitor.phase == PHASE_PRACTICE ? "the bot learned is practising" : "solving the game";
        bool is_news = !told || (monitor.phase == PHASE_PRACTICE && strcmp(told, doing) != 0);
        if (!isatty(STDERR_FILENO) && is_news && g_get_monotonic_time() - start > PATIENCE)
            say("note: %s, which may take a while", told = doing);
        if (isatty(STDERR_FILENO))
            progress_show(&(Progress){.seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC,
                                      .positions = monitor.positions,
                                      .solver = &monitor});
    }
    pthread_join(thread, NULL);
    progress_clear();
    return halt->kind == HALT_NONE;
}

static void prepare(void *preparation, Monitor *monitor, Halt *halt) {
    preparation_set_monitor(preparation, monitor);
    preparation_complete(preparation, halt);
}

bool prepare_in_sight(Preparation *preparation, Halt *halt) { return work_in_sight(prepare, preparation, halt); }

// A decision, in the words that the person saw.
typedef struct {
    const char *fields, **actions;
} Moment;

struct Advisor {
    Arena *arena;
    const Experiment *experiment;
    Preparation *preparation; // its own, so that the game is solved for it only once that is needed
    GArray *moments;
    const Strategy *judge; // once it has been needed
};

Advisor *advisor_new(Arena *arena, const Experiment *experiment, const Plan *plan) {
    Preparation *judge =
        arena_keep(arena, preparation_for(experiment, plan, FOR_ADVICE), (GDestroyNotify)preparation_free);
    return arena_copy(arena, Advisor, arena, experiment, judge, arena_array(arena, sizeof(Moment)));
}

void advisor_note(Advisor *advisor, const View *view) {
    const ScriptView *asked = (const ScriptView *)view;
    const char *ask;
    Arena *arena = advisor->arena;
    Moment moment = {readable_line(arena, readable_unpack_view(arena, asked->fields, &ask)),
                     arena_zeros(arena, const char *, asked->legal.count)};
    for (int at = 0; at < asked->legal.count; at++)
        moment.actions[at] = asked->kind == ACTIONS_ARE_TEXT ? arena_own(arena, text_printable(asked->names[at]))
                             : asked->labels[at]             ? arena_text(arena, asked->labels[at])
                                                             : arena_format(arena, "%d", asked->legal.at[at]);
    g_array_append_val(advisor->moments, moment);
}

// One JudgedDecision for each moment. NULL if that cannot be had, and then it says why after this lead.
static GArray *judge_moments(Advisor *advisor, const Table *table, int seat, const char *lead) {
    g_auto(Halt) halt = {0};
    const Lineup *lineup =
        prepare_in_sight(advisor->preparation, &halt) ? preparation_work(advisor->preparation, &solved_family) : NULL;
    advisor->judge = lineup ? lineup->judge : NULL;
    GArray *decisions = lineup ? judge_game(table, seat, lineup, &halt.message) : NULL;
    g_autofree char *text = halt.message ? g_strconcat(lead, halt.message, NULL) : NULL;
    if (text) terminal_narrator.say(&terminal_narrator, text);
    return decisions;
}

void advisor_print_hint(Advisor *advisor, const Table *table, int seat) {
    g_auto(Halt) halt = {0};
    if (!prepare_in_sight(advisor->preparation, &halt) && halt.kind == HALT_DECLINED) {
        const Moment *now = &g_array_index(advisor->moments, Moment, advisor->moments->len - 1);
        print_learned_hint(advisor->experiment, table, seat, (const char *const *)now->actions);
        return;
    }
    g_autoptr(GArray) decisions = judge_moments(advisor, table, seat, "There is no hint. ");
    if (!decisions) return;
    const Situation *situation = &g_array_index(decisions, JudgedDecision, decisions->len - 1).situation;
    const Moment *moment = &g_array_index(advisor->moments, Moment, decisions->len - 1);
    const Game *game = table->plan->game;
    g_autofree char *heading = advisor->judge->gains.draw != 0
                                   ? g_strdup_printf("win from here, with a draw as 1/%d", table->plan->players)
                                   : g_strconcat(game->metrics[game->aim.metric].name, " from here", NULL);
    Listing *listing = listing_new(FORMAT_TABLE, (const char *const[]){"action", heading, "", NULL}, "  ");
    for (int action = 0; action < situation->action_count; action++) {
        const Option *option = &strategy_options(advisor->judge, situation)[action];
        bool is_played = option->weight > TRACE_WEIGHT;
        Digits verdict = is_played && option->weight < WHOLE_WEIGHT - TRACE_WEIGHT
                             ? digits_printf("play it %.3g%% of the time", 100.0 * option->weight / WHOLE_WEIGHT)
                             : digits_printf("%s", is_played || option->loss == 0 ? "best" : "");
        Digits value = real_text(game->aim.sign * option->value + 0.0, DIGITS);
        listing_add(listing, (const Datum[]){datum_text(moment->actions[action]),
                                             datum_text(isnan(option->value) ? "no bound" : value.text),
                                             datum_text(verdict.text)});
    }
    listing_end(listing);
}

typedef struct {
    double loss;
    const char *fields, *chose, *best;
} Blunder;

static gint compare_losses(gconstpointer a, gconstpointer b) {
    double more = ((const Blunder *)b)->loss - ((const Blunder *)a)->loss;
    return (more > 0) - (more < 0);
}

// Costliest first. An action that the solved play mixes in is none, though it may fall short by a trace of the gap.
static GArray *find_blunders(const Advisor *advisor, const GArray *decisions) {
    GArray *blunders = g_array_new(false, false, sizeof(Blunder));
    for (guint at = 0; at < decisions->len; at++) {
        const JudgedDecision *decision = &g_array_index(decisions, JudgedDecision, at);
        const Moment *moment = &g_array_index(advisor->moments, Moment, at);
        const Option *option = &strategy_options(advisor->judge, &decision->situation)[decision->action];
        Blunder blunder = {option->loss, moment->fields, moment->actions[decision->action],
                           moment->actions[situation_best_action(advisor->judge, &decision->situation)]};
        if (option->loss > 0 && option->weight <= TRACE_WEIGHT) g_array_append_val(blunders, blunder);
    }
    g_array_sort(blunders, compare_losses);
    return blunders;
}

void advisor_print_mistakes(Advisor *advisor, const Table *table, int seat) {
    g_autoptr(GArray) decisions =
        advisor->moments->len ? judge_moments(advisor, table, seat, "Your mistakes are not known. ") : NULL;
    if (!decisions) return;
    g_autoptr(GArray) blunders = find_blunders(advisor, decisions);
    if (blunders->len == 0) {
        puts("You made no mistakes.");
        return;
    }
    double total = 0;
    for (guint at = 0; at < blunders->len; at++) total += g_array_index(blunders, Blunder, at).loss;
    const Game *game = table->plan->game;
    g_autofree char *aim = text_printable(game->metrics[game->aim.metric].name);
    printf("\nYou made %u mistake%s in %u decision%s, at a cost of %s in %s:\n", blunders->len, plural(blunders->len),
           decisions->len, plural(decisions->len), real_text(total, DIGITS).text, aim);
    for (guint at = 0; at < MIN(blunders->len, MOST_MISTAKES); at++) {
        const Blunder *blunder = &g_array_index(blunders, Blunder, at);
        printf("  %-9s you chose %s, and %s was best%s%s\n", real_text(blunder->loss, DIGITS).text, blunder->chose,
               blunder->best, *blunder->fields ? ", at " : "", blunder->fields);
    }
    if (blunders->len > MOST_MISTAKES) printf("  and %u smaller\n", blunders->len - MOST_MISTAKES);
}
