#include "games/core/stream.h"

#include <Random123/philox.h>
#include <glib.h>

Stream stream_open(uint64_t seed, uint64_t index, uint64_t purpose) {
    philox4x64_ctr_t counter = {{index, purpose, 0, 0}};
    philox4x64_key_t key = {{seed, 0}};
    philox4x64_ctr_t state = philox4x64(counter, key);
    return (Stream){state.v[0], state.v[1], state.v[2], state.v[3]};
}

// C libraries differ in the last bit of log, so this sums the series of 2 artanh with plain arithmetic.
double stream_exponential(Stream *stream) {
    uint64_t bits = stream_next(stream) | 1;
    int halvings = __builtin_clzll(bits);
    double mantissa = (double)(int64_t)(bits << halvings >> 11) * 0x1p-53;
    if (mantissa < G_SQRT2 / 2) {
        mantissa *= 2;
        halvings++;
    }
    double x = (mantissa - 1) / (mantissa + 1), square = x * x, series = 0;
#pragma GCC unroll 9
    for (int power = 17; power >= 1; power -= 2) series = series * square + 1.0 / power;
    return halvings * G_LN2 - 2 * x * series;
}
