// Tallies as the store keeps them.
#pragma once

#include "runner/engine/tally.h"

// The bytes are the same on every machine. Unpacking adds to the tally, and fails on damage.
GBytes *tally_pack(const Tally *tally);
bool tally_unpack(Tally *into, GBytes *packed);
