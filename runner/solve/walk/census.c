// The shorter the games, the sooner they show an excess (meetings.c). But a game such as a long race spreads over its
// states only slowly. So where short games keep meeting, longer ones are tried, which may lean.
#include "runner/solve/walk/census.h"

#include "runner/base/order.h"
#include "runner/solve/walk/meetings.h"
#include "runner/solve/walk/wanderer.h"

#include <math.h>

enum { SHORT_GAME = 64, LENGTHENING = 8, LONGEST_GAME = SHORT_GAME * 512 }; // in states
enum { LEAST_WIDTH = 5, NEARLY = 16, EASILY = 3 };                          // ratios

// A census makes at most three moves for every two states of the limit, or of this many.
enum { LEAST_LIMIT = 500000, FEW_GAMES = 16, LITTLE_WORK = 24000 * WORK_OF_A_MOVE };

typedef enum { ATTEMPT_PILOT, ATTEMPT_BEFORE_LONGER, ATTEMPT_LAST } Attempt;

typedef struct {
    Scope scope;
    Wanderer wanderer;
    int64_t most_work;
    int games;
    Interner *starts; // for COUNT_SHARED
    Headcount best;
} Census;

typedef struct {
    int length;
    Lean lean;
    size_t least_size; // of the states that count, in bytes
} Style;

static bool can_go_on(const Census *census) {
    return walk_going(census->wanderer.walk) && census->wanderer.work < census->most_work;
}

// A move that would be the last is tried again, since games that last longer spread more widely.
static Move find_move(Census *census, Guide *guide) {
    enum { TRIES = 6 };
    for (int tries = 0; tries < (guide->goes_by_chance ? 1 : TRIES); tries++) {
        Move move = wanderer_try(&census->wanderer, guide);
        if (move == MOVE_IS_WITHIN_STEP || (move == MOVE_ENDS_STEP && census->scope.kind != COUNT_ONE_STEP))
            return move;
    }
    return MOVE_ENDS_GAME;
}

// Gives how many states it had. The meetings may be NULL.
static int play(Census *census, Style style, Meetings *meetings) {
    enum { LONGEST_STEP = 1000 }; // in moves that do not count
    Wanderer *wanderer = &census->wanderer;
    bool counts_starts = census->scope.kind == COUNT_STARTS;
    int visitor = census->games++, length = 0;
    Guide guide = guide_new((uint64_t)visitor, counts_starts, style.lean);
    guide.goes_by_chance = census->scope.kind == COUNT_LIKELY;
    wanderer_place(wanderer, census->scope.start);
    if (census->starts) visitor = GAME_START;
    for (int uncounted = 0; length < style.length && uncounted < LONGEST_STEP && can_go_on(census);) {
        Move move = find_move(census, &guide);
        if (move == MOVE_ENDS_GAME) break;
        wanderer_go(wanderer);
        Position state = {wanderer->at->str, wanderer->at->len};
        if (census->starts && move == MOVE_ENDS_STEP)
            visitor = interner_number(census->starts, state.bytes, state.size);
        uncounted = (counts_starts && move == MOVE_IS_WITHIN_STEP) || state.size < style.least_size ? uncounted + 1 : 0;
        if (uncounted) continue;
        if (meetings) meetings_note(meetings, state, length, visitor);
        length++;
    }
    return length;
}

static int usual_length(Census *census, Style style) {
    enum { FEW = 5 };
    int lengths[FEW];
    for (int game = 0; game < FEW; game++) lengths[game] = play(census, style, NULL);
    qsort(lengths, FEW, sizeof *lengths, compare_ints);
    return lengths[FEW - 2];
}

// Plays until the excess is sure, or is not going to be. Then a few more games make the size surer, if they are cheap.
// Gives the size that can be hoped for.
static double count_meetings(Census *census, Style style, Attempt attempt) {
    const int64_t *work = &census->wanderer.work, before = *work;
    const int64_t allowed = attempt == ATTEMPT_PILOT ? LITTLE_WORK : census->most_work - before;
    g_auto(Headcount) count = {.met = interner_new()};
    g_autoptr(Meetings) meetings = meetings_new(count.met, style.length, census->scope.most);
    for (int games = 0;
         style.length > 0 && can_go_on(census) && *work - before < (count.is_excess ? LITTLE_WORK : allowed);) {
        for (int enough = games + 1 + games / 16; games < enough; games++) play(census, style, meetings);
        double growth =
            *work - before < LITTLE_WORK || games < FEW_GAMES ? INFINITY : (double)allowed / (double)(*work - before);
        count.is_excess = count.is_excess || meetings_prove_excess(meetings, growth, attempt != ATTEMPT_LAST);
        style.length = meetings_wanted_length(meetings);
        census->wanderer.walk->monitor->share = (double)*work / (double)census->most_work;
    }
    Guess guess = meetings_guess(meetings);
    count.size = guess.size;
    if (count.is_excess || count.size > census->best.size) {
        Headcount worse = census->best;
        census->best = count;
        count = worse;
    }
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
        double enough = (double)census->scope.most * (style.length < LONGEST_GAME ? EASILY : 1);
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

Headcount census_take(Walk *walk, Scope scope) {
    Census census = {scope, wanderer_new(walk), CLAMP(scope.most, LEAST_LIMIT, INT32_MAX / 2) * 3 / 2 * WORK_OF_A_MOVE,
                     .starts = scope.kind == COUNT_SHARED ? interner_new() : NULL, .best = {.met = interner_new()}};
    // A game that hardly spreads at all is a corridor, which only running ahead can measure.
    if (try_style(&census, (Style){SHORT_GAME}) && census.best.size >= LEAST_WIDTH * SHORT_GAME)
        try_long_games(&census);
    if (!census.best.is_excess && census.best.size > (double)scope.most / NEARLY) try_large_states(&census);
    if (census.best.is_excess) census.best.size = MAX(census.best.size, (double)scope.most + 1);
    walk->monitor->share = 0;
    wanderer_clear(&census.wanderer);
    g_clear_pointer(&census.starts, interner_free);
    return census.best;
}
