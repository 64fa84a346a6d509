// The slow paths of operations.h: coercions and metamethods.
#include "runner/lua/runtime/arguments.h"
#include "runner/lua/runtime/handle.h"
#include "runner/lua/runtime/lazy_random.h"
#include "runner/lua/runtime/tables.h"
#include "runner/lua/runtime/texts.h"

#include <math.h>

enum { LONGEST_CHAIN = 100, BYTES_FOR_FUEL = 64 };

static const RtValue FAILED = {0, TAG_FAILED};

static inline const RtSlot *node_of_name(const RtTable *table, uint64_t text) {
    static const RtSlot absent;
    if (!(table->names & rt_name_bit(text))) return &absent;
    uint32_t key = rt_text_key(text);
    const RtSlot *node = &table->nodes[text & table->mask];
    for (uint32_t at = (uint32_t)text; node->key != key && node->key != KEY_NONE;
         node = &table->nodes[at & table->mask])
        at += rt_node_stride(key);
    return node;
}

RtValue rt_find_own_name(const RtTable *table, uint64_t text) { return rt_load(node_of_name(table, text)); }

RtValue rt_metamethod(const RtTable *meta, uint32_t name) {
    return meta ? rt_load(node_of_name(meta, name)) : rt_nil();
}

static RtValue metamethod_of(RtValue value, uint32_t name) {
    return value.tag == TAG_TABLE ? rt_metamethod(rt_as_table(value)->meta, name) : rt_nil();
}

static bool is_function(RtValue value) { return value.tag == TAG_CLOSURE || value.tag == TAG_BUILTIN; }

bool rt_float_to_integer(double real, int64_t *integer) {
    if (!(real >= -0x1p63 && real < 0x1p63)) return false;
    *integer = (int64_t)real;
    return (double)*integer == real;
}

// Follows __index as far as it is tables. Where it ends at a function, that is given and `object` is its argument.
static RtValue follow_index(const Runtime *rt, RtValue *object, RtValue key, bool *is_handler) {
    *is_handler = false;
    for (int hops = 0; hops < LONGEST_CHAIN; hops++) {
        if (object->tag == TAG_TEXT) *object = rt->side == SIDE_BOT ? rt->seat->string_methods : rt->string_methods;
        if (object->tag == TAG_HANDLE) *object = ((const RtHost *)rt)->methods;
        if (object->tag != TAG_TABLE) break;
        const RtTable *table = rt_as_table(*object);
        RtValue value = rt_raw_get(table, key);
        if (value.tag != TAG_NIL || !table->meta) return value;
        // What a partial view lacks, the script never names.
        if (table->access.flags & FLAG_PARTIAL) return rt_raw_get(table->meta, key).tag == TAG_NIL ? value : FAILED;
        RtValue handler = rt_metamethod(table->meta, TEXT_INDEX);
        *is_handler = is_function(handler);
        if (handler.tag == TAG_NIL || *is_handler) return handler;
        *object = handler;
    }
    return FAILED;
}

RtValue rt_find_name(const RtTable *table, uint64_t text) {
    for (int hops = 0; hops < LONGEST_CHAIN; hops++) {
        const RtSlot *node = node_of_name(table, text);
        if (node->tag != TAG_NIL || !table->meta) return rt_load(node);
        const RtSlot *handler = node_of_name(table->meta, TEXT_INDEX);
        if (handler->tag != TAG_TABLE) break;
        table = rt_as_table(rt_load(handler));
    }
    return FAILED;
}

RtValue rt_get_purely(const Runtime *rt, RtValue object, RtValue key) {
    if (object.tag == TAG_TABLE && !rt_as_table(object)->meta) return rt_raw_get(rt_as_table(object), key);
    bool is_handler;
    RtValue value = follow_index(rt, &object, key, &is_handler);
    if (!is_handler) return value;
    bool is_guard = value.tag == TAG_BUILTIN && value.bits == BUILTIN_hidden_guard_params;
    return is_guard && !rt_is_slip_for_param(rt, key) ? rt_nil() : FAILED;
}

RtValue rt_get_slowly(Runtime *rt, RtValue object, RtValue key) {
    if (object.tag == TAG_TABLE && !rt_as_table(object)->meta) return rt_raw_get(rt_as_table(object), key);
    bool is_handler;
    RtValue value = follow_index(rt, &object, key, &is_handler);
    if (value.tag == TAG_FAILED) rt_check_table(rt, object);
    return is_handler ? rt_call(rt, value, (RtValue[]){object, key}, 2) : rt_succeeded(rt, value);
}

