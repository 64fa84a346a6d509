#include "runner/solve/walk/outings.h"

#include "runner/base/array.h"
#include "runner/base/packed.h"
#include "runner/solve/model/jobs.h"
#include "runner/solve/walk/wanderer.h"

// The first few games are metered, and then one in so many. The others' moves are taken to be like theirs.
enum { FIRST_METERED = 3, METERING_GAP = 64 };

enum { WORK_FOR_A_HELPER = 2000 * WORK_OF_A_MOVE, WORK_OF_A_JOB = 100 * WORK_OF_A_MOVE };

typedef struct {
    Walk walk;
    Halt halt;
    Wanderer wanderer;
} Worker;

typedef struct {
    GString *bytes; // of its stops' states, each padded to whole words
    Effort effort;
    Halt halt;
} Log;

struct Outings {
    Walk *walk;
    GPtrArray *workers;
    int64_t games, moves, work;
    Effort metered;

    // The batch.
    const Route *routes;
    int64_t most_work;
    GArray *outings, *logs;
};

static void worker_free(Worker *worker, bool owns_stepper) {
    wanderer_clear(&worker->wanderer);
    halt_clear(&worker->halt);
    if (owns_stepper) stepper_free(worker->walk.stepper);
    g_free(worker);
}

Outings *outings_new(Walk *walk) {
    Outings *outings = g_new(Outings, 1);
    *outings = (Outings){walk, g_ptr_array_new(), .outings = array_of(sizeof(Outing)), array_of(sizeof(Log))};
    return outings;
}

void outings_free(Outings *outings) {
    for (guint at = 0; at < outings->workers->len; at++)
        if (outings->workers->pdata[at]) worker_free(outings->workers->pdata[at], at > 0);
    for (guint at = 0; at < outings->logs->len; at++) {
        g_array_unref(g_array_index(outings->outings, Outing, at).stops);
        g_string_free(g_array_index(outings->logs, Log, at).bytes, true);
        halt_clear(&g_array_index(outings->logs, Log, at).halt);
    }
    g_ptr_array_unref(outings->workers);
    g_array_unref(outings->outings);
    g_array_unref(outings->logs);
    g_free(outings);
}

int64_t outings_work(const Outings *outings) { return outings->work; }

int64_t outings_price(const Outings *outings) { return outings->work / MAX(outings->moves, 1); }

static bool is_metered(const Route *route) {
    return route->number < FIRST_METERED || route->number % METERING_GAP == 0;
}

static int64_t work_of(const Outings *outings, const Route *route, const Effort *effort) {
    int64_t instructions = is_metered(route)
                               ? effort->instructions
                               : outings->metered.instructions / MAX(outings->metered.moves, 1) * effort->moves;
    return MAX(WORK_OF_A_MOVE * effort->moves + effort->choices,
               (instructions + INSTRUCTIONS_FOR_A_BYTE * effort->bytes) / INSTRUCTIONS_FOR_WORK);
}

// --- A game

// A move that would be the last is tried again, since games that last longer spread more widely.
static Move find_move(Wanderer *wanderer, Guide *guide, const Route *route) {
    enum { TRIES = 6 };
    for (int tries = 0; tries < (route->goes_by_chance ? 1 : TRIES); tries++) {
        Move move = wanderer_try(wanderer, guide);
        if (move == MOVE_IS_WITHIN_STEP || (move == MOVE_ENDS_STEP && !route->stays_within_step)) return move;
    }
    return MOVE_ENDS_GAME;
}

static size_t padded(size_t size) { return (size + 7) / 8 * 8; }

