// Lua's values as the runtime holds them. Generated code is given this file as text, so it needs no other library.
//
// Every object has an owner, which is the game or the bots, and a writer. A store checks only that the running side is
// the table's writer, and that one check does three jobs: it keeps constants frozen, it notices a bot that writes to a
// view that was only lent to it, and it notices the first write to an object that must be restored for the next trial.
#pragma once

#include "games/core/stream.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RT_INLINE static inline __attribute__((always_inline, unused))
#define RT_LIKELY(condition) __builtin_expect_with_probability(!!(condition), 1, 0.99)
#define RT_UNLIKELY(condition) __builtin_expect_with_probability(!!(condition), 0, 0.99)

// An invariant. The tests and the sanitizer builds check it, and it costs a release nothing.
#ifdef ODDSMITH_ASSERTIONS
#include <assert.h>
#define RT_ASSERT(condition) assert(condition)
#else
#define RT_ASSERT(condition) ((void)(false && (condition)))
#endif

typedef enum {
    TAG_NIL, // the bits of the first three are 0
    TAG_FALSE,
    TAG_TRUE,
    TAG_INTEGER,
    TAG_FLOAT,
    TAG_TEXT, // the bits are its number among the runtime's texts, so equal texts have equal bits
    TAG_TABLE,
    TAG_CLOSURE,
    TAG_BUILTIN,     // a function of the library, by its number
    TAG_HANDLE,      // the game's `t`
    TAG_LAZY_RANDOM, // what math.random() gives while a game is solved
    // Scripts never see the rest.
    TAG_BOX,     // a variable that closures share
    TAG_UNBUILT, // text that only t:say or print would read; the bits bound its length
    TAG_CURSOR,  // of a compiled loop over `pairs`
    TAG_FAILED,  // from a helper that cannot give up by itself
    TAG_PAUSED,  // from the machine, where a stepper has stopped it
} RtTag;

// The tag is wide because compilers go to great lengths to preserve padding.
typedef struct {
    uint64_t bits, tag;
} RtValue;

// A value in a table. Only nodes use the key.
typedef struct {
    uint64_t bits;
    uint32_t tag, key;
} RtSlot;

// A node's key has its kind in the lowest two bits, and above them a text's number, a small integer or a hash.
enum { KEY_NONE, KEY_TEXT, KEY_INTEGER, KEY_OTHER, KEY_SHIFT = 2 };

typedef enum {
    SIDE_NONE, // the writer of what is frozen
    SIDE_GAME,
    SIDE_BOT,
    SIDE_UNTOUCHED, // the writer of what is as every trial finds it; its owner may write after rt_touch
} RtSide;

enum {
    FLAG_WIDE_KEYS = 1, // the nodes are followed by as many slots, which hold the keys of kind KEY_OTHER
    FLAG_PARTIAL = 2,   // a view or an event that lacks the fields which the bot's script never names
    FLAG_PLAIN = 4,     // frozen, and known to be plain data
    FLAG_ACTIONS = 8,   // frozen, and known to be a good `view.legal` as it stands
    FLAG_MOVED = 16,    // by the collector, which leaves the new address in the object's first word
    FLAG_FLAT = 32,     // it has never held a key or a value that is no scalar, so a view's check need not look into it
};

typedef struct {
    uint8_t writer, owner, flags;
} RtAccess;

// Keys from 1 to `capacity` live in the array, and all others in the nodes. A node keeps its key when it is set to nil.
typedef struct RtTable {
    RtSlot *array, *nodes;
    struct RtTable *meta;
    uint64_t names; // has the bit of each text among its keys, so that most others are seen to be absent at once
    uint32_t size, capacity; // array[size - 1] is not nil, and nothing beyond it counts
    uint32_t mask, room;     // the nodes less one, or 0 for none; and the keys that they can still take
    uint32_t gaps;           // nils in the array, and positive integer keys in the nodes; with any, # gives up
    uint32_t number;         // in the order of making, which `pairs` follows; 0 where that is not known
    RtAccess access;
    uint8_t constant; // the number under which tuned code has recognised it, from 1; or 0
    union {
        uint32_t mark;          // for walks over the heap, which pass over frozen tables
        uint32_t small_actions; // with FLAG_ACTIONS: a bit for each entry that is a number below 32
    };
} RtTable;

