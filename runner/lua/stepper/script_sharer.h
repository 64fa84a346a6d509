// The sharer of a Lua game: what script_sharer.c has in common with watch.c.
#pragma once

#include "runner/lua/stepper/cells.h"
#include "runner/lua/stepper/machine_stepper.h"
#include "runner/lua/stepper/unseen.h"

struct ScriptSharer {
    Sharer base;
    MachineStepper *machine;
    Cells cells;
    Viewers viewers, wanted_viewers;
    Unseen unseen;
    CommonInterner names; // of actions

    // The position that was entered.
    Position position, rest;
    int seat, action_count; // that is left to the caller; or 0
    bool has_memories;
    const uint8_t *next_action;
    int action;
    uint64_t written_before;
    RtValue held_before[MOST_CELLS];

    // The transition that is being played.
    uint64_t written, read;
    const Instruction *site; // at which it began
    GString *bytes;
};

// As the overseer's `watches`.
bool watch_instruction(Overseer *overseer, const Frame *frame, bool can_pause);
