// The positions that the decisions of each start's tape stand for. With those, a survey need not play the steps again.
#pragma once

#include "runner/solve/steps/tapes.h"

typedef struct DecisionLog DecisionLog;

DecisionLog *decision_log_new(void);
void decision_log_free(DecisionLog *log);
size_t decision_log_memory(const DecisionLog *log); // in bytes

// Notes the tape that was drafted last, from a step that had so many decisions. The origins of its nodes are numbers of
// these positions. Any thread may call it, and for the starts in any order.
void decision_log_add(DecisionLog *log, int start, const Tapes *tapes, const Interner *positions, int decisions);

// False if the positions were too many to keep, or some were folded away.
bool decision_log_is_whole(const DecisionLog *log);

// Goes through a start's decisions in the order of its tape, which must have some. The bytes are not aligned.
typedef const uint8_t *LogCursor;
LogCursor decision_log_open(const DecisionLog *log, int start);
Position decision_log_next(LogCursor *cursor);
