// Lua's basic functions, as runner/lua/sandbox/core/library.c and library_order.c have them.
#include "runner/lua/calls/params.h"
#include "runner/lua/runtime/arguments.h"
#include "runner/lua/runtime/handle.h"
#include "runner/lua/runtime/lazy_random.h"
#include "runner/lua/runtime/sorting.h"
#include "runner/lua/runtime/texts.h"

static RtValue check_any(Runtime *rt, const RtValue *arguments, int count, int nth) {
    if (nth >= count) rt_fault(rt);
    return arguments[nth];
}

// --- Errors

// What a pcall must put back.
struct Protection {
    jmp_buf landing;
    Protection *outer;
    RtSide side;
    RtValue error;
};

// A line of 0 is unknown. A bot's error is not the game's to catch.
static RT_LEAVES void raise_error(Runtime *rt, int function, int line, RtValue message, int64_t level) {
    RtHost *host = host_of(rt);
    if (!host->protection || host->protection->side != rt->side) rt_fault(rt);
    if (message.tag == TAG_TEXT && level > 0) {
        if (level > 1 || !line) rt_give_up(rt, "it catches an error that names the line of a caller");
        size_t start = host->scratch->len;
        g_string_append_printf(host->scratch, "%s:%d: ", program_function(host->program, function)->chunk, line);
        rt_append_scalar(rt, message);
        message = rt_take_text(rt, start);
    }
    host->protection->error = message;
    _longjmp(host->protection->landing, 1);
}

RtValue rt_call_at(Runtime *rt, int builtin, int function, int line, const RtValue *arguments, int count) {
    static const char FAILED[] = "assertion failed!";
    if (builtin == BUILTIN_globals_error)
        raise_error(rt, function, line, ARGUMENT(0), rt_optional_integer(rt, ARGUMENT(1), 1));
    if (rt_is_true(check_any(rt, arguments, count, 0))) return rt_return(rt, arguments, count);
    raise_error(rt, function, line, count > 1 ? arguments[1] : rt_intern(rt, FAILED, strlen(FAILED)), 1);
}

RtValue rt_globals_error(Runtime *rt, const RtValue *arguments, int count) {
    return rt_call_at(rt, BUILTIN_globals_error, 0, 0, arguments, count);
}

RtValue rt_globals_assert(Runtime *rt, const RtValue *arguments, int count) {
    return rt_call_at(rt, BUILTIN_globals_assert, 0, 0, arguments, count);
}

// A function pays for its instructions as it returns, so those that an error cut short pay here.
static void land(Runtime *rt, int32_t stack_left) {
    rt_spend(rt, (int64_t)((stack_left - rt->stack_left) / FRAME_SLOTS + 1) *
                     (host_of(rt)->program->longest + LOOP_CREDIT));
    rt->stack_left = stack_left;
}

// Leaves true and the results, or false and the error after the handler, if there is one, has seen it.
static RtValue call_protected(Runtime *rt, RtValue function, RtValue handler, const RtValue *arguments, int count) {
    RtHost *host = host_of(rt);
    Protection protection = {.outer = host->protection, .side = rt->side};
    RtValue *stack_top = host->stack_top;
    Frame *frame = host->frame;
    const int32_t stack_left = rt->stack_left;
    const int nesting = host->nesting;
    const size_t scratch = host->scratch->len;
    host->protection = &protection;
    if (_setjmp(protection.landing) == 0) {
        rt->results[0] = rt_call(rt, function, arguments, count);
        host->protection = protection.outer;
        return rt_prepend_results(rt, (RtValue[]){rt_boolean(true)}, 1);
    }
    RtValue error = host->protection->error;
    host->protection = protection.outer;
    host->stack_top = stack_top;
    host->frame = frame;
    host->nesting = nesting;
    host->scratch->len = scratch;
    land(rt, stack_left);
    if (handler.tag != TAG_NIL) error = rt_call(rt, handler, &error, 1);
    return rt_return(rt, (RtValue[]){rt_boolean(false), error}, 2);
}

RtValue rt_globals_pcall(Runtime *rt, const RtValue *arguments, int count) {
    return call_protected(rt, check_any(rt, arguments, count, 0), rt_nil(), arguments + 1, count - 1);
}

