// Weighted model counting. The stones, the lines that could be black and those that could be white are the nodes of a
// graph, and what is left of a question is a set of nodes. Colouring a stone ends the other colour's lines through
// it, so the set soon falls into parts that share no stone. Their counts multiply, and each is counted only once.
#include "games/gomoku/tangle.h"

#include "games/gomoku/memo.h"
#include "games/gomoku/order.h"

enum { MAX_WORDS = (MAX_CELLS + COLOURS * MAX_LINES + 63) / 64, NO_NODE = -1 };

// What one state of the budget pays for: bytes of memory, and words of sets or numbers handled.
enum { STATE_BYTES = 96, STATE_WORK = 400 };

typedef uint64_t Set[MAX_WORDS];

// The first nodes are the stones, in the order in which to colour them.
struct Tangle {
    const Position *position;
    int words;            // in a set
    uint64_t *neighbours; // a set for each node
    Set lines[COLOURS];
    int node_of[MAX_CELLS];
    Ratio black[MAX_CELLS]; // by node

    Memo parts;                              // the counts of connected sets
    mpz_t sums[MAX_CELLS], terms[MAX_CELLS]; // by the stone being coloured
    double most_bytes, work_left;
};

// --- Sets

static inline bool set_has(const uint64_t *set, int node) { return set[node >> 6] >> (node & 63) & 1; }
static inline void set_add(uint64_t *set, int node) { set[node >> 6] |= UINT64_C(1) << (node & 63); }
static inline void set_remove(uint64_t *set, int node) { set[node >> 6] &= ~(UINT64_C(1) << (node & 63)); }

static inline int set_first(const uint64_t *set, int words) {
    for (int word = 0; word < words; word++)
        if (set[word]) return 64 * word + __builtin_ctzll(set[word]);
    return NO_NODE;
}

static inline uint64_t *neighbours_of(const Tangle *tangle, int node) {
    return tangle->neighbours + node * tangle->words;
}

static int line_node(const Tangle *tangle, int line, Colour colour) {
    return tangle->position->stones + COLOURS * line + (int)colour;
}

// --- Colouring stones

static void fix_stone(const Tangle *tangle, uint64_t *set, int stone, Colour colour, mpz_ptr ways) {
    Ratio black = tangle->black[stone];
    mpz_mul_si(ways, ways, colour == BLACK ? black.num : black.den - black.num);
    set_remove(set, stone);
    const uint64_t *through = neighbours_of(tangle, stone);
    for (int word = 0; word < tangle->words; word++) set[word] &= ~(through[word] & tangle->lines[!colour][word]);
}

// Drops the lines that cannot appear without this one. Gives the number of its open stones, and the last of them.
static int drop_longer_lines(Tangle *tangle, uint64_t *set, int line, Colour colour, int *last) {
    int words = tangle->words, open = 0;
    Set longer;
    for (int word = 0; word < words; word++) longer[word] = tangle->lines[colour][word];
    set_remove(longer, line);
    for (int at = 0; 64 * at < tangle->position->stones; at++)
        for (uint64_t bits = neighbours_of(tangle, line)[at] & set[at]; bits; bits &= bits - 1, open++) {
            *last = 64 * at + __builtin_ctzll(bits);
            for (int word = 0; word < words; word++) longer[word] &= neighbours_of(tangle, *last)[word];
        }
    for (int word = 0; word < words; word++) set[word] &= ~longer[word];
    tangle->work_left -= (open + 2) * words;
    return open;
}

// Also colours the stones that this forces. False if a barred line appears.
static bool colour_stone(Tangle *tangle, uint64_t *set, int stone, Colour colour, mpz_ptr ways) {
    fix_stone(tangle, set, stone, colour, ways);
    for (int word = 0; word < tangle->words; word++)
        for (uint64_t bits = neighbours_of(tangle, stone)[word]; bits &= set[word]; bits &= bits - 1) {
            int last = NO_NODE, open = drop_longer_lines(tangle, set, 64 * word + __builtin_ctzll(bits), colour, &last);
            if (open == 0 || (open == 1 && !colour_stone(tangle, set, last, !colour, ways))) return false;
        }
    return true;
}

// --- Counting

static bool is_spent(const Tangle *tangle) {
    return (double)memo_bytes(&tangle->parts) > tangle->most_bytes || tangle->work_left < 0;
}

// Spreads out from the node, one wave of neighbours at a time.
static inline __attribute__((always_inline)) int flood(const uint64_t *neighbours, int words, uint64_t *restrict set,
                                                       int node, uint64_t *restrict part) {
    Set wave, next;
    int size = 1;
    memcpy(part, set, words * sizeof *set);
    memcpy(next, neighbours + node * words, words * sizeof *set);
    set_remove(set, node);
    for (uint64_t any = 1; any;) {
        any = 0;
#pragma GCC unroll 4
        for (int word = 0; word < words; word++) {
            wave[word] = next[word] & set[word];
            set[word] ^= wave[word];
            any |= wave[word];
        }
#pragma GCC unroll 4
        for (int at = 0; at < words; at++)
            for (uint64_t bits = wave[at]; bits; bits &= bits - 1, size++) {
                const uint64_t *reached = neighbours + (64 * at + __builtin_ctzll(bits)) * words;
#pragma GCC unroll 4
                for (int word = 0; word < words; word++) next[word] |= reached[word];
            }
    }
    for (int word = 0; word < words; word++) part[word] ^= set[word];
    return size;
}

