// The birthday problem, backwards. Take a *stretch* of up to W different states from each of many independent games, N
// in all. If there are at most S states, about N² / 2S of the N or more must be repeats, however unevenly the states
// come up. So if far fewer are, there are more states than S. Two games that meet may go on together, so repeats are
// weighed in *meetings* of W, and the count of those varies no more than a Poisson count.
//
// Games mostly start alike, and may end alike. So a game is cut into parts, and every run of parts is a stretch with a
// count of its own.
#include "runner/solve/walk/meetings.h"

#include <math.h>

enum { MOST_PARTS = 16, MOST_STRETCHES = MOST_PARTS * (MOST_PARTS + 1) / 2 };

typedef struct {
    unsigned parts; // a bit for each
    int length, end;
    double repeats;
    double in_game, squares; // the repeats of the last game, and the sum of every game's squared
} Stretch;

typedef struct {
    int visitor;
    unsigned parts; // in which it has come up
} Visits;

struct Meetings {
    Interner *met;
    GArray *visits; // by state
    int length, part_count;
    double limit;
    double games, seen[MOST_PARTS];
    Stretch stretches[MOST_STRETCHES]; // that may yet prove it
    int stretch_count;
    Guess earlier; // from the others
};

static int start_of(const Meetings *meetings, int part) {
    return (part * meetings->length + meetings->part_count - 1) / meetings->part_count;
}

Meetings *meetings_new(Interner *met, int length, int64_t limit) {
    Meetings *meetings = g_new(Meetings, 1);
    *meetings =
        (Meetings){met, g_array_new(false, false, sizeof(Visits)), length, MIN(length, MOST_PARTS), (double)limit};
    for (int first = 0; first < meetings->part_count; first++)
        for (int end = first + 1; end <= meetings->part_count; end++)
            meetings->stretches[meetings->stretch_count++] =
                (Stretch){(1U << end) - (1U << first), start_of(meetings, end) - start_of(meetings, first),
                          start_of(meetings, end)};
    return meetings;
}

void meetings_free(Meetings *meetings) {
    g_array_unref(meetings->visits);
    g_free(meetings);
}

void meetings_set_limit(Meetings *meetings, int64_t limit) { meetings->limit = (double)limit; }

int meetings_wanted_length(const Meetings *meetings) {
    int length = 0;
    for (int at = 0; at < meetings->stretch_count; at++) length = MAX(length, meetings->stretches[at].end);
    return length;
}

static void begin_game(Meetings *meetings) {
    meetings->games++;
    for (int at = 0; at < meetings->stretch_count; at++) meetings->stretches[at].in_game = 0;
}

static void note_repeat(Meetings *meetings, unsigned part, unsigned earlier_parts) {
    for (Stretch *stretch = meetings->stretches; stretch < meetings->stretches + meetings->stretch_count; stretch++) {
        if (!(stretch->parts & part) || !(stretch->parts & earlier_parts)) continue;
        stretch->repeats++;
        stretch->squares += 2 * stretch->in_game++ + 1;
    }
}

// A later visitor that comes to a state twice makes two repeats, which errs on the safe side.
void meetings_note(Meetings *meetings, Position state, int depth, int visitor) {
    if (depth == 0) begin_game(meetings);
    int part = depth * meetings->part_count / meetings->length;
    int number = interner_number(meetings->met, state.bytes, state.size);
    if (number == (int)meetings->visits->len) g_array_append_vals(meetings->visits, &(Visits){visitor}, 1);
    Visits *visits = &g_array_index(meetings->visits, Visits, number);
    if (visits->parts && visits->visitor == visitor) return;
    if (visits->parts) note_repeat(meetings, 1U << part, visits->parts);
    visits->parts |= 1U << part;
    meetings->seen[part]++;
}

static double count_seen(const Meetings *meetings, const Stretch *stretch) {
    double seen = 0;
    for (int part = 0; part < meetings->part_count; part++)
        seen += stretch->parts >> part & 1 ? meetings->seen[part] : 0;
    return seen;
}

// Of states from different games.
static double count_pairs(const Meetings *meetings, const Stretch *stretch) {
    double seen = count_seen(meetings, stretch);
    return seen * MAX(seen - stretch->length, 0) / 2;
}

// A third visit is only one repeat, so pairs with a repeat do not count.
static void raise_guess(Guess *guess, const Meetings *meetings, const Stretch *stretch) {
    double pairs = count_pairs(meetings, stretch) * (1 - stretch->repeats / MAX(count_seen(meetings, stretch), 1));
    guess->size = MAX(guess->size, pairs / (stretch->repeats + (stretch->length + 3) / 4.0));
    guess->hoped = MAX(guess->hoped, pairs / (stretch->repeats + 1));
}

// The first two are Chernoff's bound, for few meetings and for many. Where most are brief, the empirical Bernstein
// bound is tighter. It takes the sum of each game's squared distance from what it was due.
static bool falls_short(double found, double due, double squares) {
    const double stake = 0.75, price = 0.637; // -log(1 - stake) - stake
    double lack = due - found;
    return due >= SURE + 4 * found || (lack > 0 && lack * lack >= 2 * SURE * due) ||
           stake * lack >= SURE + price * squares;
}

bool meetings_prove_excess(Meetings *meetings, double growth, bool has_other_ways) {
    if (interner_count(meetings->met) > meetings->limit) return true;
    for (int at = meetings->stretch_count - 1; at >= 0; at--) {
        Stretch *stretch = &meetings->stretches[at];
        double crowding = count_seen(meetings, stretch) / (3 * meetings->limit); // a third visit is only one repeat
        double due = count_pairs(meetings, stretch) / meetings->limit * (1 - crowding) / stretch->length,
               found = stretch->repeats / stretch->length;
        // What a game is due rises evenly, from nothing to twice the mean.
        double squares =
            stretch->squares / stretch->length / stretch->length + 4 * due * due / (3 * MAX(meetings->games, 1));
        if (falls_short(found, due, squares)) return true;
        double hoped = MAX(found - 2 * sqrt(found) - 1, 0), more = growth * growth;
        if (hoped <= MAX(due, 0) * (has_other_ways ? 0.5 : 1) &&
            (isinf(more) || falls_short(hoped * more, due * more, squares * more)))
            continue;
        raise_guess(&meetings->earlier, meetings, stretch);
        *stretch = meetings->stretches[--meetings->stretch_count];
    }
    return false;
}

Guess meetings_guess(const Meetings *meetings) {
    Guess guess = meetings->earlier;
    for (int at = 0; at < meetings->stretch_count; at++) raise_guess(&guess, meetings, &meetings->stretches[at]);
    return (Guess){MAX(guess.size, interner_count(meetings->met)), MAX(guess.hoped, interner_count(meetings->met))};
}
