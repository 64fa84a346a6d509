// 64 bits that stand for what a value holds, however its tables are laid out. They hold for one runtime.
#pragma once

#include "runner/lua/runtime/runtime.h"

// A constant and a copy of it have the same hash, as they look the same to a seat.
uint64_t rt_hash(const Runtime *rt, RtValue value);
uint64_t rt_hash_view(const Runtime *rt, const RtTable *legal, RtValue fields);

// Of a decision and the state. It does not look into constants, and is 0 for a state that is huge or holds itself.
uint64_t rt_hash_position(Runtime *rt, const RtTable *legal, RtValue fields);
