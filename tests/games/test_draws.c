// The rare paths that make the forgetful kernel's draws exact, which no metric is sharp enough to check.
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

TESTS(CASE(a_chance_finer_than_16_bits_is_kept), CASE(draws_below_a_count_of_each_lane_are_even))
