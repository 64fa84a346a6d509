// Chance in lanes. Every draw is exact.
#pragma once

#include "games/core/lanes.h"
#include "games/core/param.h"
#include "games/core/stream.h"

#include <glib.h>

// Added to draws and to the places that they are compared with, because lanes compare as signed.
enum { BIAS = -128 };

// A Stream in each 64-bit lane.
typedef struct {
    Longs a, b, c, counter;
} Streams;

LANES_INLINE Streams streams_open(uint64_t seed, uint64_t block, int slice) {
    Streams streams = {0};
    for (int lane = 0; lane < LANE_LONGS; lane++) {
        Stream stream = stream_open(seed, block, STREAM_KERNEL + slice * LANE_LONGS + lane);
        streams.a[lane] = stream.a;
        streams.b[lane] = stream.b;
        streams.c[lane] = stream.c;
        streams.counter[lane] = stream.counter;
    }
    return streams;
}

LANES_INLINE Longs streams_next(Streams *streams) {
    Longs result = streams->a + streams->b + streams->counter;
    streams->counter += 1;
    streams->a = streams->b ^ streams->b >> 11;
    streams->b = streams->c + (streams->c << 3);
    streams->c = longs_rotate_24(streams->c) + result;
    return result;
}

// A number of equally likely values, ready for 16-bit draws.
typedef struct {
    Shorts count;
    Shorts spare; // 65536 mod count: this many of the 16-bit words would make the draw uneven
} Bound;

LANES_INLINE Bound bound_of(int count) { return (Bound){shorts_all(count), shorts_all(65536 % count)}; }

// Rare draws come from a stream keyed by the lane's state, which leaves the generators of other lanes where they are.
static inline Stream side_stream(const Longs *keys, int lane) {
    return stream_open((*keys)[lane / 8], (uint64_t)lane % 8, STREAM_KERNEL);
}

static __attribute__((noinline, cold, unused)) Bytes bytes_redraw(Bytes draws, Bytes marked, Longs keys, int count) {
    for (uint64_t bits = bytes_bits(marked); bits; bits &= bits - 1) {
        int lane = __builtin_ctzll(bits);
        Stream side = side_stream(&keys, lane);
        draws[lane] = (int8_t)stream_below(&side, (uint64_t)count);
    }
    return draws;
}

// An exactly uniform draw below a count of at most 256 in every byte, read as unsigned.
LANES_INLINE Bytes streams_below(Streams *streams, const Bound *bound) {
    Shorts even = (Shorts)streams_next(streams), odd = (Shorts)streams_next(streams);
    Bytes draws = (Bytes)(shorts_high_product(even, bound->count) | shorts_high_product(odd, bound->count) << 8);
    Shorts even_rest = even * bound->count, odd_rest = odd * bound->count;
    if (__builtin_expect(bytes_any((Bytes)(shorts_min(even_rest, odd_rest) < bound->spare)), 0)) {
        Shorts marked = ((Shorts)(even_rest < bound->spare) & 0xff) | ((Shorts)(odd_rest < bound->spare) & 0xff00);
        draws = bytes_redraw(draws, (Bytes)marked, streams->c, bound->count[0]);
    }
    return draws;
}

static __attribute__((noinline, cold, unused)) Shorts redraw_wide(Shorts draws, Shorts upper_rest, Shorts lower_rest,
                                                                  Longs keys, int count) {
    g_assert(count > 0);
    for (int lane = 0; lane < LANE_SHORTS; lane++) {
        if (upper_rest[lane] || lower_rest[lane] >= (UINT64_C(1) << 32) % (uint64_t)count) continue;
        Stream side = side_stream(&keys, 2 * lane);
        draws[lane] = (uint16_t)stream_below(&side, (uint64_t)count);
    }
    return draws;
}

