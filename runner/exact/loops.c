#include "runner/exact/loops.h"

enum { MOST_TERMS = 20000000 };

typedef struct {
    int member;
    Number weight;
} Term;

// A member's row once the members before it are eliminated.
typedef struct {
    guint first, onward, end; // its terms: the earlier members that it passes through, then where it goes on to
    Number leaving;           // the chance that it does not come straight back
} Reduced;

typedef struct {
    const Component *component;
    Arithmetic *arithmetic;
    GArray *terms;
    Reduced *rows;
    Number *row;    // being reduced; by member, and one more for leaving the loop
    uint64_t *used; // a bit for each entry of it
} Elimination;

static const Term *term_at(const Elimination *elimination, guint at) {
    return &g_array_index(elimination->terms, Term, at);
}

static Number *entry(Elimination *elimination, int member) {
    elimination->used[member / 64] |= UINT64_C(1) << member % 64;
    return &elimination->row[member];
}

static int next_used(Elimination *elimination, int from) {
    int word = from / 64, last_word = elimination->component->size / 64;
    while (word <= last_word && !elimination->used[word]) word++;
    elimination->arithmetic->work_left -= (word - from / 64) / 16;
    if (word > last_word) return -1;
    int member = 64 * word + __builtin_ctzll(elimination->used[word]);
    elimination->used[word] &= elimination->used[word] - 1;
    return member;
}

// Nothing is subtracted: the chance of leaving is summed from where the row goes, so doubles keep their accuracy even
// in a loop that is left once in 10^17 tries.
static void reduce(Elimination *elimination, int member, const Number *chances) {
    const Component *component = elimination->component;
    Arithmetic *arithmetic = elimination->arithmetic;
    int lowest = component->size, state = component->states[member];
    for (const Edge *edge = chain_edges(component->chain, state); edge < chain_edges(component->chain, state + 1);
         edge++) {
        number_add(arithmetic, entry(elimination, component_member(component, edge)), chances[edge->chance]);
        lowest = MIN(lowest, component_member(component, edge));
    }
    Reduced *reduced = &elimination->rows[member];
    reduced->first = reduced->onward = elimination->terms->len;
    for (int other = next_used(elimination, lowest); other >= 0; other = next_used(elimination, other)) {
        Term term = {other, elimination->row[other]};
        elimination->row[other] = (Number){0};
        if (other == member) {
            number_clear(arithmetic, &term.weight);
            continue;
        }
        g_array_append_val(elimination->terms, term);
        if (other > member) {
            number_add(arithmetic, &reduced->leaving, term.weight);
            continue;
        }
        reduced->onward++;
        for (guint at = elimination->rows[other].onward; at < elimination->rows[other].end && arithmetic->work_left > 0;
             at++)
            number_add_product(arithmetic, entry(elimination, term_at(elimination, at)->member), term.weight,
                               term_at(elimination, at)->weight);
    }
    reduced->end = elimination->terms->len;
    for (guint at = reduced->onward; at < reduced->end; at++)
        number_divide(arithmetic, &g_array_index(elimination->terms, Term, at).weight, reduced->leaving);
}

static void spread(const Elimination *elimination, int member, guint from, guint to, Number *visits) {
    for (const Term *term = term_at(elimination, from); from < to; from++, term++)
        if (term->member < elimination->component->size)
            number_add_product(elimination->arithmetic, &visits[term->member], visits[member], term->weight);
}

bool loop_eliminate(const Component *component, const Number *chances, Arithmetic *arithmetic, Number *visits) {
    g_autoptr(GArray) terms = g_array_new(false, false, sizeof(Term));
    g_autofree Reduced *rows = g_new0(Reduced, component->size);
    g_autofree Number *row = g_new0(Number, component->size + 1);
    g_autofree uint64_t *used = g_new0(uint64_t, component->size / 64 + 1);
    Elimination elimination = {component, arithmetic, terms, rows, row, used};
    bool affordable = true;
    for (int member = 0; member < component->size && affordable; member++) {
        reduce(&elimination, member, chances);
        affordable = arithmetic_going(arithmetic) && terms->len <= MOST_TERMS;
    }
    for (int member = 0; affordable && member < component->size; member++)
        spread(&elimination, member, rows[member].onward, rows[member].end, visits);
    for (int member = component->size - 1; affordable && member >= 0; member--) {
        number_divide(arithmetic, &visits[member], rows[member].leaving);
        spread(&elimination, member, rows[member].first, rows[member].onward, visits);
    }
    for (guint at = 0; at < terms->len; at++) number_clear(arithmetic, &g_array_index(terms, Term, at).weight);
    for (int member = 0; member < component->size; member++) number_clear(arithmetic, &rows[member].leaving);
    return affordable;
}

// Pushes the chance that is still inside the loop along its edges. What is left at the end is so little that even a
// corner of the loop that holds it for 10^15 steps could not show in the answer.
bool loop_iterate(const Component *component, const Number *chances, Arithmetic *arithmetic, Number *visits) {
    g_autofree double *inside = g_new0(double, component->size + 1), *passed = g_new0(double, component->size);
    double entered = 0;
    for (int member = 0; member < component->size; member++) entered += inside[member] = visits[member].real;
    for (double left = entered; left > 1e-30 * entered;) {
        if (!arithmetic_going(arithmetic)) return false;
        for (int member = 0; member < component->size; member++) {
            double moving = inside[member];
            inside[member] = 0;
            passed[member] += moving;
            const Edge *edge = chain_edges(component->chain, component->states[member]);
            const Edge *end = chain_edges(component->chain, component->states[member] + 1);
            arithmetic->work_left -= 1 + end - edge;
            for (; edge < end; edge++) inside[component_member(component, edge)] += moving * chances[edge->chance].real;
        }
        left = 0;
        for (int member = 0; member < component->size; member++) left += inside[member];
    }
    for (int member = 0; member < component->size; member++) visits[member].real = passed[member];
    return true;
}
