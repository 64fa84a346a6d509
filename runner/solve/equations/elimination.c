// Each member's row is rewritten so that it leads only to later members or out of the loop: a term for an earlier
// member is replaced with that member's rewritten row, and a term for the member itself is dropped.
//
// Nothing is subtracted. The chance of not coming straight back is summed from where the row goes, so doubles keep
// their accuracy even in a loop that is left once in 10^17 tries (the method of Grassmann, Taksar and Heyman).
#include "runner/solve/equations/elimination.h"

enum { MOST_TERMS = 20000000 };

// A member's row once the members before it are eliminated.
typedef struct {
    guint first, onward, end; // its terms: the earlier members that it passes through, then where it goes on to
    Number leaving;           // the chance that it does not come straight back
} Reduced;

struct Elimination {
    int size;
    Arithmetic *arithmetic;
    Term *terms;
    guint term_count, term_room;
    Reduced *rows;
};

// The row that is being reduced.
typedef struct {
    Number *entries;      // by member, and one more for leaving the loop
    uint64_t *used;       // a bit for each entry
    uint64_t *used_words; // a bit for each word of those, so that a long row is not searched word by word
    int count;
} OpenRow;

static Number *entry(OpenRow *row, int member) {
    uint64_t bit = UINT64_C(1) << member % 64;
    row->count += !(row->used[member / 64] & bit);
    row->used[member / 64] |= bit;
    row->used_words[member / 4096] |= UINT64_C(1) << member / 64 % 64;
    return &row->entries[member];
}

// Removes the first entry, which is not before `from`.
static Term take_first(OpenRow *row, int from) {
    int group = from / 4096;
    while (!row->used_words[group]) group++;
    int word = 64 * group + __builtin_ctzll(row->used_words[group]),
        member = 64 * word + __builtin_ctzll(row->used[word]);
    row->used[word] &= row->used[word] - 1;
    if (!row->used[word]) row->used_words[group] &= row->used_words[group] - 1;
    row->count--;
    Term term = {member, row->entries[member]};
    row->entries[member] = (Number){0};
    return term;
}

static void keep_term(Elimination *elimination, Term term) {
    if (elimination->term_count == elimination->term_room)
        elimination->terms = g_renew(Term, elimination->terms, elimination->term_room *= 2);
    elimination->terms[elimination->term_count++] = term;
}

static void reduce(Elimination *elimination, const Loop *loop, int member, OpenRow *row) {
    Arithmetic *arithmetic = elimination->arithmetic;
    int lowest = loop->size;
    for (const Term *term = loop->terms + loop->starts[member]; term < loop->terms + loop->starts[member + 1]; term++) {
        number_add(arithmetic, entry(row, term->member), term->weight);
        lowest = MIN(lowest, term->member);
    }
    Reduced *reduced = &elimination->rows[member];
    reduced->first = reduced->onward = elimination->term_count;
    while (row->count) {
        Term term = take_first(row, lowest);
        lowest = term.member;
        if (term.member == member) {
            number_clear(arithmetic, &term.weight);
            continue;
        }
        keep_term(elimination, term);
        if (term.member > member) {
            number_add(arithmetic, &reduced->leaving, term.weight);
            continue;
        }
        reduced->onward++;
        const Reduced *earlier = &elimination->rows[term.member];
        for (guint at = earlier->onward; at < earlier->end && arithmetic->work_left > 0; at++)
            number_add_product(arithmetic, entry(row, elimination->terms[at].member), term.weight,
                               elimination->terms[at].weight);
    }
    reduced->end = elimination->term_count;
    for (guint at = reduced->onward; at < reduced->end && arithmetic->work_left > 0; at++)
        number_divide(arithmetic, &elimination->terms[at].weight, reduced->leaving);
}

Elimination *elimination_new(const Loop *loop, Arithmetic *arithmetic, int work_for_a_term) {
    guint own_terms = loop->starts[loop->size], room = 2 * own_terms + 1;
    g_autoptr(Elimination) elimination = g_new(Elimination, 1);
    *elimination = (Elimination){loop->size, arithmetic, g_new(Term, room), 0, room, g_new0(Reduced, loop->size)};
    g_autofree Number *entries = g_new0(Number, loop->size + 1);
    g_autofree uint64_t *used = g_new0(uint64_t, loop->size / 64 + 1),
                        *used_words = g_new0(uint64_t, loop->size / 4096 + 1);
    OpenRow row = {entries, used, used_words};
    for (int member = 0; member < loop->size; member++) {
        arithmetic->work_left += work_for_a_term * (int64_t)(loop->starts[member + 1] - loop->starts[member]);
        reduce(elimination, loop, member, &row);
        if (!arithmetic_going(arithmetic) || elimination->term_count > MAX(MOST_TERMS, 2 * own_terms)) return NULL;
    }
    return g_steal_pointer(&elimination);
}

void elimination_free(Elimination *elimination) {
    const Arithmetic *arithmetic = elimination->arithmetic;
    for (guint at = 0; arithmetic->exact && at < elimination->term_count; at++)
        number_clear(arithmetic, &elimination->terms[at].weight);
    for (int member = 0; arithmetic->exact && member < elimination->size; member++)
        number_clear(arithmetic, &elimination->rows[member].leaving);
    g_free(elimination->terms);
    g_free(elimination->rows);
    g_free(elimination);
}

static void spread(const Elimination *elimination, int member, guint from, guint to, Number *visits) {
    for (const Term *term = elimination->terms + from; term < elimination->terms + to; term++)
        if (term->member < elimination->size)
            number_add_product(elimination->arithmetic, &visits[term->member], visits[member], term->weight);
}

static bool may_go_on(const Elimination *elimination) {
    return !elimination->arithmetic->exact || arithmetic_going(elimination->arithmetic);
}

void elimination_visits(const Elimination *elimination, Number *visits) {
    const Reduced *rows = elimination->rows;
    for (int member = 0; member < elimination->size && may_go_on(elimination); member++)
        spread(elimination, member, rows[member].onward, rows[member].end, visits);
    for (int member = elimination->size - 1; member >= 0 && may_go_on(elimination); member--) {
        number_divide(elimination->arithmetic, &visits[member], rows[member].leaving);
        spread(elimination, member, rows[member].first, rows[member].onward, visits);
    }
}

static double gather(const Elimination *elimination, guint from, guint to, const double *values, size_t stride) {
    double sum = 0;
    for (const Term *term = elimination->terms + from; term < elimination->terms + to; term++)
        if (term->member < elimination->size) sum += term->weight.real * values[term->member * stride];
    return sum;
}

void elimination_values(const Elimination *elimination, double *values, int stride) {
    const Reduced *rows = elimination->rows;
    for (size_t member = 0; member < (size_t)elimination->size; member++) {
        values[member * stride] += gather(elimination, rows[member].first, rows[member].onward, values, stride);
        values[member * stride] /= rows[member].leaving.real;
    }
    for (size_t member = (size_t)elimination->size; member-- > 0;)
        values[member * stride] += gather(elimination, rows[member].onward, rows[member].end, values, stride);
}