// The nodes that a table is made with.
typedef struct {
    const RtSlot *nodes; // or NULL, if they have no keys yet
    uint32_t node_count, key_count;
    uint64_t names;
} RtLayout;

typedef struct {
    uint64_t bits;
    uint32_t tag;
    RtAccess access;
} RtBox;

typedef struct Runtime Runtime;
typedef struct RtClosure RtClosure;

// Calls return their first result, or nil, and set the runtime's `result_count` and `results` from the second on.
typedef RtValue RtEntry(Runtime *rt, RtClosure *self, const RtValue *arguments, int count);
typedef RtValue RtBuiltin(Runtime *rt, const RtValue *arguments, int count);

enum { NATIVE_FUNCTION = -1 };

struct RtClosure {
    RtEntry *entry;
    int32_t function; // of the program; or NATIVE_FUNCTION for an iterator that the library made
    uint32_t number;  // as for tables
    RtAccess access;
    uint32_t upvalue_count;
    RtValue upvalues[]; // the values themselves, or boxes where someone assigns them
};

typedef struct {
    const char *bytes; // with a 0 after them
    uint32_t length, hash;
    int64_t item;   // as an item of a metric, or NO_ITEM until it has been one
    uint16_t rank;  // see sorting.c; 0 for none
    bool is_action; // it has been found to be a good name for one
    // Once t:roll has found it to be plain dice, such as 3d6 + 2; until then the count is 0.
    uint8_t dice_count;
    uint16_t dice_sides, dice_cost;
    int16_t dice_least;
} RtText;

// The texts that the runtime itself needs have these numbers in every program.
// clang-format off
#define RT_KNOWN_TEXTS(X) \
    X(LEGAL, "legal") X(CHOOSE, "choose") X(SEE, "see") X(START, "start") X(ASK, "ask") X(KIND, "kind") \
    X(PARAMS, "params") X(N, "n") X(INDEX, "__index") X(NEWINDEX, "__newindex") X(CALL, "__call") \
    X(ADD, "__add") X(SUB, "__sub") X(MUL, "__mul") X(MOD, "__mod") X(POW, "__pow") X(DIV, "__div") \
    X(IDIV, "__idiv") X(BAND, "__band") X(BOR, "__bor") X(BXOR, "__bxor") X(SHL, "__shl") X(SHR, "__shr") \
    X(UNM, "__unm") X(BNOT, "__bnot") X(LEN, "__len") X(EQ, "__eq") X(LT, "__lt") X(LE, "__le") \
    X(CONCAT, "__concat") X(TOSTRING, "__tostring") X(PAIRS, "__pairs") X(METATABLE, "__metatable") \
    X(GC, "__gc") X(MODE, "__mode") X(NIL, "nil") X(BOOLEAN, "boolean") X(NUMBER, "number") X(STRING, "string") \
    X(TABLE, "table") X(FUNCTION, "function") X(USERDATA, "userdata") X(TRUE, "true") X(FALSE, "false") \
    X(INTEGER, "integer") X(FLOAT, "float") X(EMPTY, "")
// clang-format on
#define RT_TEXT_NUMBER(name, text) TEXT_##name,
enum { RT_KNOWN_TEXTS(RT_TEXT_NUMBER) KNOWN_TEXTS };

// What a format asks of each argument, or `..` of each part, for text that is never built.
typedef enum { NEED_INTEGER, NEED_NUMBER, NEED_ANY_TEXT, NEED_CLEAN_TEXT, NEED_JOINABLE } RtNeed;
enum { NEED_BITS = 2, MOST_SKIPPED_ARGUMENTS = 16 };

