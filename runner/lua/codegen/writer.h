// Writes one function as C. Each register becomes a local, `r3`, and each instruction a line or so that calls the
// inline operations of runner/lua/runtime. The C compiler then removes most tests of tags.
#pragma once

#include "games/game.h"
#include "runner/lua/program/facts.h"
#include "runner/lua/program/flow.h"
#include "runner/lua/runtime/profile.h"
#include "runner/lua/runtime/recall.h"

// A bot's `choose` or `see` that only reads named fields of its argument. It gets a second, *scalarized* form, which
// takes those fields' values as parameters, so that a game need not make the table at all.
typedef struct {
    const Function *function;
    uint32_t hook;  // TEXT_CHOOSE or TEXT_SEE
    GArray *fields; // of uint32_t: texts
} ScalarHook;

// Of a loop that is unrolled.
typedef struct {
    const ConstantList *list; // NULL outside one
    uint32_t place;           // in the list, from 0
    int first, last;          // its instructions, up to its OP_ITERATE
} Turn;

enum { MOST_CONSTANTS = 16 };

typedef struct {
    GString *out;
    Arena *arena;
    const Program *program;
    const GArray *scalar_hooks;
    const Profile *profile; // for tuned code; else NULL
    int step;               // the game's, if it is plain to see which function that is; else NO_FUNCTION
    bool names_lines;       // in comments; never for the compiler
    bool counts_choices;
    int line;          // the last that was named
    bool *const *calm; // for finishers: by function and place; else NULL

    const Function *function;
    const ScalarHook *scalar;           // if its scalarized form is being written
    bool is_finisher;                   // its finisher is being written
    const char *mode;                   // the RtMode of the instruction being written
    int stack_slots;                    // what it takes of Lua's stack, unless it uses its caller's budgets
    uint8_t known_tags[MOST_REGISTERS]; // that the code so far has made sure of; else TAG_NIL
    bool *is_target;                    // by place
    bool *is_dead;                      // by place: an instruction that is not to be written
    bool *is_virtual;  // by place: a table whose fields are kept in locals, `v12_3` for the place 12 and the node 3
    int *loop_ends;    // by place: the last of a loop that starts there and has its first turn written out; or 0
    int peeling_until; // that place, while such a turn is being written; else 0
    Turn turn;
    uint64_t fingerprints[MOST_CONSTANTS]; // of the lists that are written in so far
} Writer;

#define emit(writer, ...) g_string_append_printf((writer)->out, __VA_ARGS__)

// A *phrase* is a piece of C for a larger one to take in. Its brackets balance, and it lasts as long as the writer.
#define phrase(writer, ...) arena_format((writer)->arena, __VA_ARGS__)

static inline int place_of(const Writer *writer, const Instruction *at) { return (int)(at - writer->function->code); }
static inline const Note *note_of(const Writer *writer, const Instruction *at) {
    return &writer->function->notes[place_of(writer, at)];
}

// --- functions.c

const char *value_phrase(const Writer *writer, RtValue value);
const char *operand_phrase(const Writer *writer, int32_t operand);
const char *registers_phrase(const Writer *writer, int first, int count); // an array and its length
const char *new_table_phrase(const Writer *writer, const Instruction *making);

// Unbuilt text for these registers, if they allow that; else `built`. The format is NULL where they are joined.
const char *unbuilt_phrase(const Writer *writer, const Instruction *at, int first, int count, const RtFormat *format,
                           const char *built);

// Of `function`, in the form that `scalar` says.
void write_signature(Writer *writer, const char *before, const char *after);
void begin_function(Writer *writer);                    // all before its first instruction
void write_place(Writer *writer, int place, char copy); // one instruction, with its label
void write_instructions(Writer *writer);

// --- finishers.c

bool *const *find_calm_places(Arena *arena, const Program *program);
bool is_calm_function(const Writer *writer, const Function *function);
void write_calm_check(Writer *writer, const Instruction *call);
void write_finishers(Writer *writer); // and their export

// --- entries.c

void write_get(Writer *writer, const Instruction *at);
void write_set(Writer *writer, const Instruction *at);

// --- operators.c

void write_arithmetic(Writer *writer, const Instruction *at);
void write_test(Writer *writer, const Instruction *at);

