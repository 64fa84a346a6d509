// Vector operations that only Speed's kernel needs so far.
#pragma once

#include "games/core/lanes.h"

// A table of 16 bytes, repeated to fill a vector.
LANES_INLINE Bytes bytes_table(const int8_t entries[16]) {
    Bytes table = {0};
    for (int lane = 0; lane < LANE_BYTES; lane++) table[lane] = entries[lane % 16];
    return table;
}

// For indexes from 0 to 15.
LANES_INLINE Bytes bytes_lookup(Bytes table, Bytes indexes) {
#if defined(X86) && LANE_BYTES > 16
    return (Bytes)X86(shuffle_epi8)((Native)table, (Native)indexes);
#else
    Bytes found = {0};
#pragma GCC unroll 16
    for (int entry = 0; entry < 16; entry++) found |= (indexes == bytes_all(entry)) & table[entry];
    return found;
#endif
}
