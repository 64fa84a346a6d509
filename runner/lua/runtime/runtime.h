// A second way to run scripts, much quicker than Lua's interpreter, that gives up on anything unusual.
//
// A runtime plays one point's game and bots on one thread. Lua loads the scripts, and what they then hold is copied
// into the runtime's *image*. A trial changes the image in place and makes new objects in the *arena*; both are put
// back before the next. The functions run in the machine (machine.h), or as compiled C (runner/lua/cc).
//
// The interpreter stays the one definition of a script. A trial that ends here has the very draws and totals that it
// has there, so this folder repeats what Lua and runner/lua/sandbox do, and gives up wherever they would raise an
// error. It counts instructions, memory and depth from above, so that it also gives up before they would pass a limit.
#pragma once

#include "runner/base/packed.h"
#include "runner/lua/calls/messages.h"
#include "runner/lua/calls/state.h"
#include "runner/lua/program/program.h"
#include "runner/lua/runtime/compiled.h"
#include "runner/lua/runtime/profile.h"
#include "runner/table/table.h"

#include <setjmp.h>
#include <string.h>

// A call that is running in the machine.
typedef struct {
    const Function *function;
    const Instruction *at;
    RtClosure *closure;
    RtValue *registers; // the values of `...` lie just below them
    int vararg_count;
} Frame;

// Bytes of the image that some trial may have written to, and a copy of them as they were.
typedef struct {
    char *place, *original;
    size_t size;
} Patch;

// An object of the image that some trial has written to.
typedef struct {
    RtValue object;
    guint first_patch, patch_count;
} Touched;

typedef struct {
    bool importing;
    char *spaces[2]; // the arena is one of them, and the collector moves to the other
    char *start;     // of the arena
    size_t room;     // for the arena and the texts together
    uint32_t image_objects;
    GArray *touched, *patches;
    size_t touched_bytes;
    GArray *waiting; // for the collector
    uint32_t last_mark;
} Memory;

// For sorting.c.
enum { MOST_RANKS = 1024, KEY_ORDER_BITS = 7, LONGEST_KEY_ORDER = 48 };

// The names of a table, sorted, and the node of each.
typedef struct {
    uint32_t mask, room, count;
    uint32_t keys[LONGEST_KEY_ORDER];
    uint8_t nodes[LONGEST_KEY_ORDER];
} KeyOrder;

typedef struct {
    uint32_t count, capacity;
    uint32_t *places; // a hash table of texts' numbers, plus 1
    uint32_t mask;
    GStringChunk *lasting_bytes, *passing_bytes;
    size_t passing_size;
    uint32_t letters[UINT8_MAX + 1]; // the texts of one byte: their numbers plus 1, once known
    uint32_t by_rank[MOST_RANKS], last_rank;
    uint32_t longest; // of all that there have been
    KeyOrder orders[1 << KEY_ORDER_BITS];
} Texts;

// What a seat's bot still has to do before each game, because it draws random numbers in doing so.
typedef enum { BOT_IS_READY, BOT_MUST_START, BOT_MUST_LOAD } BotStage;

typedef struct {
    BotStage stage;
    RtValue root; // the script's table; or, if it must load, the function of its whole file
    RtValue setup;
    RtValue options; // if it must load: the values that then replace the defaults in its table
} BotImage;

typedef struct Protection Protection;

enum { LEFT_TO_BOT = -1 };

// What is known so far of one math.random(), while a game is solved; see lazy_random.c.
typedef struct {
    double low, high;
    RtSeat *seat; // whose bot drew it
    guint mark;   // 0 at first, and the overseer's to use
} RtDraw;

// Lets a stepper or a search take the decisions of a game, and stop the machine before a call of `t`.
typedef struct Overseer Overseer;
struct Overseer {
    // Optional; asked where all that the game is doing is in the frames.
    bool (*pauses)(Overseer *overseer, int builtin);
    // Before a seat is asked. The place of an action among the legal ones, or LEFT_TO_BOT.
    int (*decides)(Overseer *overseer, int seat, const RtTable *legal, RtValue fields);
    void (*decided)(Overseer *overseer, int place);             // optional
    void (*shown)(Overseer *overseer, int seat, RtValue event); // optional; the seat may be EVERY_SEAT
    void (*narrowed)(Overseer *overseer, RtDraw *draw); // optional; it is new, or a chance event has just narrowed it
    // Optional; before each instruction that may look into a table. True pauses the machine, if it can.
    bool (*watches)(Overseer *overseer, const Frame *frame, bool can_pause);
};

