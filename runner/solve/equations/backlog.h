// Operations on fractions, which wait until there are enough to share among the threads. Their results and their cost
// are those of doing them in turn.
//
// Most of the time of a sum goes into finding its lowest terms. So that is an operation of its own, which is needed
// only once, after the last term.
#pragma once

#include "runner/base/exact.h"
#include "runner/solve/model/monitor.h"

typedef struct {
    Fraction fraction;
    bool is_reduced;
    bool was_added_to;     // since it was last ordered to be reduced
    int64_t written, read; // the last waves that do so
} Operand;

typedef struct {
    enum {
        OPERATION_ADD, // `one`, times `other` if there is one
        OPERATION_DIVIDE,
        OPERATION_REDUCE,
    } kind;
    Operand *target, *one, *other; // the last two must be reduced by then, and so must one that is divided
} Operation;

typedef struct Backlog Backlog;

// Once operations have cost more than `work` in all, the others may be left undone.
Backlog *backlog_new(const Monitor *monitor, int64_t work);
void backlog_free(Backlog *backlog);
void backlog_lift_limit(Backlog *backlog);

// Gives whether it is time to work it off.
bool backlog_put(Backlog *backlog, Operation operation);

// Gives the cost of the operations since the last time.
int64_t backlog_work_off(Backlog *backlog);

Operand *operand_new(void); // of 0

// Frees it, once no operation needs it.
void backlog_drop(Backlog *backlog, Operand *operand);
