// The bot `learned`, which plays by a policy.
#pragma once

#include "runner/bots/learned/family.h"
#include "runner/bots/learned/network/policy.h"

enum { LEARNED_REVISION = 1 }; // raised whenever practice or play gives another result

extern const Param learned_options[];

// The family's. It is asked before a seat's first game at a table. NULL, with the table failed, if there is none.
const Policy *learned_policy_of(Seat *seat);
