// The reverse of a minimum-fill elimination. Stones that share a line are linked. The stone to go next is the one
// whose neighbours lack the fewest links among themselves, and they get those links when it goes.
#include "games/gomoku/order.h"

enum { WORDS = (MAX_CELLS + 63) / 64, GONE = INT_MAX };

typedef struct {
    uint64_t links[WORDS]; // itself included
    int cost;
    bool stale;
} Vertex;

static bool is_linked(const Vertex *vertex, int other) { return vertex->links[other / 64] >> other % 64 & 1; }

// The missing links, and among equals the number of neighbours.
static int cost_of(const Vertex *vertices, int count, const Vertex *vertex) {
    int cost = 0;
    for (int other = 0; other < count; other++) {
        if (!is_linked(vertex, other)) continue;
        cost++;
        for (int word = 0; 64 * word < count; word++) {
            uint64_t missing = vertex->links[word] & ~vertices[other].links[word];
            if (missing) cost += MAX_CELLS * __builtin_popcountll(missing);
        }
    }
    return cost;
}

static void eliminate(Vertex *vertices, int count, int gone) {
    vertices[gone].cost = GONE;
    for (Vertex *vertex = vertices; vertex < vertices + count; vertex++) {
        if (vertex->cost == GONE) continue;
        bool linked = is_linked(vertex, gone);
        for (int word = 0; word < WORDS; word++) {
            vertex->stale |= (vertex->links[word] & vertices[gone].links[word]) != 0;
            if (linked) vertex->links[word] |= vertices[gone].links[word];
        }
        vertex->links[gone / 64] &= ~(UINT64_C(1) << gone % 64);
    }
}

void order_stones(const Position *position, int *rank_of) {
    int count = position->stones, length = position->board.line;
    g_autofree Vertex *vertices = g_new0(Vertex, count + 1);
    for (int line = 0; line < position->lines; line++)
        for (int pair = 0; pair < length * length; pair++) {
            int one = position_line(position, line)[pair / length],
                other = position_line(position, line)[pair % length];
            // A stone whose colour is certain ties nothing together.
            if (position->black[one].den == 1 || position->black[other].den == 1) continue;
            vertices[one].links[other / 64] |= UINT64_C(1) << other % 64;
            vertices[one].stale = true;
        }
    for (int rank = count - 1; rank >= 0; rank--) {
        int next = 0;
        for (int stone = 0; stone < count; stone++) {
            Vertex *vertex = &vertices[stone];
            if (vertex->stale) vertex->cost = cost_of(vertices, count, vertex);
            vertex->stale = false;
            if (vertex->cost < vertices[next].cost) next = stone;
        }
        rank_of[next] = rank;
        eliminate(vertices, count, next);
    }
}
