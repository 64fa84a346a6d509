// greedy. A place for a line is worth, to a colour, the product of its stones' chances of that colour, and GROWTH
// times more for each of them. A cell is worth the sum of the places through it.
#include "games/gomoku/quantum.h"

#include <math.h>

enum { THRESHOLD };
enum { GROWTH = 6 };

// It picks at random among the cells that come this close to the best, so that its games vary.
static const double CLOSE_ENOUGH = 0.05;

// A number for each colour.
typedef double Pair __attribute__((vector_size(COLOURS * sizeof(double))));

typedef struct {
    Pair factor; // on the worth of every place through the cell
    Pair worth;  // NaN once it is taken, so that it fails every comparison
} Cell;

static const Board *empty_board(const Seat *seat) { return &((const Quantum *)seat->plan->config)->empty; }

static void greedy_start(Seat *seat) {
    const Board *board = empty_board(seat);
    Cell *cells = seat->memory = table_memory(seat->table, board->size * board->size * sizeof *cells);
    for (int cell = 0; cell < board->size * board->size; cell++) {
        int places = 0;
#pragma GCC unroll 4
        for (int direction = 0; direction < DIRECTIONS; direction++) places += board->places[cell][direction].count;
        cells[cell] = (Cell){{1, 1}, {places, places}};
    }
}

static void scale_place(Cell *first, int step, int length, Pair factor) {
    Pair gain = factor - 1;
    for (int nth = 0; nth < length; nth++) gain *= first[nth * step].factor;
    for (int nth = 0; nth < length; nth++) first[nth * step].worth += gain;
}

static void greedy_see(Seat *seat, const Event *event) {
    if (event->kind != EVENT_PLACE) return;
    const PlaceEvent *placed = (const PlaceEvent *)event;
    const Board *board = empty_board(seat);
    Cell *cells = seat->memory;
    int cell = board_cell(board, placed->x, placed->y);
    Pair factor = {GROWTH * placed->chance, GROWTH * (1 - placed->chance)};
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        Places places = board->places[cell][direction];
        for (int nth = 0; nth < places.count; nth++)
            scale_place(&cells[places.first + nth * places.step], places.step, board->line, factor);
    }
    cells[cell] = (Cell){factor, {NAN, NAN}};
}

static double score_of(const Cell *cell, Pair weights) {
    Pair parts = cell->worth * weights;
    return parts[BLACK] + parts[WHITE];
}

static int greedy_choose(Seat *seat, const View *base) {
    const QuantumView *view = (const QuantumView *)base;
    if (base->ask == ASK_OBSERVE) return view->win >= ratio_real(seat->options[THRESHOLD].number);

    // A stone blocks only as far as it is likelier to be its player's colour than the other.
    Colour mine = colour_of(seat->number);
    double builds = mine == BLACK ? view->stone : 1 - view->stone, blocks = 2 * builds - 1;
    Pair weights = mine == BLACK ? (Pair){builds, blocks} : (Pair){blocks, builds};

    // Few rows hold a good cell, so only those are read twice.
    const Cell *cells = seat->memory;
    int size = view->board->size, choices[MAX_CELLS], count = 0;
    double best_in_row[MAX_SIZE], best = -G_MAXDOUBLE;
    for (int y = 0; y < size; y++) {
        double most = -G_MAXDOUBLE;
        for (int cell = y * size; cell < (y + 1) * size; cell++) most = MAX(score_of(&cells[cell], weights), most);
        best_in_row[y] = most;
        best = MAX(most, best);
    }
    double enough = best - CLOSE_ENOUGH * ABS(best);
    for (int y = 0; y < size; y++)
        for (int cell = y * size; best_in_row[y] >= enough && cell < (y + 1) * size; cell++) {
            choices[count] = cell;
            count += score_of(&cells[cell], weights) >= enough;
        }
    return choices[seat_below(seat, count)];
}

const Bot quantum_gomoku_greedy = {
    .name = "greedy",
    .help = "Builds its likeliest lines and blocks the other's, without looking ahead.",
    .options =
        (const Param[]){{"threshold", "It observes once its chance of winning reaches this", "0.5", PARAM_CHANCE}, {0}},
    .start = greedy_start,
    .see = greedy_see,
    .choose = greedy_choose,
    .shares_memory = true, // its option plays no part in what it remembers
};
