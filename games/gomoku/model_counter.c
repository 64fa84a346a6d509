// Weighted model counting: adds up the weights of the stones' colourings in which no barred line appears. A stone that
// is black with the chance 3/10 weighs 3 if black and 7 if white, so all counts are whole numbers.
//
// What is left of a question is a set of the nodes of graph.h: the stones that have no colour yet, and the barred lines
// that can still appear. Every coloured stone of such a line has the line's colour, so the set alone decides the count.
//
// To count a set, colour one stone each way and add the two counts. Colouring a stone drops the other colour's lines
// through it, and a line with one open stone left forces that stone (unit propagation). The rest falls into parts that
// share no stone (connected components), whose counts multiply. Each part's count is kept in the memo, so it is worked
// out once. A part's negative, with the colours swapped, falls apart in the same way, so the two are counted together.
#include "games/gomoku/model_counter.h"

#include "games/gomoku/graph.h"
#include "games/gomoku/memo.h"
#include "games/gomoku/order.h"
#include "games/gomoku/product.h"

// What one state of the budget pays for: bytes of memory, and words of sets or numbers handled.
enum { STATE_BYTES = 96, STATE_WORK = 400 };

// Counts come in pairs: of a set, and of its negative.
enum { SIDES = MEMO_NUMBERS };

struct ModelCounter {
    const Position *position;
    const Answers *answers;
    Graph graph;
    int node_of[MAX_CELLS];
    uint64_t ways[MAX_CELLS][COLOURS]; // by node: a stone's chances, over their denominator

    bool busiest_first; // or else stones are coloured by rank
    bool has_chosen;    // between those two

    Memo parts;
    mpz_t sums[MAX_CELLS][SIDES], terms[MAX_CELLS][SIDES]; // by the stone being coloured
    double most_bytes;
    int64_t work, most_work, pause_at;
};

// --- Colouring stones

typedef struct {
    Product ways[SIDES]; // of the stones that are no longer in the set
    Set set;
    Set changed; // lines that have lost a stone, and are yet to be looked at
} Branch;

static inline void colour_stone(const ModelCounter *counter, Branch *branch, int stone, Colour colour) {
    Graph graph = counter->graph;
    for (int side = 0; side < SIDES; side++)
        product_times_small(&branch->ways[side], counter->ways[stone][colour ^ side]);
    set_remove(branch->set, stone);
    for (int word = graph.stone_words; word < graph.words; word++) {
        branch->set[word] &= ~(neighbours_of(graph, stone)[word] & BLACK_LINES << !colour);
        branch->changed[word] |= neighbours_of(graph, stone)[word];
    }
}

// Drops the lines that cannot appear without this one. Gives the number of its open stones, and the last of them.
static inline int drop_longer_lines(Graph graph, uint64_t *set, int line, int *last) {
    int open = 0;
    Set longer;
    for (int word = graph.stone_words; word < graph.words; word++) longer[word] = BLACK_LINES << line % COLOURS;
    for (int at = 0; at < graph.stone_words; at++) {
        EACH_NODE(at, neighbours_of(graph, line)[at] & set[at]) {
            for (int word = graph.stone_words; word < graph.words; word++)
                longer[word] &= neighbours_of(graph, node)[word];
            *last = (int)node;
            open++;
        }
    }
    for (int word = graph.stone_words; word < graph.words; word++) set[word] &= ~longer[word];
    set_add(set, line);
    return open;
}

// Colours the stones that are forced. False if a line appears.
static inline bool follow_changes(ModelCounter *counter, Branch *branch) {
    Graph graph = counter->graph;
    for (int line; (line = first_common_line(graph, branch->set, branch->changed)) != NO_NODE;) {
        set_remove(branch->changed, line);
        int last = NO_NODE, open = drop_longer_lines(graph, branch->set, line, &last);
        counter->work += (open + 2) * graph.words;
        if (open == 0) return false;
        if (open == 1) colour_stone(counter, branch, last, line % COLOURS == BLACK ? WHITE : BLACK);
    }
    return true;
}

// --- Counting

static bool must_stop(const ModelCounter *counter) {
    return counter->work > counter->most_work || (double)memo_bytes(&counter->parts) > counter->most_bytes ||
           !answers_going(counter->answers);
}

static bool count_part(ModelCounter *counter, const uint64_t *part, mpz_t *counts);

// Adds the branch's count to the sums. False if the work was cut short.
static bool count_branch(ModelCounter *counter, Branch *branch, mpz_t *sums) {
    Graph graph = counter->graph;
    if (!follow_changes(counter, branch)) return true;
    for (int line; (line = first_common_line(graph, branch->set, branch->set)) != NO_NODE;) {
        Set part;
        counter->work += take_part(graph, branch->set, line, part) * graph.words;
        bool swapped = make_canonical(graph, part);
        mpz_t counts[SIDES];
        if (!memo_find(&counter->parts, part, counts) && !count_part(counter, part, counts)) return false;
        for (int side = 0; side < SIDES; side++) product_times(&branch->ways[side ^ swapped], counts[side]);
        counter->work += (int64_t)(mpz_size(branch->ways->large) * mpz_size(*counts));
    }
    // A stone in no line may have either colour.
    for (int at = 0; at < graph.stone_words; at++) {
        EACH_NODE(at, branch->set[at]) {
            for (int side = 0; side < SIDES; side++)
                product_times_small(&branch->ways[side], counter->ways[node][BLACK] + counter->ways[node][WHITE]);
        }
    }
    for (int side = 0; side < SIDES; side++) product_add_to(&branch->ways[side], sums[side]);
    return true;
}

