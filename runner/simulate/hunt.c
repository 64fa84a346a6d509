// A near miss may pay nothing, but the script notices it: `a == "seven" and b == "seven"` runs further when the first
// is true. So the hunt *sweeps* one draw of a trial through its outcomes while the others stay, and sorts the outcomes
// by their *trace*: how many instructions ran, and what was paid. It *climbs* by keeping a promising outcome of each
// draw in turn. A prize's chance is then the product of the shares of each draw's outcomes that keep it.
#include "runner/simulate/hunt.h"

#include <math.h>

// Work is counted in instructions. A die with more than MOST_OPTIONS faces is tried at a few that are evenly spaced.
enum {
    LEAST_WORK = 12000,
    MOST_WORK = 800000,
    TRIALS_FOR_EACH = 40,
    TRIAL_WORK = 20,
    DRAW_WORK = 4,
    FAILURE_WORK = 5000
};
enum { SPACED_OPTIONS = 16, PLAIN_TRIALS = 8, MOST_CLIMBS = 12, MOST_PRIZES = 64, JACKPOT_LEAP = 8 };

// Of a metric: the sum of its items' amounts, without their signs.
typedef struct {
    double now, least, most; // the last two of the plain trials
} Size;

typedef struct {
    Table *table;
    CountedPlay *play;
    uint64_t seed, trial;
    Stream stream;
    int64_t work_left;
    Size *sizes;
    bool notes_prizes;
    GArray *prizes;
} Hunt;

typedef struct {
    uint64_t trace; // 0 if it was not played, or failed
    int64_t instructions;
    double paid;
    bool keeps; // the prize that is being priced
} Result;

typedef struct {
    int count;
    double odds[MOST_OPTIONS], total;
    Result results[MOST_OPTIONS];
} Sweep;

static int options_of(int count) { return count <= MOST_OPTIONS ? count : SPACED_OPTIONS; }

static int outcome_of(int option, int count) {
    return (int)((2 * option + 1) * (int64_t)count / options_of(count) / 2);
}

static int pick(ChanceSource *source, int count, const uint64_t *weights) {
    Path *path = (Path *)source;
    int64_t nth = path->drawn++;
    uint64_t total = weights ? 0 : (uint64_t)count;
    for (int at = 0; weights && at < count; at++) total += weights[at];
    uint64_t place = stream_below(&path->spare, total);
    int outcome = weights ? 0 : (int)place;
    for (; weights && place >= weights[outcome]; outcome++) place -= weights[outcome];
    if (nth >= HUNTED_DRAWS) return outcome;

    PathDraw *draw = &path->draws[nth];
    if (nth < path->length && draw->count == count) {
        double chance = (weights ? (double)weights[draw->outcome] : 1) / (double)total;
        if (path->is_strict ? chance == draw->chance : chance > 0) outcome = draw->outcome;
    }
    *draw = (PathDraw){count, outcome, (weights ? (double)weights[outcome] : 1) / (double)total};
    for (int option = 0; path->odds && nth == path->watched && option < options_of(count); option++)
        path->odds[option] = weights ? (double)weights[outcome_of(option, count)] : 1;
    return outcome;
}

static double excess_of(const Size *size) { return size->now - CLAMP(size->now, size->least, size->most); }

// One prize is kept for each doubling of a metric's excess.
static void note_prize(Hunt *hunt, const Path *path, int metric) {
    const Size *size = &hunt->sizes[metric];
    double excess = excess_of(size);
    if (fabs(excess) <= 3 * (size->most - size->least)) return;
    double lesser = size->most - size->least;
    FOR_EACH (const Prize, known, hunt->prizes) {
        double ratio = known->metric == metric ? excess / known->excess : 0;
        if (ratio > 0.5 && ratio < 2) return;
        if (ratio > 1) lesser = fmax(lesser, fabs(known->excess));
    }
    Prize prize = {*path, metric, excess, fabs(excess) / (lesser > 0 ? lesser : 1)};
    if (hunt->prizes->len < MOST_PRIZES) g_array_append_val(hunt->prizes, prize);
}