typedef struct {
    uint32_t needs;  // NEED_BITS for each argument, the format itself first
    uint32_t length; // at most, without the arguments' own text
} RtFormat;

RT_INLINE RtNeed rt_need(RtFormat format, int nth) { return (RtNeed)(format.needs >> NEED_BITS * nth & 3); }

typedef enum {
    SEAT_SCRIPT,
    SEAT_RANDOM,
    SEAT_NATIVE, // any other bot in C, which is asked through the table
} RtSeatKind;

enum { HOOK_MAY_CHANGE = -1, NO_ANSWER = -1 };

typedef struct {
    RtSeatKind kind;
    RtValue bot;      // the table that a script returned
    RtValue hooks[2]; // `choose` and `see`, for as long as that table has not been written to; else nil
    Stream *stream;   // NULL until the bot has drawn in this trial
    RtValue string_methods;
    bool borrows;         // it is lent the game's own tables, which holds until it does something that would show it
    bool changes_actions; // as by sorting `view.legal`, so that list is copied even while it borrows
    bool is_direct;       // generated code may ask it by itself
    // Where it may be called directly and `hooks` holds: the function of each, plus 1. Else 0, or HOOK_MAY_CHANGE.
    int32_t ready_hooks[2];
    // For a bot in C; see memo.c.
    int32_t answer; // its last choice, if that can be memoized; or NO_ANSWER
    uint64_t *memo; // NULL until one is
} RtSeat;

enum { RECOLLECTION_BITS = 10, MOST_RECALLED_RESULTS = 5 };

// A call of the library, and what it gave; see recall.h.
typedef struct {
    uint64_t call[2];
    int32_t fuel, result_count;
    struct {
        int32_t bits;
        uint32_t tag;
    } results[MOST_RECALLED_RESULTS];
} RtRecollection;

enum { MENUS = 16, MENU_PLACES = 64 };

// For `choices`: a constant list of actions, so that a choice from it is one count, and not one for each action.
typedef struct {
    const RtTable *legal;        // NULL for none
    uint64_t ask;                // see rt_ask_code
    uint64_t taken[MENU_PLACES]; // in this trial, by the action's last bits
} RtMenu;

enum { MOST_RESULTS = 4096, QUICK_METRICS = 64, MOST_SEATS = 64 };

// The part of a runtime that generated code uses. runner/lua/runtime/runtime.h has the rest.
struct Runtime {
    char *top, *end; // what is left of the arena
    char *crowded;   // once the top is past this, it is time to collect
    int64_t fuel;    // instructions that this call of a script may still spend, counted from above
    int64_t full_fuel;
    int64_t steps_left;
    int32_t stack_left; // in Lua's stack slots
    uint32_t objects;   // made so far
    RtSide side;        // whose code is running
    RtSeat *seat;       // whose bot that is
    int players;
    bool is_overseen; // so every event must go through the builtin
    Stream *chance;
    RtValue params, string_methods; // the game's
    RtText *texts;
    uint32_t lasting_texts; // those of the program and the image come first, and keep their numbers
    uint32_t small_message; // a flat table of fewer slots is sure to be small enough for a bot
    RtSlot no_nodes;        // stands for the nodes of a table that has none

    RtSeat seats[MOST_SEATS];

    uint64_t summed;             // a bit for each metric that has a sum in this trial
    int64_t sums[QUICK_METRICS]; // of whole amounts with no item
    int result_count;
    RtValue results[MOST_RESULTS];
    RtRecollection recollections[1 << RECOLLECTION_BITS];
    uint32_t filled_menus; // a bit for each
    RtMenu menus[MENUS];
};