// Hooks of a bot in C that reads the runtime's values where they lie, in place of its `see` and `choose`. It must not
// change or keep them.
typedef struct DirectBot {
    void (*see)(Seat *seat, Runtime *rt, RtValue event);
    int (*choose)(Seat *seat, Runtime *rt, const RtTable *legal, RtValue fields); // gives the place of an action
    // With these a stepper can follow it. The first appends all that it remembers of the game. The second reads on
    // from `at`, which is NULL for the start of a game.
    void (*save)(Seat *seat, GString *bytes);
    void (*restore)(Seat *seat, const uint8_t **at);
} DirectBot;

typedef struct {
    Runtime base;
    Arena *owned; // all of the host's own parts that never move
    const Program *program;
    const RtCompiled *code;      // NULL while the machine runs everything
    const RtFinisher *finishers; // optional; by function
    Table *table;
    Overseer *overseer; // optional
    Profile *profile;   // optional; the machine fills it, and gives up once it is full
    int64_t bots_fuel;  // that the bots have spent in the machine

    // Giving up.
    jmp_buf escape;
    const char *reason;
    bool may_retry;         // the cause has been removed
    bool was_surprised;     // tuned code met what it had assumed away
    Protection *protection; // the innermost pcall
    int nesting;            // calls that Lua would make from C

    Memory memory;
    Texts texts;
    GString *scratch; // text that is being built, used as a stack
    GArray *actions;  // of int, for a bot in C
    GPtrArray *action_names;
    GString *message; // likewise

    RtValue *stack, *stack_top, *stack_end;
    Frame *frames, *frame; // `frames` itself stands for none
    int32_t full_stack;

    // The image.
    GArray *image; // of RtValue: its objects, the game's first, in an order that depends only on the scripts
    RtValue step, state, methods;
    bool imagines;             // set before the image is loaded, to have it take in the next
    RtValue imagine;           // the game's function of that name
    RtTable *metrics;          // by name: the number
    bool game_asks;            // its code has t:ask, so the bot `random` needs its stream
    BotImage *bots;            // by seat, from 0
    GArray *unknown_functions; // by builtin from BUILTIN_COUNT on: the reason to give up
    CallState calls;
} RtHost;

static inline bool may_look_into_table(const Instruction *at) {
    return at->op == OP_GET || at->op == OP_SET || at->op == OP_LENGTH || at->op == OP_CALL || at->op == OP_ITERATE;
}

static inline RtHost *host_of(Runtime *rt) { return (RtHost *)rt; }

static inline Seat *rt_table_seat(Runtime *rt, const RtSeat *seat) {
    return &host_of(rt)->table->chairs[seat - rt->seats].seat;
}

// The mode for the runtime's own use of operations.
static inline RtMode rt_mode(const Runtime *rt) { return (rt->side & MODE_SIDE) | MODE_METATABLES; }

// The image is then open for objects, until rt_seal_image.
Runtime *runtime_new(const Program *program, Table *table);
void runtime_free(Runtime *rt);

// From now on functions run as this compiled code, or for NULL in the machine. Only between trials.
void rt_use_code(Runtime *rt, const RtCompiled *code);

// Plays one step of a Lua game, or all that are left. True if it is over.
bool rt_play(Runtime *rt, bool is_once);

// Forgets the calls that were running when it gave up.
void rt_unwind(Runtime *rt);

// Readies the seats for a game, and runs what their bots do before each.
void rt_start_bots(Runtime *rt);

// Where the machine is, such as "pig.lua:12", to free; or NULL if it is running no function.
char *rt_place(Runtime *rt);

// Counts a call that Lua would make from C, of which it allows only so many inside each other.
void rt_nest(Runtime *rt);

// Room on the machine's stack, which the caller gives back by setting `stack_top` to it.
RtValue *rt_push(Runtime *rt, int count);
