// The rare paths that make the kernels' draws exact, which no metric is sharp enough to check.
#include "tests/support/harness.h"

#define LANE_BYTES 16
#include "games/core/draws.h"

#include <math.h>

enum { ROUNDS = EFFORT(1 << 22, 1 << 16), DRAWS = ROUNDS * LANE_BYTES };

TEST(a_chance_finer_than_16_bits_is_kept) {
    Streams streams = streams_open(1, 0, 0);
    Odds odds = odds_of((Ratio){1, 50000});
    double hits = 0, expected = DRAWS / 50000.0;
    for (int round = 0; round < ROUNDS; round++)
        hits += __builtin_popcountll(bytes_bits(streams_chance(&streams, &odds)));
    assert_near(hits, expected, 4 * sqrt(expected));
}

// Left uneven, about half of the 245 values would come up once more in 267 times.
TEST(draws_below_a_count_of_each_lane_are_even) {
    enum { COUNT = 245 };
    Streams streams = streams_open(1, 0, 0);
    int times[256] = {0};
    for (int round = 0; round < ROUNDS; round++) {
        Bytes draws = streams_below_each(&streams, bytes_all(COUNT));
        for (int lane = 0; lane < LANE_BYTES; lane++) times[(uint8_t)draws[lane]]++;
    }
    double chi_square = 0, expected = (double)DRAWS / COUNT;
    for (int value = 0; value < COUNT; value++) chi_square += pow(times[value] - expected, 2) / expected;
    assert_near(chi_square, COUNT - 1, 4 * sqrt(2 * COUNT));
}

// Without the carry from the lower 16 bits, the even values would come up twice as often as the odd ones.
TEST(wide_draws_are_even) {
    enum { COUNT = 43691, WIDE_DRAWS = ROUNDS / 16 * LANE_SHORTS };
    Streams streams = streams_open(1, 0, 0);
    int odd = 0, most = 0;
    for (int round = 0; round < ROUNDS / 16; round++) {
        Shorts draws = streams_below_wide(&streams, COUNT);
        for (int lane = 0; lane < LANE_SHORTS; lane++) {
            odd += draws[lane] % 2;
            most = MAX(most, draws[lane]);
        }
    }
    assert_near(odd, WIDE_DRAWS / 2.0, 2 * sqrt(WIDE_DRAWS));
    assert_in_range(most, COUNT - 50, COUNT - 1);
}

TESTS(CASE(wide_draws_are_even), CASE(a_chance_finer_than_16_bits_is_kept),
      CASE(draws_below_a_count_of_each_lane_are_even))
