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

static void add_line(Outlook *outlook, const int *stones, int length, const Samples *samples) {
    Samples all = samples[stones[0]], any = all;
    for (int nth = 1; nth < length; nth++)
        for (int word = 0; word < SAMPLES / 64; word++) {
            all.bits[word] &= samples[stones[nth]].bits[word];
            any.bits[word] |= samples[stones[nth]].bits[word];
        }
    for (int word = 0; word < SAMPLES / 64; word++) {
        outlook->with_line[BLACK].bits[word] |= all.bits[word];
        outlook->with_line[WHITE].bits[word] |= ~any.bits[word];
    }
}

static double share_in_both(const Samples *one, const Samples *other) {
    int count = 0;
    for (int word = 0; word < SAMPLES / 64; word++) count += __builtin_popcountll(one->bits[word] & other->bits[word]);
    return (double)count / SAMPLES;
}

void outlook_update(Outlook *outlook, const Board *board, const Samples *samples) {
    const Stone *stone = &board->stones[board->count - 1];
    bool changed = false;
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        Places places = board_places(board, stone->x, stone->y, direction);
        for (int nth = 0, stones[MAX_SIZE] = {0}; nth < places.count; nth++) {
            if (!board_fills(board, places.first + nth * places.step, places.step, stones)) continue;
            add_line(outlook, stones, board->line, samples);
            changed = true;
        }
    }
    if (!changed) return;
    const Samples *black = &outlook->with_line[BLACK], *white = &outlook->with_line[WHITE];
    outlook->line[BLACK] = share_in_both(black, black);
    outlook->line[WHITE] = share_in_both(white, white);
    outlook->both = share_in_both(black, white);
}
