#include "games/dice/ways.h"

#include <string.h>

void ways_clear(Ways *ways) {
    for (int64_t nth = 0; nth < ways->count; nth++) mpz_clear(ways->at[nth]);
    g_free(ways->at);
    *ways = (Ways){0};
}

Ways ways_certain(int64_t total) {
    Ways ways = {total, 1, g_new(mpz_t, 1)};
    mpz_init_set_ui(ways.at[0], 1);
    return ways;
}

void ways_reach(Ways *ways, int64_t least, int64_t most) {
    if (ways->count == 0) ways->first = least;
    int64_t before = MAX(ways->first - least, 0), after = MAX(most + 1 - ways->first - ways->count, 0);
    if (before + after == 0) return;
    int64_t count = before + ways->count + after;
    mpz_t *at = g_renew(mpz_t, ways->at, count);
    memmove(at + before, at, ways->count * sizeof *at);
    for (int64_t nth = 0; nth < before; nth++) mpz_init(at[nth]);
    for (int64_t nth = count - after; nth < count; nth++) mpz_init(at[nth]);
    *ways = (Ways){ways->first - before, count, at};
}

void ways_add(Ways *ways, int64_t total, mpz_srcptr more) {
    ways_reach(ways, total, total);
    mpz_add(ways->at[total - ways->first], ways->at[total - ways->first], more);
}

void ways_add_scaled(Ways *ways, const Ways *other, mpz_srcptr factor, int64_t shift) {
    if (other->count == 0) return;
    int64_t least = other->first + shift;
    ways_reach(ways, least, least + other->count - 1);
    mpz_t *onto = ways->at + (least - ways->first);
    for (int64_t nth = 0; nth < other->count; nth++) mpz_addmul(onto[nth], other->at[nth], factor);
}

void ways_negate(Ways *ways) {
    for (int64_t low = 0, high = ways->count - 1; low < high; low++, high--) mpz_swap(ways->at[low], ways->at[high]);
    ways->first = -(ways->first + ways->count - 1);
}

// --- Products. Each of the two methods fills a product that has room for its totals and no ways yet.

// The places where a total's ways differ from those of the total before it. A plain die has only its first.
static int64_t count_steps(const Ways *ways) {
    int64_t steps = 1;
    for (int64_t nth = 1; nth < ways->count; nth++) steps += mpz_cmp(ways->at[nth], ways->at[nth - 1]) != 0;
    return steps;
}

// Multiplies by the differences between neighbours of `level`, which are mostly 0, and undoes that by a running sum.
static void multiply_by_steps(Ways *product, const Ways *ways, const Ways *level) {
    mpz_t step;
    mpz_init(step);
    for (int64_t place = 0; place <= level->count; place++) {
        mpz_set_ui(step, 0);
        if (place < level->count) mpz_set(step, level->at[place]);
        if (place > 0) mpz_sub(step, step, level->at[place - 1]);
        for (int64_t nth = 0; mpz_sgn(step) && nth < MIN(ways->count, product->count - place); nth++)
            mpz_addmul(product->at[place + nth], ways->at[nth], step);
    }
    for (int64_t nth = 1; nth < product->count; nth++)
        mpz_add(product->at[nth], product->at[nth], product->at[nth - 1]);
    mpz_clear(step);
}

static void pack(mpz_ptr packed, const Ways *ways, int64_t slot_words) {
    mp_limb_t *words = mpz_limbs_write(packed, ways->count * slot_words);
    memset(words, 0, ways->count * slot_words * sizeof *words);
    for (int64_t nth = 0; nth < ways->count; nth++)
        memcpy(words + nth * slot_words, mpz_limbs_read(ways->at[nth]), mpz_size(ways->at[nth]) * sizeof *words);
    mpz_limbs_finish(packed, ways->count * slot_words);
}

// Kronecker substitution: the ways become the digits of two long numbers, in a base so large that multiplying them
// never carries. GMP does that in little more than linear time.
static void multiply_packed(Ways *product, const Ways *one, const Ways *other, int64_t slot_words) {
    mpz_t packed, other_packed, slot;
    mpz_inits(packed, other_packed, NULL);
    pack(packed, one, slot_words);
    if (other != one) pack(other_packed, other, slot_words);
    mpz_mul(packed, packed, other != one ? other_packed : packed);
    int64_t size = (int64_t)mpz_size(packed);
    for (int64_t nth = 0, start = 0; start < size; nth++, start += slot_words)
        mpz_set(product->at[nth], mpz_roinit_n(slot, mpz_limbs_read(packed) + start, MIN(slot_words, size - start)));
    mpz_clears(packed, other_packed, NULL);
}

static int64_t most_bits(const Ways *ways) {
    size_t bits = 0;
    for (int64_t nth = 0; nth < ways->count; nth++) {
        size_t own = mpz_sizeinbase(ways->at[nth], 2);
        bits = MAX(bits, own);
    }
    return (int64_t)bits;
}

static int64_t words_for(int64_t bits) { return (bits + GMP_NUMB_BITS - 1) / GMP_NUMB_BITS; }

void ways_multiply(Ways *ways, const Ways *other) {
    Ways product = {0};
    if (ways->count && other->count) {
        int64_t first = ways->first + other->first, bits = most_bits(ways), other_bits = most_bits(other);
        ways_reach(&product, first, first + ways->count + other->count - 2);
        int64_t slot_words = words_for(bits + other_bits + g_bit_storage((gulong)MIN(ways->count, other->count)));
        int64_t by_own = count_steps(ways) * other->count, by_other = count_steps(other) * ways->count;
        double call_work = (double)(CALL_WORK + words_for(bits) * words_for(other_bits));
        if ((double)MIN(by_own, by_other) * call_work > (double)(product.count * slot_words) * PACKED_WORK)
            multiply_packed(&product, ways, other, slot_words);
        else if (by_own < by_other)
            multiply_by_steps(&product, other, ways);
        else
            multiply_by_steps(&product, ways, other);
    }
    ways_clear(ways);
    *ways = product;
}

Ways ways_power(const Ways *ways, int exponent, Watch watch) {
    Ways power = ways_certain(0);
    for (int bit = g_bit_nth_msf((gulong)exponent, -1); bit >= 0 && watch_going(watch); bit--) {
        ways_multiply(&power, &power);
        if (exponent >> bit & 1) ways_multiply(&power, ways);
    }
    return power;
}