// --- assumptions.c

bool is_rare_in(const Writer *writer, const Function *function, const Instruction *at);
bool is_rare(const Writer *writer, const Instruction *at);    // the code is tuned, and this has hardly run, if at all
bool is_at_once(const Writer *writer, const Instruction *at); // it gets MODE_AT_ONCE
bool is_plain(const Writer *writer, const Instruction *at);   // it gets MODE_PLAIN
bool is_toss_up(const Writer *writer, const Instruction *branch); // it has often gone either way
// The tag that is known or assumed of an operand, or of what an OP_GET gives; else TAG_NIL.
RtTag operand_tag(const Writer *writer, const Instruction *at, int32_t operand);
RtTag result_tag(const Writer *writer, const Instruction *at);
RtTag entry_tag(const Writer *writer, const Instruction *at);  // of what it gives from within a list
bool is_usual(const Writer *writer, const Instruction *at);    // the code is tuned, and this has often run
void write_assumptions(Writer *writer, const Instruction *at); // of its operands; this sets `mode` too
void write_assumed_result(Writer *writer, const Instruction *at);
void forget_tags(Writer *writer);                             // where ways meet
void write_branch(Writer *writer, const Instruction *branch); // which is taken if `jumps` is set
int usual_node(const Writer *writer, const Instruction *at);  // or NO_USUAL_NODE
int class_node(const Writer *writer, const Instruction *at);  // likewise, for rt_assume_method

// A tuned form takes only the bits of a parameter whose tag is assumed. This gives that tag, or else TAG_NIL.
RtTag parameter_tag(const Writer *writer, const Function *function, int parameter);
void write_argument(Writer *writer, const Function *callee, int parameter, const char *value); // after a comma

// --- inlining.c

// The function that the instruction at this place may call directly, or NULL.
const Function *direct_callee(const Program *program, const Function *caller, int place);

// Those that it does call directly, which in tuned code may be the ones that it has met.
typedef struct {
    int count;
    const Function *functions[MOST_CALLEES];
    bool are_assumed; // any other is a surprise
} Callees;
Callees callees_of(const Writer *writer, const Function *caller, int place);

bool is_worth_inlining(const Writer *writer, const Function *function);
bool writes_inlined(const Writer *writer); // `function`, in the form that `scalar` says

// --- budgets.c

// If so, `&credit` follows the closure in a call.
bool uses_callers_budgets(const Writer *writer, const Function *function);
bool writes_without_budgets(const Writer *writer);

// What starts `function` where it has budgets of its own, and what then goes before each return of it.
void write_opening(Writer *writer);
void write_closing(Writer *writer, int cost);

// --- loops.c

int *find_peeled_loops(const Writer *writer); // gives `loop_ends`
const char *label_phrase(const Writer *writer, char copy, int place);
void write_jump(Writer *writer, const Instruction *jump);

// --- unrolling.c

// The list, if the instruction at this place enters a loop that is worth unrolling; else NULL.
const ConstantList *unrolled_list(const Writer *writer, const Function *function, int place);
int write_unrolled_loop(Writer *writer, int place); // gives the place after it; or the same, having written nothing
RtValue part_of_turn(const Writer *writer, const Instruction *get); // what it is known to give; else nil

// --- calls.c

// For an operation that rt_recall may know the results of. Its arguments are the instruction's b registers from
// `first`.
const char *recall_phrase(const Writer *writer, const Instruction *at, int operation, const char *symbol, int first,
                          bool wants_all);
void write_call(Writer *writer, const Instruction *call);
void write_iteration(Writer *writer, const Instruction *iterate);
bool selects_vararg(const Writer *writer, const Instruction *call); // as in `local card = select(index, ...)`
bool function_is_leaf(const Function *function);                    // none of its calls can run a function of a script

// --- scalar_hooks.c

GArray *find_scalar_hooks(Arena *arena, const Program *program);
void write_hook_entries(Writer *writer, const Game *game); // and the array `hooks`

// --- messages.c

// The instruction that makes the view or the event of this call, if that table can be virtual; else NULL.
const Instruction *virtual_message(const Writer *writer, const Instruction *call);
void write_message_call(Writer *writer, const Instruction *call, const Instruction *making);
