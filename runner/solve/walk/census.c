// The shorter the games, the sooner they show an excess (meetings.c). But a game such as a long race spreads over its
// states only slowly. So where short games keep meeting, longer ones are tried, which may lean. Last,
// where the count is near enough, games set out from the rarest states that others have found (recapture.c).
//
// All is counted in work (outings.h). The moves that a proof takes go with the root of the states that there is room
// for, so a game with heavy moves, which has less room, needs fewer of them.
#include "runner/solve/walk/census.h"

#include "runner/base/order.h"
#include "runner/solve/walk/meetings.h"
#include "runner/solve/walk/outings.h"
#include "runner/solve/walk/recapture.h"

#include <math.h>

enum { LEG = 16, SHORT_GAME = 64, LENGTHENING = 8, LONGEST_GAME = SHORT_GAME * 512 }; // in states
enum { LEAST_WIDTH = 2, NEARLY = 16, EASILY = 3, MANY_WAYS = 100 };                   // ratios

// A census makes at most three ordinary moves for every two states of the limit, or of this many.
enum { LEAST_LIMIT = 500000, FEW_GAMES = 16, FEWEST_AT_ONCE = 4, LITTLE_WORK = 24000 * WORK_OF_A_MOVE };

typedef enum { ATTEMPT_PILOT, ATTEMPT_BEFORE_LONGER, ATTEMPT_LAST } Attempt;

typedef struct {
    Scope scope;
    Walk *walk;
    Outings *outings;
    int64_t most_work;
    int games;
    Interner *starts; // for COUNT_SHARED
    Headcount best;
    Room room;
    bool is_room_measured;
} Census;

typedef struct {
    int length;
    Lean lean;
    size_t least_size; // of the states that count, in bytes
} Style;

static int64_t spent(const Census *census) { return outings_work(census->outings); }

static bool is_heavy(const Census *census) { return outings_price(census->outings) > 2L * WORK_OF_A_MOVE; }

static bool can_go_on(const Census *census) { return walk_going(census->walk) && spent(census) < census->most_work; }

// Beside those that it is counting, a census keeps the states of its best count.
static bool can_keep_more(const Census *census, const Interner *met) {
    return can_go_on(census) && interner_memory(met) < (size_t)walk_bytes_allowed(census->walk) / 2;
}

static Route next_route(Census *census, Style style) {
    return (Route){census->games++,
                   style.lean,
                   census->scope.start ? *census->scope.start : (Position){0},
                   style.length,
                   style.least_size,
                   census->scope.kind == COUNT_STARTS,
                   census->scope.kind == COUNT_ONE_STEP,
                   census->scope.kind == COUNT_LIKELY};
}

// NULL if the walk halts.
static const Outing *follow(const Census *census, const Route *routes, int count) {
    const Outing *outings = outings_play(census->outings, routes, count, census->most_work - spent(census));
    census->walk->monitor->share = MIN((double)spent(census) / (double)census->most_work, 1);
    return outings;
}

static const Outing *play(Census *census, Style style, int count) {
    g_autofree Route *routes = g_new(Route, count);
    for (int game = 0; game < count; game++) routes[game] = next_route(census, style);
    return follow(census, routes, count);
}

static const Stop *stop_at(const Outing *outing, guint nth) { return &g_array_index(outing->stops, Stop, nth); }

static int usual_length(Census *census, Style style) {
    enum { FEW = 5 };
    int lengths[FEW] = {0};
    const Outing *outings = play(census, style, FEW);
    for (int game = 0; outings && game < FEW; game++) lengths[game] = outings[game].length;
    qsort(lengths, FEW, sizeof *lengths, compare_ints);
    return lengths[FEW - 2];
}

// Whether every state that can come up is one that the walk keeps.
static bool counts_all(const Census *census) {
    return census->scope.kind != COUNT_SHARED && census->scope.kind != COUNT_LIKELY;
}

static Unit unit_of(const Census *census) {
    Unit unit = walk_unit(census->walk);
    return census->scope.kind != COUNT_STARTS ? UNIT_POSITION : unit == UNIT_POSITION ? UNIT_START : unit;
}

// Once these states seem to be too many, the room for them is measured with care. False if it then has to be larger.
static bool confirm_room(Census *census, const Interner *met) {
    if (!census->room.load || census->is_room_measured) return true;
    int64_t guess = census->room.most;
    census->room = room_measure(census->walk, met, unit_of(census), census->scope.most);
    census->is_room_measured = true;
    return census->room.most <= guess;
}

static bool prove_excess(Census *census, Meetings *meetings, const Interner *met, double growth, Attempt attempt) {
    meetings_set_limit(meetings, census->room.most);
    return meetings_prove_excess(meetings, growth, attempt != ATTEMPT_LAST) && confirm_room(census, met);
}