RT_INLINE RtValue rt_value(RtTag tag, uint64_t bits) { return (RtValue){bits, tag}; }
RT_INLINE RtValue rt_nil(void) { return rt_value(TAG_NIL, 0); }
RT_INLINE RtValue rt_boolean(bool flag) { return rt_value(flag ? TAG_TRUE : TAG_FALSE, 0); }
RT_INLINE RtValue rt_integer(int64_t integer) { return rt_value(TAG_INTEGER, (uint64_t)integer); }
RT_INLINE RtValue rt_text(uint32_t number) { return rt_value(TAG_TEXT, number); }
RT_INLINE RtValue rt_object(RtTag tag, const void *object) { return rt_value(tag, (uintptr_t)object); }

RT_INLINE RtValue rt_float(double real) {
    uint64_t bits;
    __builtin_memcpy(&bits, &real, sizeof bits);
    return rt_value(TAG_FLOAT, bits);
}

RT_INLINE double rt_as_float(RtValue value) {
    double real;
    __builtin_memcpy(&real, &value.bits, sizeof real);
    return real;
}

RT_INLINE int64_t rt_as_integer(RtValue value) { return (int64_t)value.bits; }
RT_INLINE RtTable *rt_as_table(RtValue value) { return (RtTable *)(uintptr_t)value.bits; }
RT_INLINE RtClosure *rt_as_closure(RtValue value) { return (RtClosure *)(uintptr_t)value.bits; }
RT_INLINE RtBox *rt_as_box(RtValue value) { return (RtBox *)(uintptr_t)value.bits; }

RT_INLINE bool rt_is_true(RtValue value) { return value.tag > TAG_FALSE; }
RT_INLINE bool rt_is_number(RtValue value) { return value.tag - TAG_INTEGER <= TAG_FLOAT - TAG_INTEGER; }
RT_INLINE bool rt_is_scalar(RtValue value) { return value.tag < TAG_TABLE; }

// Of a number.
RT_INLINE double rt_real(RtValue number) {
    return number.tag == TAG_INTEGER ? (double)rt_as_integer(number) : rt_as_float(number);
}

RT_INLINE RtValue rt_load(const RtSlot *slot) { return rt_value((RtTag)slot->tag, slot->bits); }

RT_INLINE void rt_store(RtSlot *slot, RtValue value) {
    RT_ASSERT(value.tag < TAG_BOX && (value.tag > TAG_TRUE || value.bits == 0));
    slot->bits = value.bits;
    slot->tag = (uint32_t)value.tag;
}

// Every store to a table that may have FLAG_FLAT goes through this.
RT_INLINE void rt_put(RtTable *table, RtSlot *slot, RtValue value) {
    if (!rt_is_scalar(value)) table->access.flags &= (uint8_t)~FLAG_FLAT;
    rt_store(slot, value);
}

RT_INLINE uint32_t rt_text_key(uint64_t text) { return (uint32_t)text << KEY_SHIFT | KEY_TEXT; }

RT_INLINE uint64_t rt_name_bit(uint64_t text) { return UINT64_C(1) << text % 64; }

// A key's node is the first in a fixed order that has that key or none. A text starts at its own number, so that code
// which names a field knows where to look; the program numbers its texts so that they seldom meet.
RT_INLINE uint32_t rt_first_node(uint32_t key) {
    return (key & 3) == KEY_TEXT ? key >> KEY_SHIFT : (uint32_t)(key * UINT64_C(0x9e3779b97f4a7c15) >> 36);
}
RT_INLINE uint32_t rt_node_stride(uint32_t key) { return (uint32_t)(key * UINT64_C(0xd6e8feb86659fd93) >> 36) | 1; }

RT_INLINE uint32_t rt_room_among(uint32_t nodes) { return nodes - (nodes + 3) / 4; }

// The nodes that this many keys need.
RT_INLINE uint32_t rt_nodes_for(uint32_t keys) {
    uint32_t nodes = keys ? 2 : 0;
    while (rt_room_among(nodes) < keys) nodes *= 2;
    return nodes;
}