// Leaves the draws that were made in the path. The prize may be NULL.
static Result run(Hunt *hunt, Path *path, const Prize *prize) {
    if (hunt->work_left <= 0) return (Result){0};
    const Totals *totals = &hunt->table->totals;
    Stream spare = path->spare;
    int64_t instructions = 0;
    path->drawn = 0;
    hunt->table->source = &path->source;
    bool is_sound = hunt->play(hunt->table, hunt->seed, hunt->trial, &instructions);
    path->spare = spare;
    path->length = (int)MIN(path->drawn, HUNTED_DRAWS);
    path->odds = NULL;
    hunt->work_left -= (is_sound ? TRIAL_WORK : FAILURE_WORK) + instructions + DRAW_WORK * path->drawn;
    if (!is_sound) return (Result){0};

    uint64_t trace = (uint64_t)instructions;
    double paid = 0;
    for (int metric = 0; metric < totals->grid.metrics; metric++) hunt->sizes[metric].now = 0;
    FOR_EACH_TOTAL (entry, totals) {
        if (metric_is_chance(&hunt->table->plan->game->metrics[entry->metric])) continue;
        double amount = fabs((double)entry->amount / (double)totals->ranges[entry->metric].parts);
        hunt->sizes[entry->metric].now += amount;
        paid += amount;
        trace = trace * UINT64_C(0x9e3779b97f4a7c15) + (uint64_t)entry->amount;
    }
    for (int metric = 0; hunt->notes_prizes && metric < totals->grid.metrics; metric++) note_prize(hunt, path, metric);
    return (Result){2 * trace + 1, instructions, paid,
                    prize && excess_of(&hunt->sizes[prize->metric]) / prize->excess >= 0.9};
}

static int below(Hunt *hunt, int count) { return (int)stream_below(&hunt->stream, (uint64_t)MAX(count, 1)); }

static Path random_path(Hunt *hunt) {
    return (Path){{SOURCE_LUCK, pick}, stream_open(stream_next(&hunt->stream), 0, STREAM_RULES)};
}

static bool are_alike(PathDraw one, PathDraw other) { return one.count == other.count && one.outcome == other.outcome; }

// Dice that shrink one by one are a *deal*. Gives the draw after the last of this one's.
static int end_of_deal(const Path *path, int nth) {
    while (++nth < path->length && path->draws[nth].count == path->draws[nth - 1].count - 1) continue;
    return nth;
}

// A shuffle fills the gap with the last card, and t:take closes it up.
static int take_card(uint8_t *deck, int count, int place, bool is_shuffle) {
    int card = deck[place];
    if (is_shuffle)
        deck[place] = deck[count - 1];
    else
        memmove(deck + place, deck + place + 1, (size_t)(count - 1 - place));
    return card;
}

// One draw of a deal has changed, which moves the cards that are left. This mends the others, so that just two cards
// change places.
static void mend_deal(const Path *before, Path *after, int nth) {
    int end = end_of_deal(before, nth), lost = before->draws[nth].outcome, gained = after->draws[nth].outcome;
    if (end == nth + 1 || before->draws[nth].count > MOST_OPTIONS) return;
    bool is_shuffle = before->draws[end - 1].count == 2;
    uint8_t old_deck[MOST_OPTIONS], new_deck[MOST_OPTIONS];
    for (int card = 0; card < MOST_OPTIONS; card++) old_deck[card] = new_deck[card] = (uint8_t)card;
    for (int at = nth; at < end; at++) {
        int count = before->draws[at].count, card = take_card(old_deck, count, before->draws[at].outcome, is_shuffle);
        const uint8_t *place = memchr(new_deck, card == lost ? gained : card == gained ? lost : card, (size_t)count);
        after->draws[at].outcome = (int)(place - new_deck);
        take_card(new_deck, count, after->draws[at].outcome, is_shuffle);
    }
}

// With an *echo*, the later draws that fell alike change too.
static Path varied(const Path *path, int nth, int option, bool echoes) {
    Path other = *path;
    for (int at = nth; at < (echoes ? path->length : nth + 1); at++)
        if (are_alike(path->draws[at], path->draws[nth]))
            other.draws[at].outcome = outcome_of(option, path->draws[nth].count);
    mend_deal(path, &other, nth);
    return other;
}

static void sweep_draw(Hunt *hunt, const Path *path, int nth, bool echoes, const Prize *prize, Sweep *sweep) {
    sweep->count = hunt->work_left > 0 && nth < path->length ? options_of(path->draws[nth].count) : 0;
    sweep->total = 0;
    memset(sweep->odds, 0, (size_t)sweep->count * sizeof *sweep->odds);
    for (int option = 0; option < sweep->count; option++) {
        Path other = varied(path, nth, option, echoes);
        other.watched = nth;
        other.odds = option ? NULL : sweep->odds;
        Result result = option && sweep->odds[option] == 0 ? (Result){0} : run(hunt, &other, prize);
        sweep->results[option] = sweep->odds[option] > 0 ? result : (Result){0};
        sweep->total += sweep->odds[option];
    }
}

static void move_to(Hunt *hunt, Path *path, int nth, int option) {
    *path = varied(path, nth, option, false);
    run(hunt, path, NULL);
}