static void keep_best(Census *census, Headcount *count) {
    if (!count->is_excess && count->size <= census->best.size) return;
    Headcount worse = census->best;
    census->best = *count;
    *count = worse;
}

static void meet(const Census *census, Meetings *meetings, const Outing *outing, int game) {
    int visitor = census->starts ? GAME_START : game, depth = 0;
    for (guint nth = 0; nth < outing->stops->len; nth++) {
        const Stop *stop = stop_at(outing, nth);
        if (census->starts && stop->ends_step)
            visitor = interner_number(census->starts, stop->state.bytes, stop->state.size);
        if (stop->counts) meetings_note(meetings, stop->state, depth++, visitor);
    }
}

// Plays until the excess is sure, or is not going to be. Then a few more games make the size surer, if they are cheap.
// Gives the size that can be hoped for.
static double count_meetings(Census *census, Style style, Attempt attempt) {
    const int64_t before = spent(census);
    const int64_t allowed = attempt == ATTEMPT_PILOT ? LITTLE_WORK : census->most_work - before;
    g_auto(Headcount) count = {.met = interner_new()};
    g_autoptr(Meetings) meetings = meetings_new(count.met, style.length, census->room.most);
    census->is_room_measured = false;
    for (int64_t games = 0, work = 0;
         style.length > 0 && can_keep_more(census, count.met) && work < (count.is_excess ? LITTLE_WORK : allowed);) {
        int batch = (int)MAX(games / 16, FEWEST_AT_ONCE);
        const Outing *outings = play(census, style, batch);
        for (int game = 0; outings && game < batch; game++) meet(census, meetings, &outings[game], (int)games++);
        work = spent(census) - before;
        double growth = work < LITTLE_WORK || games < FEW_GAMES ? INFINITY : (double)allowed / (double)work;
        count.is_excess = count.is_excess || prove_excess(census, meetings, count.met, growth, attempt);
        style.length = meetings_wanted_length(meetings);
    }
    Guess guess = meetings_guess(meetings);
    count.size = guess.size;
    keep_best(census, &count);
    return guess.hoped;
}

// Gives whether longer games may do better.
static bool try_style(Census *census, Style style) {
    int usual = usual_length(census, style);
    bool may_be_longer = usual == style.length && usual < LONGEST_GAME;
    count_meetings(census, (Style){usual, style.lean, style.least_size},
                   may_be_longer ? ATTEMPT_BEFORE_LONGER : ATTEMPT_LAST);
    return may_be_longer && !census->best.is_excess && can_go_on(census);
}

// Takes the lean that spreads games most, and those lengths at which they would spread enough if that kept growing.
static void try_long_games(Census *census) {
    Style style = {SHORT_GAME * LENGTHENING};
    double in_short_games = census->best.size, size = 0;
    Lean last = census->scope.kind == COUNT_LIKELY ? LEAN_NOWHERE : LEAN_EITHER_WAY;
    for (Lean lean = LEAN_NOWHERE; lean <= last && !census->best.is_excess; lean++) {
        double guess = count_meetings(census, (Style){style.length, lean}, ATTEMPT_PILOT);
        if (guess > size) style.lean = lean;
        size = MAX(size, guess);
    }
    double growth = MIN(size / in_short_games, LENGTHENING * LENGTHENING);
    for (; !census->best.is_excess && style.length <= LONGEST_GAME; style.length *= LENGTHENING) {
        double enough = (double)census->room.most * (style.length < LONGEST_GAME ? EASILY : 1);
        if (size >= enough && !try_style(census, style)) return;
        size *= growth;
    }
}

// The states that hold most, such as those of a fight in which nobody has fallen yet, are mostly the most various.
static void try_large_states(Census *census) {
    enum { SAMPLE = 1000 };
    int sizes[SAMPLE];
    const Interner *met = census->best.met;
    for (int at = 0; at < SAMPLE; at++)
        sizes[at] = (int)position_at(met, (int)((int64_t)at * interner_count(met) / SAMPLE)).size;
    qsort(sizes, SAMPLE, sizeof *sizes, compare_ints);
    int least = sizes[SAMPLE / 4 * 3];
    if (least > sizes[SAMPLE / 4]) try_style(census, (Style){SHORT_GAME * LENGTHENING, .least_size = (size_t)least});
}

// The first round has whole games, which are cut into legs. In the others a game is one leg.
static void play_round(Census *census, Recapture *recapture, const Interner *met, int64_t work, bool is_first) {
    enum { BATCH = 256 };
    Stream stream = stream_open(1, (uint64_t)census->games, STREAM_RULES);
    int count = is_first || is_heavy(census) ? FEWEST_AT_ONCE : BATCH;
    for (int64_t end = spent(census) + work; spent(census) < end && can_keep_more(census, met);) {
        Route routes[BATCH];
        for (int game = 0; game < count; game++) {
            Lean lean = (Lean)stream_below(&stream, LEAN_EITHER_WAY + 1);
            routes[game] = next_route(census, (Style){is_first ? SHORT_GAME * LENGTHENING : LEG, lean});
            if (!is_first) routes[game].start = recapture_pick(recapture, &stream);
        }
        const Outing *outings = follow(census, routes, count);
        for (int game = 0; outings && game < count; game++)
            for (guint nth = 0, depth = 0; nth < outings[game].stops->len; nth++)
                if (stop_at(&outings[game], nth)->counts)
                    recapture_note(recapture, stop_at(&outings[game], nth)->state, (int)depth++ % LEG);
    }
}

