// greedy. A place for a line is worth, to a colour, the product of its stones' chances of that colour, and GROWTH
// times more for each of them. A cell is worth the sum of the places through it.
#include "games/gomoku/quantum.h"

enum { THRESHOLD };
enum { GROWTH = 6 };

// It picks at random among the cells that come this close to the best, so that its games vary.
static const double CLOSE_ENOUGH = 0.05;

typedef struct {
    double factor[COLOURS]; // on the worth of every place through the cell
    double worth[COLOURS];
} Cell;

static void greedy_start(Seat *seat) {
    const Board *board = &((const Quantum *)seat->plan->config)->empty;
    Cell *cell = seat->memory = table_memory(seat->table, board->size * board->size * sizeof *cell);
    for (int y = 0; y < board->size; y++)
        for (int x = 0; x < board->size; x++, cell++) {
            int places = 0;
#pragma GCC unroll 4
            for (int direction = 0; direction < DIRECTIONS; direction++)
                places += board_places(board, x, y, direction).count;
            *cell = (Cell){{1, 1}, {places, places}};
        }
}

static void scale_place(Cell *first, int step, int length, const double *factor) {
    double gain[COLOURS] = {factor[BLACK] - 1, factor[WHITE] - 1};
    for (int nth = 0; nth < length; nth++)
        for (Colour colour = BLACK; colour < COLOURS; colour++) gain[colour] *= first[nth * step].factor[colour];
    for (int nth = 0; nth < length; nth++)
        for (Colour colour = BLACK; colour < COLOURS; colour++) first[nth * step].worth[colour] += gain[colour];
}

static void greedy_see(Seat *seat, const Event *event) {
    if (event->kind != EVENT_PLACE) return;
    const PlaceEvent *placed = (const PlaceEvent *)event;
    const Board *board = &((const Quantum *)seat->plan->config)->empty;
    Cell *cells = seat->memory;
    double factor[COLOURS] = {GROWTH * placed->chance, GROWTH * (1 - placed->chance)};
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        Places places = board_places(board, placed->x, placed->y, direction);
        for (int nth = 0; nth < places.count; nth++)
            scale_place(&cells[places.first + nth * places.step], places.step, board->line, factor);
    }
    memcpy(cells[placed->y * board->size + placed->x].factor, factor, sizeof factor);
}

static int greedy_choose(Seat *seat, const View *base) {
    const QuantumView *view = (const QuantumView *)base;
    if (base->ask == ASK_OBSERVE) return view->win >= ratio_real(seat->options[THRESHOLD].number);

    // A stone blocks only as far as it is likelier to be its player's colour than the other.
    Colour mine = colour_of(seat->number);
    double builds = mine == BLACK ? view->stone : 1 - view->stone, blocks = 2 * builds - 1;
    const Cell *cells = seat->memory;
    double scores[MAX_CELLS], best = -G_MAXDOUBLE, enough = best;
    int choices[MAX_CELLS], count = 0, kept = 0;
    for (int cell = 0, end = view->board->size * view->board->size; cell < end; cell++) {
        double score = builds * cells[cell].worth[mine] + blocks * cells[cell].worth[!mine];
        if (score < enough || view->board->move_at[cell]) continue;
        best = MAX(best, score);
        enough = best - CLOSE_ENOUGH * ABS(best);
        scores[count] = score;
        choices[count++] = cell;
    }
    for (int at = 0; at < count; at++)
        if (scores[at] >= enough) choices[kept++] = choices[at];
    return choices[seat_below(seat, kept)];
}

const Bot quantum_gomoku_greedy = {
    .name = "greedy",
    .help = "Builds its likeliest lines and blocks the other's, without looking ahead.",
    .options =
        (const Param[]){{"threshold", "It observes once its chance of winning reaches this", "0.5", PARAM_CHANCE}, {0}},
    .start = greedy_start,
    .see = greedy_see,
    .choose = greedy_choose,
};