static void play(const Outings *outings, Wanderer *wanderer, const Route *route, Outing *outing, GString *bytes) {
    enum { LONGEST_STEP = 1000 }; // in moves that do not count
    Guide guide = guide_new((uint64_t)route->number, route->counts_starts, route->lean);
    guide.goes_by_chance = route->goes_by_chance;
    wanderer_place(wanderer, route->start.bytes ? &route->start : NULL);
    for (int uncounted = 0; outing->length < route->length && uncounted < LONGEST_STEP &&
                            work_of(outings, route, &wanderer->effort) < outings->most_work;) {
        Move move = find_move(wanderer, &guide, route);
        if (move == MOVE_ENDS_GAME) break;
        wanderer_go(wanderer);
        size_t size = wanderer->at->len;
        bool counts = !(route->counts_starts && move == MOVE_IS_WITHIN_STEP) && size >= route->least_size;
        uncounted = counts ? 0 : uncounted + 1;
        outing->length += counts;
        g_array_append_vals(outing->stops, &(Stop){{NULL, size}, move == MOVE_ENDS_STEP, counts, guide.ways}, 1);
        memcpy(packed_extend(bytes, padded(size)), wanderer->at->str, size);
    }
    const char *at = bytes->str;
    for (guint nth = 0; nth < outing->stops->len; nth++) {
        Position *state = &g_array_index(outing->stops, Stop, nth).state;
        state->bytes = at;
        at += padded(state->size);
    }
}

// --- A batch

static Worker *worker_of(const Outings *outings, int number) {
    if (outings->workers->pdata[number]) return outings->workers->pdata[number];
    const Walk *walk = outings->walk;
    Worker *worker = outings->workers->pdata[number] = g_new0(Worker, 1);
    worker->walk = walk_for_helper(walk, number ? walk->stepper->copy(walk->stepper) : walk->stepper, walk->monitor,
                                   &worker->halt);
    worker->wanderer = wanderer_new(&worker->walk);
    return worker;
}

// A worker that has halted plays no more, but all the games before that one are played.
static void play_some(void *context, int number, int first, int end) {
    const Outings *outings = context;
    Worker *worker = worker_of(outings, number);
    for (int game = first; game < end && walk_going(&worker->walk); game++) {
        Outing *outing = &g_array_index(outings->outings, Outing, game);
        Log *log = &g_array_index(outings->logs, Log, game);
        outing->stops->len = outing->length = 0;
        worker->wanderer.effort = (Effort){0};
        worker->wanderer.is_metered = is_metered(&outings->routes[game]);
        play(outings, &worker->wanderer, &outings->routes[game], outing, g_string_truncate(log->bytes, 0));
        log->effort = worker->wanderer.effort;
        log->halt = (Halt){worker->halt.kind, g_steal_pointer(&worker->halt.message)};
    }
}

static void note_effort(Outings *outings, const Route *route, const Effort *effort) {
    outings->games++;
    outings->moves += effort->moves;
    outings->work += work_of(outings, route, effort);
    if (!is_metered(route)) return;
    outings->metered.moves += effort->moves;
    outings->metered.instructions += effort->instructions;
}

const Outing *outings_play(Outings *outings, const Route *routes, int count, int64_t most_work) {
    Walk *walk = outings->walk;
    while ((int)outings->logs->len < count) {
        g_array_append_vals(outings->outings, &(Outing){array_of(sizeof(Stop))}, 1);
        g_array_append_vals(outings->logs, &(Log){g_string_new(NULL)}, 1);
    }
    int most = walk->stepper->copy && walk->stepper->wander ? count_workers(walk->monitor) : 1,
        workers = (int)MIN(most, 1 + outings->work / WORK_FOR_A_HELPER);
    g_ptr_array_set_size(outings->workers, MAX(workers, (int)outings->workers->len));
    outings->routes = routes;
    outings->most_work = most_work;
    int grain = (int)MIN(1 + WORK_OF_A_JOB * outings->games / (outings->work + 1), count);
    if (walk_going(walk)) crew_share(workers, 0, count, grain, play_some, outings);
    for (int game = 0; game < count && walk_going(walk); game++) {
        Log *log = &g_array_index(outings->logs, Log, game);
        note_effort(outings, &routes[game], &log->effort);
        *walk->halt = (Halt){log->halt.kind, g_steal_pointer(&log->halt.message)};
    }
    return walk_going(walk) ? &g_array_index(outings->outings, Outing, 0) : NULL;
}