// The option whose trace is least likely, among those not `done`; or -1. Ties fall by chance.
static int rarest_option(Hunt *hunt, const Sweep *sweep, const bool *done) {
    int rarest = -1, first = below(hunt, sweep->count);
    double least = INFINITY;
    for (int step = 0; step < sweep->count; step++) {
        int option = (first + step) % sweep->count;
        if (!sweep->results[option].trace || (done && done[option])) continue;
        double odds = 0;
        for (int other = 0; other < sweep->count; other++)
            if (sweep->results[other].trace == sweep->results[option].trace) odds += sweep->odds[other];
        if (odds < least) least = odds, rarest = option;
    }
    return rarest;
}

// Each match that a script counts makes it work longer. This climb changes the draws from `first` up to `end`, until
// none gains or it has the prize, which may be NULL.
static Result climb_by_effort(Hunt *hunt, Path path, int first, int end, const Prize *prize) {
    Result best = run(hunt, &path, prize);
    for (int nth = first, idle = 0; first + idle < MIN(end, path.length) && !best.keeps && hunt->work_left > 0; nth++) {
        if (nth >= MIN(end, path.length)) nth = first;
        idle++;
        for (int option = 0; idle && option < options_of(path.draws[nth].count); option++) {
            Path other = varied(&path, nth, option, false);
            Result result = run(hunt, &other, prize);
            if (result.instructions > best.instructions) idle = 0;
            if (!idle || (result.instructions == best.instructions && result.paid > best.paid))
                path = other, best = result;
        }
    }
    return best;
}

// Three times, and then until two climbs agree on the summit.
static void climb_from_anywhere(Hunt *hunt) {
    int64_t highest = 0;
    for (int climbs = 0; climbs < MOST_CLIMBS; climbs++) {
        int64_t summit = climb_by_effort(hunt, random_path(hunt), 0, HUNTED_DRAWS, NULL).instructions;
        if (summit == highest && climbs >= 2) return;
        highest = MAX(highest, summit);
    }
}

// A pay table may be looked up with no near miss to show.
static void try_all_alike(Hunt *hunt) {
    Path path = random_path(hunt);
    run(hunt, &path, NULL);
    for (int nth = 0; nth < path.length; nth++) path.draws[nth].outcome = 0;
    Sweep sweep;
    for (int nth = 0; nth + 1 < path.length; nth++)
        if (path.draws[nth].count == path.draws[nth + 1].count &&
            (nth == 0 || path.draws[nth].count != path.draws[nth - 1].count))
            sweep_draw(hunt, &path, nth, true, NULL, &sweep);
}

// Holds one draw, and climbs the others to their rarest traces, such as reels that match it. The outcomes of the held
// draw that then leave the same trace are one symbol, and the next climb holds another. False if there is no such draw.
static bool climb_from_each_symbol(Hunt *hunt, int held) {
    Path path = random_path(hunt);
    run(hunt, &path, NULL);
    if (held >= path.length || hunt->work_left <= 0) return false;
    bool done[MOST_OPTIONS] = {0};
    Sweep sweep;
    sweep_draw(hunt, &path, held, false, NULL, &sweep);
    for (int symbols = 0, symbol; symbols < MOST_CLIMBS && (symbol = rarest_option(hunt, &sweep, done)) >= 0;
         symbols++) {
        move_to(hunt, &path, held, symbol);
        for (int nth = held + 1; nth < path.length; nth++) {
            sweep_draw(hunt, &path, nth, false, NULL, &sweep);
            int option = rarest_option(hunt, &sweep, NULL);
            if (option >= 0) move_to(hunt, &path, nth, option);
        }
        sweep_draw(hunt, &path, held, false, NULL, &sweep);
        for (int option = 0; option < sweep.count && symbol < sweep.count; option++)
            done[option] |= sweep.results[option].trace == sweep.results[symbol].trace;
    }
    return true;
}

// Without an echo, the prize moves on to any outcome that keeps it. Else what it has to spare would excuse every draw.
static double share_that_keeps(Hunt *hunt, Prize *prize, int nth, bool echoes) {
    Sweep sweep;
    sweep_draw(hunt, &prize->path, nth, echoes, prize, &sweep);
    double odds = 0;
    int keepers = 0, chosen = 0;
    for (int option = 0; option < sweep.count; option++) {
        if (!sweep.results[option].keeps) continue;
        odds += sweep.odds[option];
        if (below(hunt, ++keepers) == 0) chosen = option;
    }
    if (keepers && !echoes) move_to(hunt, &prize->path, nth, chosen);
    return keepers ? odds / sweep.total : prize->path.draws[nth].chance;
}

static bool is_won_before(Hunt *hunt, const Prize *prize, int nth) {
    for (int tries = 0; tries < 3; tries++) {
        Path path = prize->path;
        path.length = nth;
        path.spare = random_path(hunt).spare;
        if (!run(hunt, &path, prize).keeps) return false;
    }
    return true;
}