static G_GNUC_NO_INLINE void follow_newindex(Runtime *rt, RtValue object, RtValue key, RtValue value) {
    for (int hops = 0; hops < LONGEST_CHAIN; hops++) {
        RtTable *table = rt_check_writable(rt, object);
        RtValue handler = rt_metamethod(table->meta, TEXT_NEWINDEX);
        if (handler.tag == TAG_NIL || rt_raw_get(table, key).tag != TAG_NIL) {
            if (!rt_is_storable(key, rt->side)) rt_check_kept(rt, key);
            if (!rt_is_storable(value, rt->side)) rt_check_kept(rt, value);
            rt_raw_set(rt, table, key, value);
            return;
        }
        if (is_function(handler)) {
            rt_call(rt, handler, (RtValue[]){object, key, value}, 3);
            return;
        }
        object = handler;
    }
    rt_fault(rt);
}

// Whether the script's store is sure to be a raw one.
static inline bool stores_raw(const Runtime *rt, RtValue object, RtValue value) {
    const RtTable *table = rt_as_table(object);
    return rt_can_store(object, value, rt->side) &&
           (!table->meta || !(table->meta->names & rt_name_bit(TEXT_NEWINDEX) || table->access.flags & FLAG_PARTIAL));
}

void rt_set_slowly(Runtime *rt, RtValue object, RtValue key, RtValue value) {
    RtTable *table = rt_as_table(object);
    if (RT_UNLIKELY(!stores_raw(rt, object, value) || !rt_is_scalar(key)))
        follow_newindex(rt, object, key, value);
    else if (key.tag == TAG_TEXT)
        rt_set_name(rt, table, key.bits, value);
    else if (key.tag == TAG_INTEGER && key.bits - 1 == table->size && !table->gaps && value.tag != TAG_NIL)
        rt_push_entry(rt, table, value);
    else
        rt_raw_set(rt, table, key, value);
}

double rt_float_modulo(double a, double b) {
    double rest = fmod(a, b);
    return (rest > 0 && b < 0) || (rest < 0 && b > 0) ? rest + b : rest;
}

double rt_float_power(double a, double b) { return pow(a, b); }

// Text counts as its number in arithmetic, but not in Lua 5.4.4's bit operations, so those are left to Lua.
RtValue rt_compute_purely(const Runtime *rt, int operation, RtValue a, RtValue b) {
    int64_t whole_a, whole_b;
    uint64_t bits;
    if (rt_is_bitwise(operation))
        return rt_read_whole(a, &whole_a) && rt_read_whole(b, &whole_b) &&
                       rt_compute_integers(operation, (uint64_t)whole_a, (uint64_t)whole_b, &bits)
                   ? rt_value(TAG_INTEGER, bits)
                   : FAILED;
    if (a.tag == TAG_TEXT) a = rt_parse_number(rt_as_text(rt, a));
    if (b.tag == TAG_TEXT) b = rt_parse_number(rt_as_text(rt, b));
    if (!rt_both_numbers(a, b)) return FAILED;
    if (!rt_both(TAG_INTEGER, a, b) || operation == TEXT_DIV || operation == TEXT_POW)
        return rt_float(rt_compute_floats(operation, rt_real(a), rt_real(b)));
    return rt_compute_integers(operation, a.bits, b.bits, &bits) ? rt_value(TAG_INTEGER, bits) : FAILED;
}

static RtValue call_either(Runtime *rt, int operation, RtValue a, RtValue b) {
    RtValue method = metamethod_of(a, (uint32_t)operation);
    if (method.tag == TAG_NIL) method = metamethod_of(b, (uint32_t)operation);
    return rt_call(rt, method, (RtValue[]){a, b}, 2);
}

RtValue rt_compute_slowly(Runtime *rt, int operation, RtValue a, RtValue b) {
    if (a.tag == TAG_LAZY_RANDOM || b.tag == TAG_LAZY_RANDOM) return rt_compute_lazy(rt, operation, a, b);
    RtValue result = rt_compute_purely(rt, operation, a, b);
    return result.tag == TAG_FAILED ? call_either(rt, operation, a, b) : result;
}