// An exactly uniform draw below a count of at most 65,535 in every 16-bit lane, from 32 random bits.
LANES_INLINE Shorts streams_below_wide(Streams *streams, int count) {
    Shorts upper = (Shorts)streams_next(streams), lower = (Shorts)streams_next(streams);
    Shorts counts = shorts_all(count), carried = shorts_high_product(lower, counts);
    Shorts rest = upper * counts + carried, draws = shorts_high_product(upper, counts) - (Shorts)(rest < carried);
    if (__builtin_expect(bytes_any((Bytes)(rest == 0)), 0))
        draws = redraw_wide(draws, rest, lower * counts, streams->c, count);
    return draws;
}

// New generators, seeded from these. A loop that runs until every lane is done draws from a fork, so that how long
// its neighbours take changes nothing for a lane.
LANES_INLINE Streams streams_fork(Streams *streams) {
    Longs a = streams_next(streams), b = streams_next(streams), c = streams_next(streams);
    return (Streams){a, b, c, streams_next(streams)};
}

// Joins the masks of the even and the odd byte lanes.
LANES_INLINE Bytes bytes_weave(Shorts even, Shorts odd) { return (Bytes)((even & 0xff) | (odd & 0xff00)); }

static __attribute__((noinline, cold, unused)) Bytes redraw_uneven(Bytes draws, Bytes counts, Shorts even_rest,
                                                                   Shorts odd_rest, Bytes doubtful, Longs keys) {
    for (uint64_t bits = bytes_bits(doubtful); bits; bits &= bits - 1) {
        int lane = __builtin_ctzll(bits), count = (uint8_t)counts[lane];
        if ((lane % 2 ? odd_rest : even_rest)[lane / 2] >= 65536 % count) continue;
        Stream side = side_stream(&keys, lane);
        draws[lane] = (int8_t)stream_below(&side, (uint64_t)count);
    }
    return draws;
}

// Like streams_below, with a count for each lane. A count of 0 gives 0.
LANES_INLINE Bytes streams_below_each(Streams *streams, Bytes counts) {
    Shorts even = (Shorts)streams_next(streams), odd = (Shorts)streams_next(streams);
    Shorts even_count = (Shorts)counts & 0xff, odd_count = (Shorts)counts >> 8;
    Bytes draws = (Bytes)(shorts_high_product(even, even_count) | shorts_high_product(odd, odd_count) << 8);
    Shorts even_rest = even * even_count, odd_rest = odd * odd_count;
    Shorts even_doubtful = (Shorts)(even_rest < even_count), odd_doubtful = (Shorts)(odd_rest < odd_count);
    if (__builtin_expect(bytes_any((Bytes)(even_doubtful | odd_doubtful)), 0))
        draws = redraw_uneven(draws, counts, even_rest, odd_rest, bytes_weave(even_doubtful, odd_doubtful), streams->c);
    return draws;
}

// A chance below 1, as whole 65,536ths and what is left of one more.
typedef struct {
    Shorts whole;
    Ratio rest;
} Odds;

static inline Odds odds_of(Ratio chance) {
    Wide scaled = (Wide)chance.num << 16;
    return (Odds){shorts_all((uint64_t)(scaled / chance.den)), {(int64_t)(scaled % chance.den), chance.den}};
}

static __attribute__((noinline, cold, unused)) Bytes settle_level(Bytes hits, Bytes level, Longs keys, Ratio rest) {
    for (uint64_t bits = bytes_bits(level); bits; bits &= bits - 1) {
        int lane = __builtin_ctzll(bits);
        Stream side = side_stream(&keys, lane);
        hits[lane] = stream_below(&side, (uint64_t)rest.den) < (uint64_t)rest.num ? -1 : 0;
    }
    return hits;
}

// A mask that holds with these odds.
LANES_INLINE Bytes streams_chance(Streams *streams, const Odds *odds) {
    Shorts even = (Shorts)streams_next(streams), odd = (Shorts)streams_next(streams);
    Bytes hits = bytes_weave((Shorts)(even < odds->whole), (Shorts)(odd < odds->whole));
    Shorts even_level = (Shorts)(even == odds->whole), odd_level = (Shorts)(odd == odds->whole);
    if (__builtin_expect(bytes_any((Bytes)(even_level | odd_level)), 0))
        hits = settle_level(hits, bytes_weave(even_level, odd_level), streams->c, odds->rest);
    return hits;
}