// Whether the draws after its deal can make up for any outcome of this one, as when it picks the numbers to match.
static bool is_free(Hunt *hunt, const Prize *prize, int nth, int end) {
    const Path *path = &prize->path;
    if (prize->leap < JACKPOT_LEAP) return false; // in a smooth tail they always can, but only by being luckier
    int options = options_of(path->draws[nth].count);
    for (int tries = 0; tries < 3; tries++) {
        int other = (path->draws[nth].outcome % options + 1 + below(hunt, options - 1)) % options;
        if (!climb_by_effort(hunt, varied(path, nth, other, false), end_of_deal(path, nth), end, prize).keeps)
            return false;
    }
    return true;
}

static bool can_swap(Hunt *hunt, const Prize *prize, int one, int other) {
    Path path = prize->path;
    path.draws[one] = prize->path.draws[other];
    path.draws[other] = prize->path.draws[one];
    return path.draws[one].count == path.draws[other].count && run(hunt, &path, prize).keeps;
}

// A sweep of one draw cannot see that the prize is also won with another face on all the dice, with the dice in
// another order, or in another round. Each of those multiplies its chance. 0 for a prize that one draw decides.
static double chance_of(Hunt *hunt, Prize *prize) {
    const Path *path = &prize->path;
    int needed[HUNTED_DRAWS], count = 0, end = 0;
    for (; !is_won_before(hunt, prize, end); end++)
        if (end == path->length) return 0;
    double chance = 1;
    for (int nth = 0; nth < MIN(end, path->length) && hunt->work_left > 0; nth++) {
        double share = share_that_keeps(hunt, prize, nth, false);
        if (share == 1 || (count == 0 && share < 0.25 && is_free(hunt, prize, nth, end))) continue;
        int places = 1, alike = 1;
        for (int at = 0; share < 0.25 && at < count; at++) {
            alike += are_alike(path->draws[needed[at]], path->draws[nth]);
            places += can_swap(hunt, prize, needed[at], nth);
        }
        if (share <= 0.5 && alike == 1) share = fmax(share, share_that_keeps(hunt, prize, nth, true));
        chance *= fmin(share * places / alike, 1);
        needed[count++] = nth;
    }
    if (count < 2 || hunt->work_left <= 0) return 0;
    int64_t rounds = path->drawn / (needed[count - 1] - needed[0] + 1);
    return fmin(chance * (double)rounds, 1);
}

// The work may not suffice to price them all, and a jackpot stands far above the prize before it.
static gint compare_prizes(gconstpointer a, gconstpointer b) {
    double one = ((const Prize *)a)->leap, other = ((const Prize *)b)->leap;
    return (one < other) - (one > other);
}

GArray *hunt_prizes(Table *table, CountedPlay *play, uint64_t seed, uint64_t trial, int64_t trials) {
    int metrics = table->totals.grid.metrics;
    g_autofree Size *sizes = g_new0(Size, metrics);
    GArray *prizes = g_array_new(false, false, sizeof(Prize));
    int64_t first_work = CLAMP(trials, LEAST_WORK, MOST_WORK / 16);
    Hunt hunt = {table, play, seed, trial, stream_open(seed, trial, STREAM_RULES), first_work, sizes, .prizes = prizes};
    for (int plain = 0; plain < PLAIN_TRIALS; plain++) {
        Path path = random_path(&hunt);
        run(&hunt, &path, NULL);
        for (Size *size = sizes; size < sizes + metrics; size++) {
            size->least = plain ? fmin(size->least, size->now) : size->now;
            size->most = fmax(size->most, size->now);
        }
    }
    int64_t trial_work = (first_work - hunt.work_left) / PLAIN_TRIALS,
            work = CLAMP(MIN(trials / TRIALS_FOR_EACH, MOST_WORK) * trial_work, LEAST_WORK, MOST_WORK);
    if (hunt.work_left <= 0) work = 0; // the trials are too long to sweep
    hunt.work_left = work;
    hunt.notes_prizes = true;
    try_all_alike(&hunt);
    climb_from_anywhere(&hunt);
    for (int held = 0; climb_from_each_symbol(&hunt, held);) held++;

    hunt.notes_prizes = false;
    g_array_sort(prizes, compare_prizes);
    hunt.work_left = prizes->len && g_array_index(prizes, Prize, 0).leap >= JACKPOT_LEAP ? MOST_WORK : work;
    for (guint at = 0; at < prizes->len; at++) {
        Prize moved = g_array_index(prizes, Prize, at);
        g_array_index(prizes, Prize, at).chance = chance_of(&hunt, &moved);
    }
    table->source = NULL;
    return prizes;
}
