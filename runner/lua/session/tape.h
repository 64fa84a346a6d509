// The runtime has no messages, so a script's error is the interpreter's to tell. A tape holds all that came into one
// game of a session from outside, and the interpreter plays the same game from it.
//
// A session that draws from a stream records its latest game by itself: the steps, the calls of `imagine` and the
// choices, each with the stream as it then was. The owner of one that enumerates writes the choices and the outcomes of
// chance into `numbers`, as enumerator_record has them.
#pragma once

#include "runner/lua/session/session.h"
#include "runner/solve/outcomes/enumerator.h"

struct Tape {
    Onlooker onlooker;
    Session *session;
    uint64_t play;   // the count of them at the session's table, for the game on the tape
    GArray *numbers; // of int. A choice has its place; a step has 0, and `imagine` its seat.
    GArray *streams; // one for each number, or none
};

// The session records on it until it is freed.
Tape *tape_new(Session *session);
void tape_free(Tape *tape);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tape, tape_free)

void tape_note(Tape *tape, int number);

// The error that the interpreter meets in that game, to free; or NULL.
char *tape_play(Tape *tape);