// Each round is half as large again as the last, and may raise the count nearly as much.
static bool may_get_there(const Census *census, double earlier, double size, int64_t work, int64_t left) {
    double growth = CLAMP(size / MAX(earlier, 1), 4.0 / 3, 1.5);
    for (; work <= left && size <= (double)census->room.most; work += work / 2) {
        left -= work;
        size *= growth;
    }
    return work <= left;
}

static void try_recapture(Census *census) {
    const int64_t end = MIN(spent(census) + census->most_work / 3, census->most_work);
    g_auto(Headcount) count = {.met = interner_new()};
    g_autoptr(Recapture) recapture = recapture_new(count.met);
    census->is_room_measured = false;
    play_round(census, recapture, count.met, LITTLE_WORK / 2, true);
    if (interner_count(count.met) == 0) return;
    recapture_end_round(recapture);
    for (int64_t work = LITTLE_WORK; can_keep_more(census, count.met) && !count.is_excess;) {
        play_round(census, recapture, count.met, work, false);
        Population population = recapture_end_round(recapture);
        if (population.sure > (double)census->room.most) confirm_room(census, count.met);
        double earlier = count.size;
        count.size = population.size;
        count.is_excess = population.sure > (double)census->room.most;
        work += work / 2;
        if (!may_get_there(census, earlier, count.size, work, end - spent(census))) break;
    }
    keep_best(census, &count);
}

// Plays a few games, to guess the room. Gives the length at which games might show an excess at the least cost.
static int reconnoitre(Census *census) {
    enum { FEW = 3, MOVES_FOR_A_GUESS = 500 };
    g_autoptr(Interner) sample = interner_new();
    int depth = 0;
    for (int game = 0; game < FEW && spent(census) < LITTLE_WORK; game++) {
        const Outing *outing = play(census, (Style){SHORT_GAME}, 1);
        int likely = 0; // the states before the game has become one of very many
        for (guint nth = 0; outing && nth < outing->stops->len; nth++) {
            const Stop *stop = stop_at(outing, nth);
            if (stop->counts) interner_number(sample, stop->state.bytes, stop->state.size);
            likely += stop->counts && stop->ways <= MANY_WAYS * (double)census->scope.most;
        }
        depth = MAX(depth, likely + 1);
    }
    if (interner_count(sample) > 0 && counts_all(census))
        census->room = room_guess(census->walk, sample, unit_of(census), census->scope.most,
                                  (double)(MOVES_FOR_A_GUESS * outings_price(census->outings) * INSTRUCTIONS_FOR_WORK));
    return 2 * depth;
}

static bool is_near(const Census *census) {
    return !census->best.is_excess && census->best.size > (double)census->room.most / NEARLY;
}

Headcount census_take(Walk *walk, Scope scope) {
    Census census = {scope,
                     walk,
                     outings_new(walk),
                     CLAMP(scope.most, LEAST_LIMIT, INT32_MAX / 2) * 3 / 2 * WORK_OF_A_MOVE,
                     .starts = scope.kind == COUNT_SHARED ? interner_new() : NULL,
                     .best = {.met = interner_new()},
                     {scope.most}};
    int length = reconnoitre(&census);
    if (census.room.load == LOAD_INSTRUCTIONS) // the walk would go on for four times as long
        census.most_work =
            MAX(census.most_work, (int64_t)(walk_instructions_allowed(walk) / 4 / INSTRUCTIONS_FOR_WORK));
    if (is_heavy(&census) && length < SHORT_GAME)
        count_meetings(&census, (Style){usual_length(&census, (Style){length})}, ATTEMPT_BEFORE_LONGER);
    // A game that hardly spreads at all is a corridor, which only running ahead can measure.
    if (!census.best.is_excess && try_style(&census, (Style){SHORT_GAME}) &&
        census.best.size >= LEAST_WIDTH * SHORT_GAME)
        try_long_games(&census);
    if (is_near(&census)) try_large_states(&census);
    if (is_near(&census) && counts_all(&census)) try_recapture(&census);
    if (census.best.is_excess) census.best.size = MAX(census.best.size, (double)census.room.most + 1);
    census.best.room = census.room;
    walk->monitor->share = 0;
    outings_free(census.outings);
    g_clear_pointer(&census.starts, interner_free);
    return census.best;
}
