// Remembers numbers that were worked out from some cells of a start, for all the starts that agree on those cells.
#pragma once

#include "games/core/interner.h"
#include "runner/solve/model/sharer.h"

typedef struct CellMemo CellMemo;

// The sets of cells that the answers to one question have rested on, by their numbers. It starts as all zeros.
enum { MOST_MASKS = 4 };
typedef struct {
    uint16_t numbers[MOST_MASKS];
} Masks;

CellMemo *cell_memo_new(int width);
void cell_memo_free(CellMemo *memo);
size_t cell_memo_memory(const CellMemo *memo); // roughly, in bytes

// The cells must stay as they are until the next call.
void cell_memo_turn_to(CellMemo *memo, const CellValue *cells);

// The answer for the start at hand, or NO_ANSWER_YET. Adds the cells that it rests on to `read`. A question is any
// number but the largest.
enum { NO_ANSWER_YET = -1 };
int cell_memo_find(CellMemo *memo, uint32_t question, const Masks *masks, uint64_t *read);

// Takes the place of any answer that the start has.
void cell_memo_keep(CellMemo *memo, uint32_t question, Masks *masks, uint64_t read, int answer);
