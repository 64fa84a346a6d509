// What the machine saw as it rehearsed some trials: which tags each instruction met, in what manner it worked, what it
// called, how often it jumped, and how its tables grew. Tuned code assumes that this goes on, and checks that it does.
// So a profile never changes a result.
#pragma once

#include "runner/lua/program/program.h"
#include "runner/lua/runtime/constants.h"

#include <stdatomic.h>

enum { MOST_OPERANDS = 6, MOST_CALLEES = 2, NO_USUAL_NODE = -1 };

// The registers whose tags an instruction tests.
typedef struct {
    int count, registers[MOST_OPERANDS];
} Operands;

// How an instruction did its work.
typedef enum {
    MANNER_AT_ONCE = 1, // the entry was in the first place that is looked at, and a store only overwrote it
    MANNER_PLAIN = 2,   // any other that MODE_PLAIN allows; for a call, one of `callees`
    MANNER_CLASS = 4,   // it read a method, as rt_assume_method does
    MANNER_OTHER = 8,
    // Beside those: the table had a metatable, or gaps.
    MANNER_META = 16,
    MANNER_GAPS = 32,
} Manner;

typedef struct {
    uint32_t runs;
    uint32_t jumps; // the runs in which it jumped
    unsigned manners;
    int node; // at which an OP_GET or OP_SET has always found its field; or NO_USUAL_NODE
    int callee_count, callees[MOST_CALLEES]; // functions
    const ConstantList *list;                // that a loop over `ipairs` has always gone through; or NULL
    Operands operands;
    uint16_t tags[MOST_OPERANDS]; // a bit for each that the operand has had
    uint16_t result_tags;         // likewise, of what an OP_GET or a turn of `ipairs` gives
} Habit;

// How many tables an OP_NEW_TABLE has made, and how many of those came to have room of the first two sizes that growing
// gives.
typedef struct {
    uint32_t made, arrays[2], nodes[2];
} TableGrowth;

// What a table is made with.
typedef struct {
    uint32_t capacity;
    RtLayout layout;
} TableBlank;

typedef struct {
    Arena *arena;
    Habit **habits;         // by function, and then by place, with one more for its parameters; NULL if it has not run
    const Habit *last_load; // of the last instruction, if that read a table
    TableGrowth **growths;  // by function and place; NULL if it has made no table
    GArray *young;          // while growth is being measured: the tables that have yet to be counted; else NULL
    int64_t instructions, instructions_left;
    // Whether some t:ask had to look into a table, and whether one could not call a hook or `random` directly.
    bool has_inspected_views, has_asked_slowly;
    int64_t asks, unlendable_asks;
    const atomic_bool *abandoned;
} Profile;

Profile *profile_new(const Program *program, const atomic_bool *abandoned);
void profile_free(Profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_free)

static inline void profile_note_jump(Profile *profile, const Function *function, const Instruction *at) {
    profile->habits[function->index][at - function->code].jumps++;
}

static inline bool profile_goes_on(const Profile *profile) {
    return profile->instructions_left > 0 && !*profile->abandoned;
}

// Before the instruction runs.
void profile_note(Profile *profile, const Function *function, const Instruction *at, const RtValue *registers);

// A rehearsal may first measure growth. After that, tables are made with the room that they will need, as in tuned
// code, so that their entries lie where they will lie there. The habits then start anew.
void profile_begin_measuring(Profile *profile);
void profile_note_table(Profile *profile, const Function *function, const Instruction *at, const RtTable *table);
void profile_count_tables(Profile *profile); // before they move or go
void profile_end_measuring(Profile *profile, const Program *program);
TableBlank profile_grown_blank(const Profile *profile, const Function *function, const Instruction *at,
                               TableBlank blank);

// For an OP_NEW_TABLE. The profile may be NULL. A table that starts with no entries at all is most likely a list.
static inline TableBlank profile_blank(const Profile *profile, const Function *function, const Instruction *at) {
    enum { SHORT_LIST = 4 };
    RtLayout layout = function->layouts[at->c];
    TableBlank blank = {at->b || layout.node_count ? (uint32_t)at->b : SHORT_LIST, layout};
    return profile ? profile_grown_blank(profile, function, at, blank) : blank;
}

// NULL if the instruction has run too seldom to go by.
const Habit *profile_habit(const Profile *profile, const Function *function, const Instruction *at);

// The tag, if there is just one and it is worth assuming; else TAG_NIL.
RtTag only_tag(uint16_t tags);
RtTag profile_parameter_tag(const Profile *profile, const Function *function, int parameter); // likewise
