// The shorter the games, the sooner they show an excess (meetings.c). But a game such as a long race spreads over its
// states only slowly. So where short games keep meeting, longer ones are tried, which may lean. Last,
// where the count is near enough, games set out from the rarest states that others have found (recapture.c).
//
// All is counted in the wanderer's work. The moves that a proof takes go with the root of the states that there is room
// for, so a game with heavy moves, which has less room, needs fewer of them.
#include "runner/solve/walk/census.h"

#include "runner/base/order.h"
#include "runner/solve/walk/meetings.h"
#include "runner/solve/walk/recapture.h"
#include "runner/solve/walk/wanderer.h"

#include <math.h>

enum { OUTING = 16, SHORT_GAME = 64, LENGTHENING = 8, LONGEST_GAME = SHORT_GAME * 512 }; // in states
enum { LEAST_WIDTH = 5, NEARLY = 16, EASILY = 3, MANY_WAYS = 100, HEAVY = 2 };           // ratios

// A census makes at most three ordinary moves for every two states of the limit, or of this many.
enum { LEAST_LIMIT = 500000, FEW_GAMES = 16, LITTLE_WORK = 24000 * WORK_OF_A_MOVE };

typedef enum { ATTEMPT_PILOT, ATTEMPT_BEFORE_LONGER, ATTEMPT_LAST } Attempt;

typedef struct {
    Scope scope;
    Wanderer wanderer;
    int64_t most_work;
    int games;
    Interner *starts; // for COUNT_SHARED
    Headcount best;
    Room room;
    bool is_room_measured;
    int fork_depth; // at which the last game had become one of very many; or 0
} Census;

typedef struct {
    int length;
    Lean lean;
    size_t least_size;     // of the states that count, in bytes
    const Position *start; // in place of the scope's
} Style;

// Where a game's states go. Any may be NULL.
typedef struct {
    Meetings *meetings;
    Recapture *recapture;
    Interner *sample;
} Notes;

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

// Gives how many states it had.
static int play(Census *census, Style style, Notes notes) {
    enum { LONGEST_STEP = 1000 }; // in moves that do not count
    Wanderer *wanderer = &census->wanderer;
    bool counts_starts = census->scope.kind == COUNT_STARTS;
    int visitor = census->games++, length = 0;
    Guide guide = guide_new((uint64_t)visitor, counts_starts, style.lean);
    guide.goes_by_chance = census->scope.kind == COUNT_LIKELY;
    wanderer_place(wanderer, style.start ? style.start : census->scope.start);
    census->fork_depth = 0;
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
        if (notes.meetings) meetings_note(notes.meetings, state, length, visitor);
        if (notes.recapture) recapture_note(notes.recapture, state, length % OUTING);
        if (notes.sample) interner_number(notes.sample, state.bytes, state.size);
        length++;
        if (!census->fork_depth && guide.ways > MANY_WAYS * (double)census->room.most) census->fork_depth = length;
    }
    return length;
}

static int usual_length(Census *census, Style style) {
    enum { FEW = 5 };
    int lengths[FEW];
    for (int game = 0; game < FEW; game++) lengths[game] = play(census, style, (Notes){0});
    qsort(lengths, FEW, sizeof *lengths, compare_ints);
    return lengths[FEW - 2];
}

// Whether every state that can come up is one that the walk keeps.
static bool counts_all(const Census *census) {
    return census->scope.kind != COUNT_SHARED && census->scope.kind != COUNT_LIKELY;
}

static Unit unit_of(const Census *census) {
    Unit unit = walk_unit(census->wanderer.walk);
    return census->scope.kind != COUNT_STARTS ? UNIT_POSITION : unit == UNIT_POSITION ? UNIT_START : unit;
}

