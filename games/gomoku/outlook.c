#include "games/gomoku/outlook.h"

#include "games/core/stream.h"

const Samples *outlook_samples(Plan *plan, const Value *chances, int moves) {
    Samples *samples = plan_memory(plan, moves * sizeof *samples);
    Stream stream = stream_open(0, 0, STREAM_KERNEL);
    for (int move = 0; move < moves; move++) {
        Ratio black = value_at(chances, move)->number;
        for (int sample = 0; sample < SAMPLES; sample++)
            samples[move].bits[sample / 64] |=
                (uint64_t)(stream_below(&stream, (uint64_t)black.den) < (uint64_t)black.num) << sample % 64;
    }
    return samples;
}

// It goes a few vectors at a time, so that they stay in registers.
static void add_line(Outlook *outlook, const int *stones, int length, const Samples *samples) {
    enum { FEW = 4 };
    for (int first = 0; first < SAMPLE_WORDS / 2; first += FEW) {
        TwoWords none = {0}, all[FEW] = {~none, ~none, ~none, ~none}, any[FEW] = {none, none, none, none};
        for (int nth = 0; nth < length; nth++) {
#pragma GCC unroll 4
            for (int at = 0; at < FEW; at++) {
                all[at] &= samples[stones[nth]].vectors[first + at];
                any[at] |= samples[stones[nth]].vectors[first + at];
            }
        }
#pragma GCC unroll 4
        for (int at = 0; at < FEW; at++) {
            outlook->with_line[BLACK].vectors[first + at] |= all[at];
            outlook->with_line[WHITE].vectors[first + at] |= ~any[at];
        }
    }
}

static double share_of(const Samples *samples) { return (double)mpn_popcount(samples->bits, SAMPLE_WORDS) / SAMPLES; }

void outlook_update(Outlook *outlook, const Board *board, const Samples *samples) {
    const Stone *stone = &board->stones[board->count - 1];
    const Places *through = board->places[board_cell(board, stone->x, stone->y)];
    bool changed = false;
    for (const Places *places = through; places < through + DIRECTIONS; places++) {
        int stones[MAX_SIZE], run = 0; // along all the places; and how many since an empty cell
        for (int nth = 0; places->count && nth < places->count + board->line - 1; nth++) {
            int move = board->move_at[places->first + nth * places->step];
            stones[nth] = move - 1;
            run = move ? run + 1 : 0;
            if (run < board->line) continue;
            add_line(outlook, stones + nth + 1 - board->line, board->line, samples);
            changed = true;
        }
    }
    if (!changed) return;
    const Samples *black = &outlook->with_line[BLACK], *white = &outlook->with_line[WHITE];
    outlook->line[BLACK] = share_of(black);
    outlook->line[WHITE] = share_of(white);
    double just_one = (double)mpn_hamdist(black->bits, white->bits, SAMPLE_WORDS) / SAMPLES;
    outlook->both = (outlook->line[BLACK] + outlook->line[WHITE] - just_one) / 2;
}
