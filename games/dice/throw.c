#include "games/dice/throw.h"

#include <stdlib.h>

// Among equal dice the earlier comes first, so that every C library keeps the same ones.
static int lowest_first(const void *one, const void *other) {
    const PoolDie *a = one, *b = other;
    return a->value != b->value ? a->value - b->value : a->nth - b->nth;
}

static int highest_first(const void *one, const void *other) {
    const PoolDie *a = one, *b = other;
    return a->value != b->value ? b->value - a->value : a->nth - b->nth;
}

DicePool *dice_throw_pool(const DiceTerm *term, DiceDraw *draw, void *source) {
    int most = term->count * (term->explosion == EXPLODE_INTO_POOL ? DICE_MAX_EXPLOSIONS + 1 : 1), count = 0;
    DicePool *pool = g_malloc(sizeof *pool + most * sizeof(PoolDie));
    for (DiceCup cup = {term->count}; cup.left; count++)
        pool->dice[count] = (PoolDie){dice_throw_next(term, &cup, draw, source), count};
    qsort(pool->dice, (size_t)count, sizeof(PoolDie), dice_keeps_high(term) ? highest_first : lowest_first);
    pool->count = count;
    pool->kept = dice_kept(term, count);
    pool->total = 0;
    for (int at = 0; at < pool->kept; at++) pool->total += dice_score(term, pool->dice[at].value);
    return pool;
}

int64_t dice_throw_sorting(const DiceTerm *term, DiceDraw *draw, void *source) {
    g_autofree DicePool *pool = dice_throw_pool(term, draw, source);
    return pool->total;
}