RtValue rt_globals_xpcall(Runtime *rt, const RtValue *arguments, int count) {
    if (ARGUMENT(1).tag != TAG_CLOSURE && ARGUMENT(1).tag != TAG_BUILTIN) rt_fault(rt);
    return call_protected(rt, arguments[0], arguments[1], arguments + 2, count - 2);
}

// --- Going through tables

RtValue rt_hidden_next_index(Runtime *rt, const RtValue *arguments, int count) {
    RtValue index = rt_value(TAG_INTEGER, (uint64_t)rt_check_integer(rt, ARGUMENT(1)) + 1);
    RtValue value = rt_get(rt, ARGUMENT(0), index, rt_mode(rt));
    return value.tag == TAG_NIL ? rt_one(rt, value) : rt_return(rt, (RtValue[]){index, value}, 2);
}

RtValue rt_globals_ipairs(Runtime *rt, const RtValue *arguments, int count) {
    RtValue iterator = rt_value(TAG_BUILTIN, BUILTIN_hidden_next_index);
    return rt_return(rt, (RtValue[]){iterator, check_any(rt, arguments, count, 0), rt_integer(0)}, 3);
}

// The upvalues of what `pairs` returns. The keys are a list or, for a table that is itself a list, just its length.
enum { PAIRS_TABLE, PAIRS_KEYS, PAIRS_DONE, PAIRS_UPVALUES };

static RtValue next_pair(Runtime *rt, RtClosure *self, const RtValue *arguments G_GNUC_UNUSED,
                         int count G_GNUC_UNUSED) {
    RtValue keys = self->upvalues[PAIRS_KEYS];
    uint64_t end = keys.tag == TAG_TABLE ? rt_as_table(keys)->size : keys.bits;
    for (uint64_t done = self->upvalues[PAIRS_DONE].bits; done < end; done++) {
        RtValue key =
            keys.tag == TAG_TABLE ? rt_load(&rt_as_table(keys)->array[done]) : rt_value(TAG_INTEGER, done + 1);
        rt->results[1] = rt_raw_get(rt_as_table(self->upvalues[PAIRS_TABLE]), key);
        rt->fuel--;
        if (rt->results[1].tag == TAG_NIL) continue;
        self->upvalues[PAIRS_DONE].bits = done + 1;
        rt->result_count = 2;
        return key;
    }
    return rt_one(rt, rt_nil());
}

RtValue rt_globals_pairs(Runtime *rt, const RtValue *arguments, int count) {
    enum { FREE_KEYS = 16, BYTES_FOR_A_KEY = 8 };
    RtValue object = ARGUMENT(0);
    const RtTable *table = rt_check_table(rt, object);
    RtValue method = rt_metamethod(table->meta, TEXT_PAIRS);
    if (method.tag != TAG_NIL) {
        RtValue first = rt_call(rt, method, &object, 1);
        return rt_return(rt, (RtValue[]){first, rt_later_result(rt, 1), rt_later_result(rt, 2)}, 3);
    }
    RtValue keys = rt_integer(table->size);
    if (rt_is_list(table)) {
        rt_spend(rt, table->size + table->mask / 8);
        if (table->size > FREE_KEYS) rt_count_memory(rt, (size_t)table->size * BYTES_FOR_A_KEY);
    } else {
        keys = rt_object(TAG_TABLE, rt_sorted_keys(rt, table));
    }
    RtClosure *iterator = rt_new_closure(rt, next_pair, NATIVE_FUNCTION, PAIRS_UPVALUES, rt->side);
    iterator->upvalues[PAIRS_TABLE] = object;
    iterator->upvalues[PAIRS_KEYS] = keys;
    iterator->upvalues[PAIRS_DONE] = rt_integer(0);
    return rt_return(rt, (RtValue[]){rt_object(TAG_CLOSURE, iterator), object}, 2);
}

