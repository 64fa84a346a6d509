#include "runner/cli/learned_hint.h"

#include "runner/base/estimate.h"
#include "runner/bots/learned/adviser/adviser.h"
#include "runner/bots/learned/course.h"
#include "runner/bots/rerun.h"
#include "runner/cli/advice.h"
#include "runner/cli/terminal.h"
#include "runner/experiment/courses.h"
#include "runner/present/terminal/listing.h"
#include "runner/table/endings.h"

#include <stdio.h>

enum { MOST_ACTIONS_SHOWN = 10, DIGITS = 2 };

typedef struct {
    float chance;
    int place;
} Leaning;

typedef struct {
    Witness witness;
    const Experiment *experiment;
    PracticeCourse *course;
    const Policy *policy;
    int seat;
    Adviser *adviser;
    GArray *leanings;
    double value;
} Hint;

static void borrow(void *context, Monitor *monitor, Halt *halt) {
    Hint *hint = context;
    hint->policy = course_borrow(hint->course, hint->experiment->shelf, monitor, halt);
}

static void open_adviser(Witness *witness, Table *again) {
    Hint *hint = (Hint *)witness;
    hint->adviser = adviser_new(hint->policy, again, hint->seat);
}

static void see(Witness *witness, int seat, const Event *event) {
    const Hint *hint = (Hint *)witness;
    if (seat == hint->seat) adviser_see(hint->adviser, event);
}

static void ask(Witness *witness, int seat, const View *view, int place) {
    Hint *hint = (Hint *)witness;
    Advice advice = seat == hint->seat ? adviser_ask(hint->adviser, view) : (Advice){0};
    if (!advice.chances) return;
    if (place != NOT_YET_CHOSEN) adviser_note(hint->adviser, place);
    for (int at = 0; place == NOT_YET_CHOSEN && at < ((const ScriptView *)view)->legal.count; at++)
        g_array_append_vals(hint->leanings, &(Leaning){advice.chances[at], at}, 1);
    hint->value = advice.value;
}

static void close_adviser(Witness *witness) { adviser_free(((Hint *)witness)->adviser); }

static gint compare_leanings(gconstpointer a, gconstpointer b) {
    float more = ((const Leaning *)b)->chance - ((const Leaning *)a)->chance;
    return (more > 0) - (more < 0);
}

static void print_leanings(const Hint *hint, const char *const *actions) {
    const Game *game = hint->course->game;
    g_autofree char *aim = text_printable(game->metrics[game->aim.metric].name);
    double value = plays_to_win(game) ? CLAMP(hint->value, 0, 1) : hint->value;
    printf("The game cannot be solved, so this is the opinion of the bot learned. It expects %s = %s from here.\n", aim,
           real_text(value, DIGITS).text);
    g_array_sort(hint->leanings, compare_leanings);
    Listing *listing = listing_new(FORMAT_TABLE, (const char *const[]){"action", "its leaning", "", NULL}, "  ");
    for (guint at = 0; at < MIN(hint->leanings->len, MOST_ACTIONS_SHOWN); at++) {
        const Leaning *leaning = &g_array_index(hint->leanings, Leaning, at);
        g_autofree char *share = g_strdup_printf("%.0f%%", 100.0 * leaning->chance);
        listing_add(listing, (const Datum[]){datum_text(actions[leaning->place]), datum_text(share),
                                             datum_text(at ? "" : "best")});
    }
    listing_end(listing);
}

void print_learned_hint(const Experiment *experiment, const Table *table, int seat, const char *const *actions) {
    g_autoptr(GArray) leanings = g_array_new(false, false, sizeof(Leaning));
    Hint hint = {{open_adviser, see, ask, close_adviser},
                 experiment,
                 course_to_advise(experiment, table->plan),
                 .seat = seat,
                 .leanings = leanings};
    g_auto(Halt) halt = {0};
    if (work_in_sight(borrow, &hint, &halt)) {
        halt.message = rerun_game(table, &hint.witness);
        course_give_back(hint.course);
        if (!halt.message) print_leanings(&hint, actions);
    }
    g_autofree char *text = halt.message ? g_strconcat("There is no hint. ", halt.message, NULL) : NULL;
    if (text) terminal_narrator.say(&terminal_narrator, text);
}