// Once these states seem to be too many, the room for them is measured with care. False if it then has to be larger.
static bool confirm_room(Census *census, const Interner *met) {
    if (!census->room.load || census->is_room_measured) return true;
    int64_t guess = census->room.most;
    census->room = room_measure(census->wanderer.walk, met, unit_of(census), census->scope.most);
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

static void show_progress(const Census *census) {
    census->wanderer.walk->monitor->share = (double)census->wanderer.work / (double)census->most_work;
}

// Plays until the excess is sure, or is not going to be. Then a few more games make the size surer, if they are cheap.
// Gives the size that can be hoped for.
static double count_meetings(Census *census, Style style, Attempt attempt) {
    const int64_t *work = &census->wanderer.work, before = *work;
    const int64_t allowed = attempt == ATTEMPT_PILOT ? LITTLE_WORK : census->most_work - before;
    g_auto(Headcount) count = {.met = interner_new()};
    g_autoptr(Meetings) meetings = meetings_new(count.met, style.length, census->room.most);
    census->is_room_measured = false;
    for (int games = 0;
         style.length > 0 && can_go_on(census) && *work - before < (count.is_excess ? LITTLE_WORK : allowed);) {
        for (int enough = games + 1 + games / 16; games < enough; games++) play(census, style, (Notes){meetings});
        double growth =
            *work - before < LITTLE_WORK || games < FEW_GAMES ? INFINITY : (double)allowed / (double)(*work - before);
        count.is_excess = count.is_excess || prove_excess(census, meetings, count.met, growth, attempt);
        style.length = meetings_wanted_length(meetings);
        show_progress(census);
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

// The first round has whole games.
static void play_round(Census *census, Recapture *recapture, int64_t work, bool is_first) {
    Stream stream = stream_open(1, (uint64_t)census->games, STREAM_RULES);
    for (int64_t end = census->wanderer.work + work; census->wanderer.work < end && can_go_on(census);) {
        Lean lean = (Lean)stream_below(&stream, LEAN_EITHER_WAY + 1);
        Position start = is_first ? (Position){0} : recapture_pick(recapture, &stream);
        play(census, (Style){is_first ? SHORT_GAME * LENGTHENING : OUTING, lean, .start = is_first ? NULL : &start},
             (Notes){.recapture = recapture});
        show_progress(census);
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
    const int64_t *spent = &census->wanderer.work, end = MIN(*spent + census->most_work / 3, census->most_work);
    g_auto(Headcount) count = {.met = interner_new()};
    g_autoptr(Recapture) recapture = recapture_new(count.met);
    census->is_room_measured = false;
    play_round(census, recapture, LITTLE_WORK / 2, true);
    if (interner_count(count.met) == 0) return;
    recapture_end_round(recapture);
    for (int64_t work = LITTLE_WORK; can_go_on(census) && !count.is_excess;) {
        play_round(census, recapture, work, false);
        Population population = recapture_end_round(recapture);
        if (population.sure > (double)census->room.most) confirm_room(census, count.met);
        double earlier = count.size;
        count.size = population.size;
        count.is_excess = population.sure > (double)census->room.most;
        work += work / 2;
        if (!may_get_there(census, earlier, count.size, work, end - *spent)) break;
    }
    keep_best(census, &count);
}

// Plays a few games, to guess the room. Gives the length at which games might show an excess at the least cost.
static int reconnoitre(Census *census) {
    enum { FEW = 3 };
    g_autoptr(Interner) sample = interner_new();
    int depth = 0;
    for (int game = 0; game < FEW && census->wanderer.work < LITTLE_WORK; game++) {
        play(census, (Style){SHORT_GAME}, (Notes){.sample = sample});
        depth = MAX(depth, census->fork_depth ? census->fork_depth : SHORT_GAME);
    }
    if (interner_count(sample) > 0 && counts_all(census))
        census->room = room_guess(census->wanderer.walk, sample, unit_of(census), census->scope.most);
    return 2 * depth;
}

static bool is_near(const Census *census) {
    return !census->best.is_excess && census->best.size > (double)census->room.most / NEARLY;
}

Headcount census_take(Walk *walk, Scope scope) {
    Census census = {scope,
                     wanderer_new(walk),
                     CLAMP(scope.most, LEAST_LIMIT, INT32_MAX / 2) * 3 / 2 * WORK_OF_A_MOVE,
                     .starts = scope.kind == COUNT_SHARED ? interner_new() : NULL,
                     .best = {.met = interner_new()},
                     {scope.most}};
    int length = reconnoitre(&census);
    if (census.room.load == LOAD_INSTRUCTIONS) // the walk would go on for four times as long
        census.most_work =
            MAX(census.most_work, (int64_t)(walk_instructions_allowed(walk) / 4 / INSTRUCTIONS_FOR_WORK));
    bool is_heavy = census.wanderer.work > HEAVY * WORK_OF_A_MOVE * census.wanderer.moves;
    if (is_heavy && length < SHORT_GAME)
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
    wanderer_clear(&census.wanderer);
    g_clear_pointer(&census.starts, interner_free);
    return census.best;
}
