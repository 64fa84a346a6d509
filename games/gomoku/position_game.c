// Parameters and metrics of a position, and the checks across them.
#include "games/gomoku/position.h"

enum { MOVES = BOARD_PARAMS, UPTO };
enum { MOVE_X, MOVE_Y, MOVE_CHANCE };

static const Param move_parts[] = {
    [MOVE_X] = {"x", .kind = PARAM_COUNT, .min = 0, .max = MAX_SIZE - 1},
    [MOVE_Y] = {"y", .kind = PARAM_COUNT, .min = 0, .max = MAX_SIZE - 1},
    [MOVE_CHANCE] = {"chance", .kind = PARAM_CHANCE},
    {0},
};

static const Param params[] = {
    [SIZE] = SIZE_PARAM,
    [LINE] = LINE_PARAM,
    [MOVES] = {"moves", "The stones: each one's cell, counted from 0, and its chance of being black",
               "[[6, 4, 0.3], [7, 4, 0.1], [6, 5, 0.9], [7, 5, 0.1], [5, 6, 0.9], [6, 6, 0.7], [6, 7, 0.7], "
               "[6, 8, 0.3], [7, 6, 0.9], [8, 6, 0.1], [9, 7, 0.7], [5, 3, 0.3], [4, 2, 0.9], [7, 3, 0.1], "
               "[7, 2, 0.7], [5, 4, 0.3], [4, 6, 0.9], [3, 6, 0.1], [6, 3, 0.7], [2, 6, 0.3], [4, 3, 0.9], "
               "[4, 4, 0.1], [8, 7, 0.7], [3, 4, 0.3], [3, 2, 0.9]]",
               PARAM_RECORD, ARITY_LIST, .parts = move_parts, .entry = "move"},
    [UPTO] = {"upto", "Use only this many of the moves", "all", PARAM_COUNT, .min = 0, .max = MAX_CELLS,
              .words = (const char *const[]){"all", NULL}},
    {0},
};

static const Metric metrics[] = {
    [BLACK_ONLY] = {"black_only", "Chance that black has a line and white has none", METRIC_CHANCE},
    [WHITE_ONLY] = {"white_only", "Chance that white has a line and black has none", METRIC_CHANCE},
    [BOTH] = {"both", "Chance that both colours have a line", METRIC_CHANCE},
    [NEITHER] = {"neither", "Chance that there is no line", METRIC_CHANCE},
    [BLACK_FIRST] = {"black_first", "Chance that the least (x, y) cell in any line is black", METRIC_CHANCE},
    [WHITE_FIRST] = {"white_first", "Chance that the least (x, y) cell in any line is white", METRIC_CHANCE},
    {0},
};

static const Kernel kernel = {KERNEL_VARIANTS(gomoku_position_kernel), SAMPLER_BITS};

static Stone stone_of(const Value *move) {
    return (Stone){value_int(&move->items[MOVE_X]), value_int(&move->items[MOVE_Y]), move->items[MOVE_CHANCE].number};
}

// Moves past `upto` are checked too, so that a sweep over it is refused as a whole or not at all.
static bool check_moves(Plan *plan, const Value *moves, int size) {
    int16_t taken_by[MAX_SIZE][MAX_SIZE] = {0};
    for (int move = 0; move < moves->count; move++) {
        Stone stone = stone_of(&moves->items[move]);
        if (stone.x >= size || stone.y >= size)
            return plan_refuse(plan, MOVES, move,
                               "move %d is off the board at (%d, %d); with size %d, x and y run from 0 to %d", move + 1,
                               stone.x, stone.y, size, size - 1);
        if (taken_by[stone.x][stone.y])
            return plan_refuse(plan, MOVES, move, "move %d is on (%d, %d), which is occupied by move %d", move + 1,
                               stone.x, stone.y, taken_by[stone.x][stone.y]);
        taken_by[stone.x][stone.y] = (int16_t)(move + 1);
    }
    return true;
}

// Lists the stones of a place by their index. False if it has an empty cell.
static bool is_filled(const Board *board, int first, int step, int *stones) {
    for (int nth = 0; nth < board->line; nth++)
        if ((stones[nth] = board->move_at[first + nth * step] - 1) < 0) return false;
    return true;
}

