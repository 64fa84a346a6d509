#include "runner/cli/advice.h"

#include "runner/base/estimate.h"
#include "runner/base/text.h"
#include "runner/cli/listing.h"
#include "runner/cli/progress.h"
#include "runner/cli/terminal.h"
#include "runner/strategy/coach.h"
#include "runner/strategy/listing.h"
#include "runner/strategy/review.h"

#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

enum { DIGITS = 4, MOST_MISTAKES = 20 };

typedef struct {
    Coach *coach;
    Halt *halt;
    const Lineup *lineup;
    atomic_bool is_done;
} Solving;

static void *solve(void *argument) {
    Solving *solving = argument;
    solving->lineup = coach_lineup(solving->coach, solving->halt);
    solving->is_done = true;
    return NULL;
}

const Lineup *solve_in_sight(Coach *coach, Halt *halt) {
    enum { POLL_TIME = 2000, POLLS_FOR_A_PICTURE = 50 };
    Monitor monitor = {0};
    coach_set_monitor(coach, &monitor);
    Solving solving = {coach, halt};
    fflush(stdout);
    int64_t start = g_get_monotonic_time();
    pthread_t thread;
    if (pthread_create(&thread, NULL, solve, &solving) != 0) g_error("the system would not start a thread");
    for (int polls = 1; !solving.is_done; polls++) {
        g_usleep(POLL_TIME);
        monitor.cancelled = terminal_signal() != 0;
        if (polls % POLLS_FOR_A_PICTURE == 0 && isatty(STDERR_FILENO))
            progress_show(&(Progress){.seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC,
                                      .positions = monitor.positions,
                                      .solver = &monitor});
    }
    pthread_join(thread, NULL);
    progress_clear();
    return solving.lineup;
}

// NULL if there is none, and then it says why after this lead.
static GArray *review(Coach *coach, const Table *table, int seat, const char *lead, const Lineup **lineup) {
    g_auto(Halt) halt = {0};
    *lineup = solve_in_sight(coach, &halt);
    GArray *decisions = *lineup ? review_game(table, seat, (*lineup)->judge, &halt.message) : NULL;
    g_autofree char *text = halt.message ? g_strconcat(lead, halt.message, NULL) : NULL;
    if (text) terminal_narrator.say(&terminal_narrator, text);
    return decisions;
}

// JSON, without the marks that a person has no use for.
static char *describe(const Strategy *judge, const Situation *situation, Stepper *stepper, Subject subject, int nth) {
    g_autofree char *json = situation_describe(judge, situation, stepper, subject, nth);
    g_autoptr(GString) words = g_string_new(NULL);
    bool in_text = false;
    size_t rim = *json == '{';
    for (const char *at = json + rim, *end = json + strlen(json) - rim; at < end; at++) {
        if (*at == '"') {
            in_text = !in_text;
            continue;
        }
        at += *at == '\\' && (at[1] == '"' || at[1] == '\\');
        g_string_append_c(words, *at);
        if (!in_text && (*at == ',' || *at == ':')) g_string_append_c(words, ' ');
    }
    return text_printable(words->str);
}

void print_hint(Coach *coach, const Table *table, int seat) {
    const Lineup *lineup;
    g_autoptr(GArray) decisions = review(coach, table, seat, "There is no hint. ", &lineup);
    if (!decisions) return;
    const Situation *situation = g_array_index(decisions, Reviewed, decisions->len - 1).situation;
    const Game *game = table->plan->game;
    g_autofree char *heading = g_strconcat(game->metrics[game->aim.metric].name, " from here", NULL);
    g_autoptr(Stepper) stepper = open_stepper_new(lineup->plan);
    Listing *listing = listing_new(FORMAT_TABLE, (const char *const[]){"action", heading, "", NULL}, "  ");
    for (int action = 0; action < situation->action_count; action++) {
        const Option *option = &strategy_options(lineup->judge, situation)[action];
        g_autofree char *name = describe(lineup->judge, situation, stepper, DESCRIBE_ACTION, action);
        g_autofree char *verdict =
            option->weight > 0 && option->weight < WHOLE_WEIGHT
                ? g_strdup_printf("best %.3g%% of the time", 100.0 * option->weight / WHOLE_WEIGHT)
                : g_strdup(option->weight || option->loss == 0 ? "best" : "");
        listing_add(listing, (const Datum[]){datum_text(name),
                                             datum_text(real_text(game->aim.sign * option->value + 0.0, DIGITS).text),
                                             datum_text(verdict)});
    }
    listing_end(listing);
}

// An action that the solved play mixes in is no mistake, though it may fall short by a trace of the gap.
static double loss_of(const Strategy *judge, const Reviewed *decision) {
    const Option *option = &strategy_options(judge, decision->situation)[decision->action];
    return option->weight > WHOLE_WEIGHT / 100 ? 0 : option->loss;
}

static gint compare_losses(gconstpointer a, gconstpointer b, gpointer judge) {
    double more = loss_of(judge, b) - loss_of(judge, a);
    return (more > 0) - (more < 0);
}

void print_mistakes(Coach *coach, const Table *table, int seat) {
    const Lineup *lineup;
    g_autoptr(GArray) decisions = review(coach, table, seat, "Your mistakes are not known. ", &lineup);
    if (!decisions || decisions->len == 0) return;
    const Strategy *judge = lineup->judge;
    g_array_sort_with_data(decisions, compare_losses, (gpointer)judge);
    int count = 0;
    double total = 0;
    for (double loss;
         count < (int)decisions->len && (loss = loss_of(judge, &g_array_index(decisions, Reviewed, count))) > 0;
         count++)
        total += loss;
    if (count == 0) {
        puts("You made no mistakes.");
        return;
    }
    const Game *game = table->plan->game;
    g_autofree char *aim = text_printable(game->metrics[game->aim.metric].name);
    printf("\nYou made %d mistake%s in %u decision%s, at a cost of %s in %s:\n", count, plural(count), decisions->len,
           plural(decisions->len), real_text(total, DIGITS).text, aim);
    g_autoptr(Stepper) stepper = open_stepper_new(lineup->plan);
    for (int at = 0; at < MIN(count, MOST_MISTAKES); at++) {
        const Reviewed *decision = &g_array_index(decisions, Reviewed, at);
        const Situation *situation = decision->situation;
        g_autofree char *view = describe(judge, situation, stepper, DESCRIBE_VIEW, 0),
                        *chose = describe(judge, situation, stepper, DESCRIBE_ACTION, decision->action),
                        *best = describe(judge, situation, stepper, DESCRIBE_ACTION,
                                         situation_best_action(judge, situation));
        printf("  %-9s you chose %s, and %s was best%s%s\n", real_text(loss_of(judge, decision), DIGITS).text, chose,
               best, *view ? ", at " : "", view);
    }
    if (count > MOST_MISTAKES) printf("  and %d smaller\n", count - MOST_MISTAKES);
}