RtValue rt_open_pairs(Runtime *rt, const RtValue *arguments, int count) {
    RtValue object = ARGUMENT(0);
    const RtTable *table = rt_check_table(rt, object);
    if (table->size > SHORT_ARRAY || (table->meta && table->meta->names & rt_name_bit(TEXT_PAIRS)))
        return rt_globals_pairs(rt, arguments, count);
    RtSlot *keys = rt_allocate(rt, (rt_most_keys(table) + 1) * sizeof *keys);
    uint32_t listed = rt_list_keys(rt, table, keys);
    keys[listed] = (RtSlot){0};
    rt->fuel -= listed;
    rt->results[1] = object;
    rt->result_count = 2;
    return rt_object(TAG_CURSOR, keys);
}

// The least key above the given one.
RtValue rt_globals_next(Runtime *rt, const RtValue *arguments, int count) {
    const RtTable *table = rt_check_table(rt, ARGUMENT(0));
    RtValue given = ARGUMENT(1), best = rt_nil();
    rt_spend(rt, (table->size + rt_node_count(table)) / 4 + 1);
    FOR_EACH_ENTRY (at, table) {
        RtValue key = rt_key_at(table, at);
        if ((given.tag == TAG_NIL || rt_key_before(rt, given, key)) &&
            (best.tag == TAG_NIL || rt_key_before(rt, key, best)))
            best = key;
    }
    return best.tag == TAG_NIL ? rt_one(rt, best) : rt_return(rt, (RtValue[]){best, rt_raw_get(table, best)}, 2);
}

// --- Metatables and raw access

RtValue rt_globals_getmetatable(Runtime *rt, const RtValue *arguments, int count) {
    RtValue object = check_any(rt, arguments, count, 0);
    if (object.tag == TAG_TEXT || object.tag == TAG_HANDLE) return rt_one(rt, rt_boolean(false));
    const RtTable *meta = object.tag == TAG_TABLE ? rt_check_table(rt, object)->meta : NULL;
    if (!meta) return rt_one(rt, rt_nil());
    if (rt_metamethod(meta, TEXT_INDEX).tag == TAG_BUILTIN) rt_give_up(rt, "it reads the metatable of the parameters");
    RtValue stand_in = rt_metamethod(meta, TEXT_METATABLE);
    return rt_one(rt, stand_in.tag == TAG_NIL ? rt_object(TAG_TABLE, meta) : stand_in);
}

RtValue rt_globals_setmetatable(Runtime *rt, const RtValue *arguments, int count) {
    RtTable *table = rt_check_writable(rt, ARGUMENT(0));
    RtTable *meta = ARGUMENT(1).tag == TAG_NIL ? NULL : rt_check_table(rt, arguments[1]);
    if (rt_metamethod(table->meta, TEXT_METATABLE).tag != TAG_NIL || rt_metamethod(meta, TEXT_GC).tag != TAG_NIL ||
        rt_metamethod(meta, TEXT_MODE).tag != TAG_NIL)
        rt_fault(rt);
    if (meta && !rt_is_storable(arguments[1], rt->side)) rt_check_kept(rt, arguments[1]);
    table->meta = meta;
    return rt_one(rt, arguments[0]);
}

RtValue rt_globals_rawequal(Runtime *rt, const RtValue *arguments, int count) {
    RtValue other = check_any(rt, arguments, count, 1);
    if (rt_both(TAG_LAZY_RANDOM, arguments[0], other)) rt_admit_equality(rt, arguments[0], other);
    return rt_one(rt, rt_boolean(rt_raw_equal(rt, arguments[0], other, rt->side)));
}

RtValue rt_globals_rawget(Runtime *rt, const RtValue *arguments, int count) {
    return rt_one(rt, rt_raw_get(rt_check_table(rt, ARGUMENT(0)), check_any(rt, arguments, count, 1)));
}

RtValue rt_globals_rawlen(Runtime *rt, const RtValue *arguments, int count) {
    if (ARGUMENT(0).tag == TAG_TEXT) return rt_one(rt, rt_integer(rt_as_text(rt, arguments[0])->length));
    RtTable bare = *rt_check_table(rt, ARGUMENT(0));
    bare.meta = NULL;
    return rt_one(rt, rt_length_slowly(rt, rt_object(TAG_TABLE, &bare)));
}

