// The birthday problem, backwards. Take a *stretch* of up to W different states from each of many independent games, N
// in all. If there are at most S states, about N² / 2S of the N or more must be repeats, however unevenly the states
// come up. So if far fewer are, there are more states than S. Two games that meet may go on together, so repeats are
// weighed in *meetings* of W, and the count of those varies no more than a Poisson count.
//
// Games mostly start alike, and may end alike. So a game is cut into parts, and every run of parts is a stretch with a
// count of its own.
#include "runner/solve/chain/meetings.h"

#include <math.h>

enum { MOST_PARTS = 16, MOST_STRETCHES = MOST_PARTS * (MOST_PARTS + 1) / 2 };

// A count falls as far short of its mean as is asked below with a chance of at most e to the minus this.
static const double SURE = 22;

typedef struct {
    unsigned parts; // a bit for each
    int length, end;
    double repeats;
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
    double seen[MOST_PARTS];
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

int meetings_wanted_length(const Meetings *meetings) {
    int length = 0;
    for (int at = 0; at < meetings->stretch_count; at++) length = MAX(length, meetings->stretches[at].end);
    return length;
}

// A later visitor that comes to a state twice makes two repeats, which errs on the safe side.
void meetings_note(Meetings *meetings, Position state, int depth, int visitor) {
    int part = depth * meetings->part_count / meetings->length;
    int number = interner_number(meetings->met, state.bytes, state.size);
    if (number == (int)meetings->visits->len) g_array_append_vals(meetings->visits, &(Visits){visitor}, 1);
    Visits *visits = &g_array_index(meetings->visits, Visits, number);
    if (visits->parts && visits->visitor == visitor) return;
    for (Stretch *stretch = meetings->stretches;
         visits->parts && stretch < meetings->stretches + meetings->stretch_count; stretch++)
        stretch->repeats += stretch->parts >> part & 1 && stretch->parts & visits->parts;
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

static void raise_guess(Guess *guess, const Meetings *meetings, const Stretch *stretch) {
    double pairs = count_pairs(meetings, stretch);
    guess->size = MAX(guess->size, pairs / (stretch->repeats + (stretch->length + 3) / 4.0));
    guess->hoped = MAX(guess->hoped, pairs / (stretch->repeats + 1));
}

static bool falls_short(double found, double due) {
    return due >= SURE + 4 * found || (due > found && (due - found) * (due - found) >= 2 * SURE * due);
}

bool meetings_prove_excess(Meetings *meetings, double growth, bool has_other_ways) {
    if (interner_count(meetings->met) > meetings->limit) return true;
    for (int at = meetings->stretch_count - 1; at >= 0; at--) {
        Stretch *stretch = &meetings->stretches[at];
        double crowding = count_seen(meetings, stretch) / (3 * meetings->limit); // a third visit is only one repeat
        double due = count_pairs(meetings, stretch) / meetings->limit * (1 - crowding) / stretch->length,
               found = stretch->repeats / stretch->length;
        if (falls_short(found, due)) return true;
        double hoped = MAX(found - 2 * sqrt(found) - 1, 0), more = growth * growth;
        if (hoped <= MAX(due, 0) * (has_other_ways ? 0.5 : 1) && (isinf(more) || falls_short(hoped * more, due * more)))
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