// What rounding to a double takes from a number. Each step is exact, since an integer less its low 11 bits fits in one.
static double rounding_loss(RtValue number) {
    if (number.tag != TAG_INTEGER) return 0;
    int64_t low = rt_as_integer(number) & 0x7ff;
    return (double)(rt_as_integer(number) - low) - rt_real(number) + (double)low;
}

RtValue rt_compare_purely(const Runtime *rt, int operation, RtValue a, RtValue b) {
    if (rt_both(TAG_TEXT, a, b)) return rt_boolean(rt_text_order(rt, a, b) < (operation == TEXT_LE));
    if (!rt_both_numbers(a, b)) return FAILED;
    double one = rt_real(a), other = rt_real(b);
    if (one == other) {
        one = rounding_loss(a);
        other = rounding_loss(b);
    }
    return rt_boolean(operation == TEXT_EQ ? one == other : operation == TEXT_LT ? one < other : one <= other);
}

bool rt_compare_slowly(Runtime *rt, int operation, RtValue a, RtValue b) {
    if (a.tag == TAG_LAZY_RANDOM || b.tag == TAG_LAZY_RANDOM) return rt_lazy_is_less(rt, a, b);
    if (a.tag == TAG_TEXT) rt_spend(rt, rt_as_text(rt, a)->length / BYTES_FOR_FUEL);
    RtValue result = rt_compare_purely(rt, operation, a, b);
    if (result.tag != TAG_FAILED) return rt_is_true(result);
    bool has_method =
        metamethod_of(a, (uint32_t)operation).tag != TAG_NIL || metamethod_of(b, (uint32_t)operation).tag != TAG_NIL;
    return (has_method || operation != TEXT_EQ) && rt_is_true(call_either(rt, operation, a, b));
}

bool rt_equal_slowly(Runtime *rt, RtValue a, RtValue b) {
    if (RT_UNLIKELY(rt_both(TAG_LAZY_RANDOM, a, b))) rt_admit_equality(rt, a, b);
    return rt_equal(rt, a, b, rt_mode(rt));
}

RtValue rt_length_slowly(Runtime *rt, RtValue value) {
    if (value.tag == TAG_TEXT) return rt_integer(rt_as_text(rt, value)->length);
    const RtTable *table = rt_check_table(rt, value);
    RtValue method = rt_metamethod(table->meta, TEXT_LEN);
    if (method.tag != TAG_NIL) return rt_call(rt, method, (RtValue[]){value, value}, 2);
    if (table->gaps)
        rt_give_up(rt, "it takes the length of a table that has a gap in its numbered entries; take entries out with "
                       "table.remove");
    return rt_integer(table->size);
}

static bool is_printable(RtValue value) { return value.tag == TAG_TEXT || rt_is_number(value); }

// Lua joins from the right, each run of text and numbers at once.
RtValue rt_concat(Runtime *rt, const RtValue *parts, int count) {
    RtValue joined = parts[--count];
    while (count > 0) {
        int first = count;
        while (first > 0 && is_printable(joined) && is_printable(parts[first - 1])) first--;
        if (first == count) {
            if (joined.tag == TAG_UNBUILT || parts[--count].tag == TAG_UNBUILT)
                rt_give_up(rt, "it joins a table to the text of t:say");
            joined = call_either(rt, TEXT_CONCAT, parts[count], joined);
            continue;
        }
        size_t start = host_of(rt)->scratch->len;
        for (int at = first; at < count; at++) rt_append_scalar(rt, parts[at]);
        rt_append_scalar(rt, joined);
        joined = rt_take_text(rt, start);
        count = first;
    }
    return rt_one(rt, joined);
}

RtValue rt_for_limit(Runtime *rt, RtValue limit, int64_t step) {
    if (limit.tag == TAG_TEXT) limit = rt_parse_number(rt_as_text(rt, limit));
    if (limit.tag == TAG_INTEGER) return limit;
    if (limit.tag != TAG_FLOAT) rt_fault(rt);
    double real = rt_as_float(limit);
    int64_t whole;
    if (rt_float_to_integer(step < 0 ? ceil(real) : floor(real), &whole)) return rt_integer(whole);
    if (real > 0) return step < 0 ? rt_nil() : rt_integer(INT64_MAX);
    return step > 0 ? rt_nil() : rt_integer(INT64_MIN);
}
