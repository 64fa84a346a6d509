// The option `never`, which leaves actions out of those that a seat is offered, unless nothing else is left.
//
// A ban is a rule of the table. So it holds wherever the plan's game is played or solved, whoever decides for the seat.
#pragma once

#include "games/game.h"
#include "runner/base/packed.h"

// A list of PARAM_BANS; NULL if the seat has none.
static inline const Value *plan_bans(const Plan *plan, int seat) { return plan->bans ? plan->bans[seat - 1] : NULL; }

// The `ask` that an entry of such a list is limited to; or NULL.
static inline const Value *ban_ask(const Value *ban) { return ban->count ? ban->items : NULL; }

// `ask` is that field of the view.
bool bans_cover(const Value *bans, const Scalar *ask, const Scalar *action);