// Moves a node and all that is connected to it from the set to the part, and gives their number. Most of the time
// goes here, so the usual lengths of sets get code of their own.
static int take_part(const Tangle *tangle, uint64_t *set, int node, uint64_t *part) {
    switch (tangle->words) {
    case 2: return flood(tangle->neighbours, 2, set, node, part);
    case 3: return flood(tangle->neighbours, 3, set, node, part);
    case 4: return flood(tangle->neighbours, 4, set, node, part);
    default: return flood(tangle->neighbours, tangle->words, set, node, part);
    }
}

static void multiply_by_set(Tangle *tangle, uint64_t *set, mpz_ptr ways);

static mpz_srcptr count_part(Tangle *tangle, const uint64_t *part) {
    int stone = set_first(part, tangle->words);
    mpz_ptr sum = tangle->sums[stone], term = tangle->terms[stone];
    mpz_set_ui(sum, 0);
    for (Colour colour = BLACK; colour < COLOURS; colour++) {
        Set rest;
        memcpy(rest, part, tangle->words * sizeof *part);
        mpz_set_ui(term, 1);
        if (!colour_stone(tangle, rest, stone, colour, term)) continue;
        multiply_by_set(tangle, rest, term);
        mpz_add(sum, sum, term);
    }
    memo_add(&tangle->parts, part, sum);
    return sum;
}

// Uses up the set.
static void multiply_by_set(Tangle *tangle, uint64_t *set, mpz_ptr ways) {
    for (int node; mpz_sgn(ways) && !is_spent(tangle) && (node = set_first(set, tangle->words)) != NO_NODE;) {
        Set part;
        int size = take_part(tangle, set, node, part);
        if (size > 1) {
            mpz_t known;
            mpz_srcptr count = memo_find(&tangle->parts, part, known) ? known : count_part(tangle, part);
            tangle->work_left -= (double)(mpz_size(ways) * mpz_size(count));
            mpz_mul(ways, ways, count);
        } else {
            // A stone alone may have either colour, and a line with no stone left has appeared.
            mpz_mul_si(ways, ways, node < tangle->position->stones ? tangle->black[node].den : 0);
        }
        tangle->work_left -= size * tangle->words + (double)mpz_size(ways);
    }
}

bool tangle_count(Tangle *tangle, Question question, mpz_ptr ways) {
    const Position *position = tangle->position;
    Set set = {0};
    for (int stone = 0; stone < position->stones; stone++) set_add(set, stone);
    for (Colour colour = BLACK; colour < COLOURS; colour++)
        for (int line = 0; line < question.barred[colour]; line++) set_add(set, line_node(tangle, line, colour));

    mpz_set_ui(ways, 1);
    for (int nth = 0; question.black_line != NO_GIVEN_LINE && nth < position->board.line; nth++)
        fix_stone(tangle, set, tangle->node_of[position_line(position, question.black_line)[nth]], BLACK, ways);
    for (int stone = 0; stone < position->stones; stone++)
        if (tangle->black[stone].den == 1 && set_has(set, stone))
            fix_stone(tangle, set, stone, tangle->black[stone].num ? BLACK : WHITE, ways);
    multiply_by_set(tangle, set, ways);
    return !is_spent(tangle);
}

// --- The graph

static void link_line(Tangle *tangle, int line, Colour colour) {
    int node = line_node(tangle, line, colour);
    set_add(tangle->lines[colour], node);
    for (int nth = 0; nth < tangle->position->board.line; nth++) {
        int stone = tangle->node_of[position_line(tangle->position, line)[nth]];
        set_add(neighbours_of(tangle, node), stone);
        set_add(neighbours_of(tangle, stone), node);
    }
}

Tangle *tangle_new(const Position *position, int64_t states) {
    int nodes = position->stones + COLOURS * position->lines;
    Tangle *tangle = g_new0(Tangle, 1);
    tangle->position = position;
    tangle->words = (nodes + 63) / 64;
    tangle->neighbours = g_new0(uint64_t, (size_t)nodes * tangle->words);
    tangle->parts = memo_new(tangle->words);
    tangle->most_bytes = MIN((double)states * STATE_BYTES, MEMO_MAX_BYTES);
    tangle->work_left = (double)states * STATE_WORK;

    order_stones(position, tangle->node_of);
    for (int stone = 0; stone < position->stones; stone++) {
        tangle->black[tangle->node_of[stone]] = position->black[stone];
        mpz_inits(tangle->sums[stone], tangle->terms[stone], NULL);
    }
    for (int line = 0; line < position->lines; line++)
        for (Colour colour = BLACK; colour < COLOURS; colour++) link_line(tangle, line, colour);
    return tangle;
}

void tangle_free(Tangle *tangle) {
    for (int stone = 0; stone < tangle->position->stones; stone++)
        mpz_clears(tangle->sums[stone], tangle->terms[stone], NULL);
    memo_clear(&tangle->parts);
    g_free(tangle->neighbours);
    g_free(tangle);
}
