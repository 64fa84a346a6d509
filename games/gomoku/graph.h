// A position as a graph, and sets of its nodes. The stones come first, in the order of their ranks. From the next whole
// word on, each line has two nodes: one if it were black, and one if it were white.
#pragma once

#include "games/gomoku/position.h"

enum { MAX_WORDS = (MAX_CELLS + 63) / 64 + (COLOURS * MAX_LINES + 63) / 64, NO_NODE = -1 };

typedef uint64_t Set[MAX_WORDS];

typedef struct {
    int stone_words, words; // in a set
    uint64_t *neighbours;   // a set for each node
} Graph;

// Runs the next statement for each `node` of a word.
#define EACH_NODE(word, bits)                                                                                          \
    for (uint64_t rest = (bits), node; rest && (node = 64 * (word) + __builtin_ctzll(rest), true); rest &= rest - 1)

#define BLACK_LINES UINT64_C(0x5555555555555555)

static inline int line_node(Graph graph, int line, Colour colour) {
    return 64 * graph.stone_words + COLOURS * line + (int)colour;
}

static inline uint64_t *neighbours_of(Graph graph, uint64_t node) { return graph.neighbours + node * graph.words; }

static inline bool set_has(const uint64_t *set, int node) { return set[node >> 6] >> (node & 63) & 1; }
static inline void set_add(uint64_t *set, int node) { set[node >> 6] |= UINT64_C(1) << (node & 63); }
static inline void set_remove(uint64_t *set, int node) { set[node >> 6] &= ~(UINT64_C(1) << (node & 63)); }

static inline int first_stone(Graph graph, const uint64_t *set) {
    for (int word = 0; word < graph.stone_words; word++)
        if (set[word]) return 64 * word + __builtin_ctzll(set[word]);
    return NO_NODE;
}

static inline int first_common_line(Graph graph, const uint64_t *set, const uint64_t *other) {
    for (int word = graph.stone_words; word < graph.words; word++) {
        if (set[word] & other[word]) return 64 * word + __builtin_ctzll(set[word] & other[word]);
    }
    return NO_NODE;
}

// The first of the stones that lie in the most lines, whatever their colour.
static inline int busiest_stone(Graph graph, const uint64_t *set) {
    uint64_t best = 0;
    for (int at = 0; at < graph.stone_words; at++) {
        EACH_NODE(at, set[at]) {
            uint64_t bytes = 0;
            for (int word = graph.stone_words; word < graph.words; word++) {
                uint64_t lines = (set[word] | set[word] >> 1) & BLACK_LINES & neighbours_of(graph, node)[word];
                uint64_t nibbles = (lines + (lines >> 2)) & 0x3333333333333333;
                bytes += (nibbles + (nibbles >> 4)) & 0x0f0f0f0f0f0f0f0f;
            }
            best = MAX(best, (bytes * 0x0101010101010101 >> 56 << 16) + UINT16_MAX - node);
        }
    }
    return UINT16_MAX - (uint16_t)best;
}

// Takes the reached nodes of one word out of the set, and marks their neighbours, which lie in the words from `first`
// up to `end`. Gives their number.
static inline int spread(Graph graph, uint64_t *restrict set, uint64_t *restrict reached, int at, int first, int end) {
    int count = 0;
    uint64_t wave = reached[at] & set[at];
    set[at] ^= wave;
    EACH_NODE(at, wave) {
        for (int word = first; word < end; word++) reached[word] |= neighbours_of(graph, node)[word];
        count++;
    }
    return count;
}

// Moves a line and all that is connected to it from the set to the part, and gives their number.
static inline int take_part(Graph graph, uint64_t *restrict set, int line, uint64_t *restrict part) {
    Set reached;
    memcpy(part, set, graph.words * sizeof *set);
    memcpy(reached, neighbours_of(graph, line), graph.words * sizeof *set);
    int count = 0, split = graph.stone_words;
    for (;;) {
        int before = count;
        for (int word = 0; word < split; word++) count += spread(graph, set, reached, word, split, graph.words);
        if (count == before) break;
        for (int word = split; word < graph.words; word++) count += spread(graph, set, reached, word, 0, split);
    }
    for (int word = 0; word < graph.words; word++) part[word] ^= set[word];
    return count;
}

static inline uint64_t swap_colours(uint64_t lines) { return (lines & BLACK_LINES) << 1 | (lines >> 1 & BLACK_LINES); }

// Of a set and its negative, which has the colours swapped, always leaves the same one. True if that is the negative.
static inline bool make_canonical(Graph graph, uint64_t *set) {
    int first = graph.stone_words;
    while (first < graph.words - 1 && swap_colours(set[first]) == set[first]) first++;
    bool swaps = swap_colours(set[first]) < set[first];
    for (int word = graph.stone_words; word < graph.words; word++)
        set[word] = swaps ? swap_colours(set[word]) : set[word];
    return swaps;
}