static void find_lines(Plan *plan, Position *position) {
    const Board *board = &position->board;
    // A line of one stone is the same in every direction.
    int directions = board->line == 1 ? 1 : DIRECTIONS;
    position->members = plan_memory(plan, (directions * board->count + 1) * board->line * sizeof *position->members);
    for (int x = 0; x < board->size; x++)
        for (int y = 0; y < board->size; y++)
            for (int direction = 0; direction < directions; direction++) {
                int cell = board_cell(board, x, y);
                Places places = board->places[cell][direction];
                position->lines += places.ends_ahead && is_filled(board, cell, places.step,
                                                                  position->members + position->lines * board->line);
            }
}

static void keep_stones_in_lines(Plan *plan, Position *position) {
    const Board *board = &position->board;
    position->black = plan_memory(plan, board->count * sizeof *position->black);
    int kept_as[MAX_CELLS] = {0}; // from 1
    for (int at = 0; at < position->lines * board->line; at++) {
        int stone = position->members[at];
        if (!kept_as[stone]) {
            position->black[position->stones++] = board->stones[stone].black;
            kept_as[stone] = position->stones;
        }
        position->members[at] = kept_as[stone] - 1;
    }
}

static void make_samplers(Plan *plan, Position *position) {
    position->samplers = plan_memory(plan, position->stones * sizeof *position->samplers);
    for (int stone = 0; stone < position->stones; stone++) {
        Ratio chance = position->black[stone];
        int alike = 0;
        while (position->black[alike].num != chance.num || position->black[alike].den != chance.den) alike++;
        position->samplers[stone] = alike < stone ? position->samplers[alike] : bit_sampler_for(plan, chance);
    }
}

static bool prepare(Plan *plan) {
    const Value *moves = &plan->params[MOVES], *upto = &plan->params[UPTO];
    Position *position = plan_memory(plan, sizeof *position);
    Board *board = &position->board;
    if (!board_read(plan, board) || !check_moves(plan, moves, board->size)) return false;
    int count = upto->word == NO_WORD ? value_int(upto) : moves->count;
    if (count > moves->count)
        return plan_refuse(plan, UPTO, WHOLE_VALUE, "upto is %d, but `moves` has only %d", count, moves->count);
    plan->config = position;
    if (plan->checking) return true;

    board->stones = plan_memory(plan, (count + 1) * sizeof *board->stones);
    board->move_at = plan_memory(plan, board->size * board->size * sizeof *board->move_at);
    for (int move = 0; move < count; move++) board_place(board, stone_of(&moves->items[move]));
    find_lines(plan, position);
    keep_stones_in_lines(plan, position);
    make_samplers(plan, position);
    plan->kernel = &kernel;
    return true;
}

const Game gomoku_position_game = {
    .name = "gomoku_position",
    .help = "Observe a board of stones that are black only by chance: who has five in a row?",
    .revision = 1,
    .params = params,
    .metrics = metrics,
    .prepare = prepare,
    .play = gomoku_position_play,
    .solve = gomoku_position_solve,
    .small_points =
        (const char *const[]){
            "{upto: 0}",
            "{upto: 12}",
            "{upto: 11, line: 2}",
            "{upto: 12, line: 3}",
            "{upto: 3, line: 1}",
            ("{size: 3, line: 3, moves: [[0, 0, 1/3], [1, 0, 1], [2, 0, 0.5], [0, 1, 2/7], [1, 1, 0.6], [2, 1, 0], "
             "[0, 2, 0.9], [1, 2, 1/16], [2, 2, 0.45]]}"),
            NULL,
        },
    .edge_points =
        (const char *const[]){
            "{line: 4}",
            "{line: 6, size: 10}",
            "{size: 1, line: 1, moves: [[0, 0, 0.002]]}",
            "{size: 25, line: 2, moves: [[24, 24, 1], [23, 23, 0.998], [0, 24, 0], [1, 23, 1e-18], [24, 0, 0.5]]}",
            NULL,
        },
};
