// Each worker has a stepper at the position, and skips ahead to the block of outcomes that it takes. A batch of blocks
// is played, and then read out.
#include "runner/solve/outcomes/spread.h"

#include "runner/solve/model/jobs.h"
#include "runner/solve/outcomes/recording.h"

enum { BLOCK = 512, BLOCKS_FOR_A_WORKER = 32, NOT_ENTERED = -1, HANDED_BACK = -1 };

typedef struct {
    Stepper *stepper; // the first worker's is the walk's own
    int next;         // outcome; or NOT_ENTERED
} Worker;

struct Spread {
    GArray *workers;
    GPtrArray *blocks; // of recordings
    const Position *position;
    int first, next, end; // outcomes: of the batch, to be read, and after the batch
    int outcomes;
    char *unread;       // in the next one's block
    atomic_int odd_one; // the first outcome that cannot be kept in a block; the plain stepper goes on from there
};

static void free_block(gpointer block) { g_string_free(block, true); }

void spread_free(Spread *spread) {
    for (guint at = 1; at < spread->workers->len; at++)
        g_clear_pointer(&g_array_index(spread->workers, Worker, at).stepper, stepper_free);
    g_array_unref(spread->workers);
    g_ptr_array_unref(spread->blocks);
    g_free(spread);
}

void spread_begin(Stepper *stepper, const Position *position, int done, int outcomes) {
    if (!stepper->spread) {
        stepper->spread = g_new(Spread, 1);
        stepper->spread->workers = g_array_set_size(g_array_new(false, true, sizeof(Worker)), 1);
        stepper->spread->blocks = g_ptr_array_new_with_free_func(free_block);
    }
    Spread *spread = stepper->spread;
    *spread = (Spread){spread->workers, spread->blocks, position, done, done, done, outcomes, .odd_one = outcomes};
    for (guint at = 1; at < spread->workers->len; at++) g_array_index(spread->workers, Worker, at).next = NOT_ENTERED;
    g_array_index(spread->workers, Worker, 0) = (Worker){stepper, done};
}

static void move_to(const Spread *spread, Worker *worker, int outcome) {
    if (worker->next == NOT_ENTERED) worker->stepper->enter(worker->stepper, spread->position);
    worker->stepper->skip(worker->stepper, outcome - MAX(worker->next, 0));
    worker->next = outcome;
}

static void play_block(void *context, int number, int first, int end) {
    Spread *spread = context;
    Worker *workers = &g_array_index(spread->workers, Worker, 0), *worker = &workers[number];
    if (first > spread->odd_one) return;
    if (!worker->stepper) *worker = (Worker){workers->stepper->copy(workers->stepper), NOT_ENTERED};
    if (number > 0) worker->stepper->may_omit_views = workers->stepper->may_omit_views;
    GString *block = g_string_truncate(spread->blocks->pdata[(first - spread->first) / BLOCK], 0);
    g_auto(Halt) halt = {0};
    Transition transition;
    for (move_to(spread, worker, first); worker->next < end; worker->next++) {
        if (!worker->stepper->next(worker->stepper, &transition, &halt) || !transition.outcomes ||
            transition.sighting_count)
            break;
        record_transition(block, &transition);
    }
    for (int known = spread->odd_one;
         worker->next < MIN(end, known) && !atomic_compare_exchange_weak(&spread->odd_one, &known, worker->next);) {
    }
}

static void play_batch(Spread *spread, const Monitor *monitor) {
    int size = count_workers(monitor);
    if (spread->workers->len < (guint)size) g_array_set_size(spread->workers, (guint)size);
    while (spread->blocks->len < (guint)size * BLOCKS_FOR_A_WORKER) g_ptr_array_add(spread->blocks, g_string_new(NULL));
    spread->first = spread->next;
    spread->end = spread->first + MIN(spread->outcomes - spread->first, size * BLOCKS_FOR_A_WORKER * BLOCK);
    jobs_share(monitor, spread->first, spread->end, BLOCK, play_block, spread);
}

bool spread_next(Stepper *stepper, const Monitor *monitor, Transition *transition, Halt *halt) {
    Spread *spread = stepper->spread;
    if (spread->next == spread->outcomes) return false;
    if (spread->next == spread->end && spread->next < spread->odd_one) play_batch(spread, monitor);
    if (spread->next == spread->odd_one) {
        move_to(spread, &(Worker){stepper, NOT_ENTERED}, spread->next);
        spread->next = HANDED_BACK;
    }
    if (spread->next == HANDED_BACK) return stepper->next(stepper, transition, halt);
    int place = spread->next++ - spread->first;
    if (place % BLOCK == 0) spread->unread = ((GString *)spread->blocks->pdata[place / BLOCK])->str;
    spread->unread = replay_transition(spread->unread, transition);
    return true;
}