// The counts are as memo_find gives them.
static bool count_part(ModelCounter *counter, const uint64_t *part, mpz_t *counts) {
    if (must_stop(counter) || counter->work > counter->pause_at) return false;
    Graph graph = counter->graph;
    int stone = counter->busiest_first ? busiest_stone(graph, part) : first_stone(graph, part);
    mpz_t *sums = counter->sums[stone];
    for (int side = 0; side < SIDES; side++) mpz_set_ui(sums[side], 0);
    for (Colour colour = BLACK; colour < COLOURS; colour++) {
        Branch branch;
        for (int side = 0; side < SIDES; side++) branch.ways[side] = product_in(counter->terms[stone][side]);
        for (int word = 0; word < graph.words; word++) {
            branch.set[word] = part[word];
            branch.changed[word] = 0;
        }
        colour_stone(counter, &branch, stone, colour);
        if (!count_branch(counter, &branch, sums)) return false;
    }
    memo_add(&counter->parts, part, sums, counts);
    return true;
}

static bool count_question(ModelCounter *counter, Question question, mpz_ptr ways) {
    const Position *position = counter->position;
    Graph graph = counter->graph;
    mpz_t sums[SIDES], terms[SIDES];
    mpz_inits(sums[0], sums[1], terms[0], terms[1], NULL);
    Branch root = {{product_in(terms[0]), product_in(terms[1])}};
    for (int stone = 0; stone < position->stones; stone++) set_add(root.set, stone);
    for (Colour colour = BLACK; colour < COLOURS; colour++)
        for (int line = 0; line < question.barred[colour]; line++) set_add(root.set, line_node(graph, line, colour));
    memcpy(root.changed, root.set, sizeof root.set);

    for (int nth = 0; question.given_line != NO_GIVEN_LINE && nth < position->board.line; nth++)
        colour_stone(counter, &root, counter->node_of[position_line(position, question.given_line)[nth]],
                     question.given_colour);
    bool possible = root.ways->small != 0;
    for (int stone = 0; stone < position->stones; stone++)
        for (Colour colour = BLACK; colour < COLOURS; colour++)
            if (!counter->ways[stone][!colour] && set_has(root.set, stone)) colour_stone(counter, &root, stone, colour);
    bool finished = !possible || count_branch(counter, &root, sums);
    mpz_swap(ways, sums[0]);
    mpz_clears(sums[0], sums[1], terms[0], terms[1], NULL);
    return finished;
}

// Ranks suit stones that are strung out, and the busiest first suits a cluster; the wrong one can cost ten times as
// much. So the two take turns at the first question, which loses little since its parts are kept, and the one to finish
// it gets the rest.
bool model_counter_count(ModelCounter *counter, Question question, mpz_ptr ways) {
    enum { TURN = 1000000 };
    for (;; counter->busiest_first = !counter->busiest_first) {
        counter->pause_at = counter->has_chosen ? INT64_MAX : counter->work + TURN + counter->work / 8;
        if (count_question(counter, question, ways)) break;
        if (must_stop(counter)) return false;
    }
    counter->has_chosen = true;
    return true;
}

// --- The graph

static void link_line(ModelCounter *counter, int line, Colour colour) {
    int node = line_node(counter->graph, line, colour);
    for (int nth = 0; nth < counter->position->board.line; nth++) {
        int stone = counter->node_of[position_line(counter->position, line)[nth]];
        set_add(neighbours_of(counter->graph, node), stone);
        set_add(neighbours_of(counter->graph, stone), node);
    }
}

ModelCounter *model_counter_new(const Position *position, int64_t states, const Answers *answers) {
    int stone_words = (position->stones + 63) / 64;
    int words = stone_words + (COLOURS * position->lines + 63) / 64;
    ModelCounter *counter = g_new0(ModelCounter, 1);
    counter->position = position;
    counter->answers = answers;
    counter->graph = (Graph){stone_words, words, g_new0(uint64_t, 64 * words * words)};
    counter->parts = memo_new(words);
    counter->most_bytes = MIN((double)states * STATE_BYTES, MEMO_MAX_BYTES);
    counter->most_work = MIN(states, INT64_MAX / 2 / STATE_WORK) * STATE_WORK;

    order_stones(position, counter->node_of);
    for (int stone = 0; stone < position->stones; stone++) {
        uint64_t *ways = counter->ways[counter->node_of[stone]];
        ways[BLACK] = position->black[stone].num;
        ways[WHITE] = position->black[stone].den - position->black[stone].num;
        for (int side = 0; side < SIDES; side++)
            mpz_inits(counter->sums[stone][side], counter->terms[stone][side], NULL);
    }
    for (int line = 0; line < position->lines; line++)
        for (Colour colour = BLACK; colour < COLOURS; colour++) link_line(counter, line, colour);
    return counter;
}

void model_counter_free(ModelCounter *counter) {
    for (int stone = 0; stone < counter->position->stones; stone++)
        for (int side = 0; side < SIDES; side++)
            mpz_clears(counter->sums[stone][side], counter->terms[stone][side], NULL);
    memo_clear(&counter->parts);
    g_free(counter->graph.neighbours);
    g_free(counter);
}