RtValue rt_globals_rawset(Runtime *rt, const RtValue *arguments, int count) {
    RtValue value = check_any(rt, arguments, count, 2);
    RtTable *table = rt_check_writable(rt, arguments[0]);
    for (int nth = 1; nth <= 2; nth++)
        if (!rt_is_storable(arguments[nth], rt->side)) rt_check_kept(rt, arguments[nth]);
    rt_raw_set(rt, table, arguments[1], value);
    return rt_one(rt, arguments[0]);
}

bool rt_is_slip_for_param(const Runtime *rt, RtValue key) {
    return key.tag == TAG_TEXT &&
           params_find_slip(((const RtHost *)rt)->table->plan->game->params, rt_as_text(rt, key)->bytes);
}

RtValue rt_hidden_guard_params(Runtime *rt, const RtValue *arguments, int count) {
    if (rt_is_slip_for_param(rt, ARGUMENT(1))) rt_fault(rt);
    return rt_none(rt);
}

// --- Values

RtValue rt_globals_select(Runtime *rt, const RtValue *arguments, int count) {
    if (ARGUMENT(0).tag == TAG_TEXT && *rt_as_text(rt, arguments[0])->bytes == '#')
        return rt_one(rt, rt_integer(count - 1));
    int64_t first = rt_check_integer(rt, ARGUMENT(0));
    first = first < 0 ? count + first : MIN(first, count);
    if (first < 1) rt_fault(rt);
    return rt_return(rt, arguments + first, count - (int)first);
}

static RtValue parse_in_base(const RtText *text, int64_t base) {
    static const char SPACES[] = " \f\n\r\t\v";
    const char *at = text->bytes + strspn(text->bytes, SPACES);
    bool negative = *at == '-';
    at += *at == '-' || *at == '+';
    uint64_t number = 0;
    if (!g_ascii_isalnum(*at)) return rt_nil();
    for (; g_ascii_isalnum(*at); at++) {
        int digit = g_ascii_isdigit(*at) ? *at - '0' : g_ascii_toupper(*at) - 'A' + 10;
        if (digit >= base) return rt_nil();
        number = number * (uint64_t)base + (uint64_t)digit;
    }
    return at + strspn(at, SPACES) == text->bytes + text->length ? rt_value(TAG_INTEGER, negative ? 0 - number : number)
                                                                 : rt_nil();
}

RtValue rt_globals_tonumber(Runtime *rt, const RtValue *arguments, int count) {
    RtValue value = check_any(rt, arguments, count, 0);
    if (ARGUMENT(1).tag != TAG_NIL) {
        int64_t base = rt_check_integer(rt, arguments[1]);
        if (value.tag != TAG_TEXT || base < 2 || base > 36) rt_fault(rt);
        rt_spend(rt, rt_as_text(rt, value)->length / 16);
        return rt_one(rt, parse_in_base(rt_as_text(rt, value), base));
    }
    if (value.tag == TAG_TEXT) value = rt_parse_number(rt_as_text(rt, value));
    if (value.tag == TAG_LAZY_RANDOM) return rt_one(rt, value);
    if (value.tag == TAG_FAILED) rt_give_up(rt, "it gives very long text to tonumber");
    return rt_one(rt, rt_is_number(value) ? value : rt_nil());
}

RtValue rt_globals_tostring(Runtime *rt, const RtValue *arguments, int count) {
    return rt_one(rt, rt_tostring(rt, check_any(rt, arguments, count, 0)));
}

RtValue rt_globals_type(Runtime *rt, const RtValue *arguments, int count) {
    return rt_one(rt, rt_quick_type(rt, check_any(rt, arguments, count, 0)));
}

// Nobody listens. But the text is paid for, __tostring is called, and in a game a table gets its number for the step,
// which no compiled trial goes on to read.
RtValue rt_globals_print(Runtime *rt, const RtValue *arguments, int count) {
    for (int at = 0; at < count; at++) {
        RtValue value = arguments[at];
        if (value.tag == TAG_TABLE && rt_metamethod(rt_as_table(value)->meta, TEXT_TOSTRING).tag != TAG_NIL)
            value = rt_tostring(rt, value);
        rt_spend(rt, (int64_t)rt_length_bound(rt, value) + 1);
    }
    return rt_none(rt);
}
