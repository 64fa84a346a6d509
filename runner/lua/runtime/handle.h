// What the methods of `t` share.
#pragma once

#include "runner/lua/runtime/arguments.h"

static inline void handle_check_going(Runtime *rt) {
    if (host_of(rt)->table->stopped) rt_give_up(rt, "the table has stopped");
}

RtValue rt_ask(Runtime *rt, int number, RtValue actions, RtValue fields); // the fields may be nil
void rt_show(Runtime *rt, int only, RtValue event);                       // to one seat, or EVERY_SEAT

Stream *rt_open_stream(Runtime *rt, RtSeat *seat);
int rt_answer_of(Seat *seat, int place); // of the choice that its bot has just made
void rt_flush_sums(Runtime *rt);

// Whether reading this key of t.params would be an error.
bool rt_is_slip_for_param(const Runtime *rt, RtValue key);

// The first is for the end of a trial, and the second for one that was given up.
void rt_settle_menus(Runtime *rt);
void rt_forget_menus(Runtime *rt);
