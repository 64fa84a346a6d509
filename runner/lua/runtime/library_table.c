// Lua's `table`, as runner/lua/sandbox/core/library_guards.c and library_order.c have it. Like Lua's, these functions
// go through a table's metamethods; each has a quicker way for a plain list.
#include "runner/lua/runtime/arguments.h"
#include "runner/lua/runtime/sorting.h"
#include "runner/lua/runtime/texts.h"

static inline RtValue entry(Runtime *rt, RtValue list, int64_t index) {
    return rt_get_index(rt, list, (uint64_t)index, rt_mode(rt));
}

static inline void set_entry(Runtime *rt, RtValue list, int64_t index, RtValue value) {
    rt_set(rt, list, rt_integer(index), value, rt_mode(rt));
}

static inline int64_t length_of(Runtime *rt, RtValue list) {
    if (rt_is_sequence(list)) return rt_as_table(list)->size;
    rt_check_table(rt, list);
    RtValue length = rt_length(rt, list, rt_mode(rt));
    if (length.tag != TAG_INTEGER || length.bits >= INT32_MAX) rt_fault(rt);
    return rt_as_integer(length);
}

// The interpreter charges an eighth of an instruction for each entry.
static inline void pay_for_entries(Runtime *rt, int64_t first, int64_t last) {
    if (last >= first) rt_spend(rt, (int64_t)(((uint64_t)last - (uint64_t)first) / 8 + 1));
}

static inline bool is_writable_sequence(Runtime *rt, RtValue list) {
    return rt_is_sequence(list) && rt_check_writable(rt, list);
}

static inline bool can_push(const Runtime *rt, RtValue list, RtValue value) {
    return rt_is_sequence(list) && rt_can_store(list, value, rt->side) && value.tag != TAG_NIL;
}

RtValue rt_table_insert(Runtime *rt, const RtValue *arguments, int count) {
    RtValue list = ARGUMENT(0);
    if (count == 2 && can_push(rt, list, arguments[1])) {
        rt_push_entry(rt, rt_as_table(list), arguments[1]);
        return rt_none(rt);
    }
    int64_t length = length_of(rt, list), place = count == 3 ? rt_check_integer(rt, arguments[1]) : length + 1;
    if (count < 2 || count > 3 || place < 1 || place > length + 1) rt_fault(rt);
    RtValue value = arguments[count - 1];
    pay_for_entries(rt, place, length);
    if (place <= length && is_writable_sequence(rt, list)) {
        set_entry(rt, list, length + 1, entry(rt, list, length));
        RtSlot *array = rt_as_table(list)->array;
        memmove(array + place, array + place - 1, (size_t)(length - place) * sizeof *array);
    } else {
        for (int64_t at = length; at >= place; at--) set_entry(rt, list, at + 1, entry(rt, list, at));
    }
    set_entry(rt, list, place, value);
    return rt_none(rt);
}

void rt_append_slowly(Runtime *rt, RtValue list, RtValue value) {
    if (can_push(rt, list, value))
        rt_push_entry(rt, rt_as_table(list), value);
    else
        rt_table_insert(rt, (RtValue[]){list, value}, 2);
}

RtValue rt_table_remove(Runtime *rt, const RtValue *arguments, int count) {
    RtValue list = ARGUMENT(0);
    int64_t length = length_of(rt, list), place = rt_optional_integer(rt, ARGUMENT(1), length);
    if (place != length && (place < 1 || place > length + 1)) rt_fault(rt);
    RtValue removed = entry(rt, list, place);
    pay_for_entries(rt, place + 1, length);
    if (place >= 1 && place <= length && is_writable_sequence(rt, list))
        return rt_one(rt, rt_take_out(rt_as_table(list), (uint32_t)place - 1));
    for (int64_t at = place + 1; at <= length; at++) set_entry(rt, list, at - 1, entry(rt, list, at));
    set_entry(rt, list, MAX(place, length), rt_nil());
    return rt_one(rt, removed);
}

static void move_in_lists(Runtime *rt, const RtTable *from, int64_t first, int64_t count, RtTable *into, int64_t to) {
    for (int64_t at = 0; rt->side == SIDE_BOT && at < count; at++)
        if (!rt_is_storable(rt_load(&from->array[first + at]), SIDE_BOT))
            rt_check_kept(rt, rt_load(&from->array[first + at]));
    if (to + count > into->capacity) rt_reserve(rt, into, (uint32_t)MAX(to + count, 2 * (int64_t)into->size));
    memmove(into->array + to, from->array + first, (size_t)count * sizeof(RtSlot));
    if (!(from->access.flags & FLAG_FLAT)) into->access.flags &= (uint8_t)~FLAG_FLAT;
    into->size = MAX(into->size, (uint32_t)(to + count));
}

RtValue rt_table_move(Runtime *rt, const RtValue *arguments, int count) {
    RtValue from = ARGUMENT(0), into = ARGUMENT(4).tag == TAG_NIL ? from : arguments[4];
    int64_t first = rt_check_integer(rt, ARGUMENT(1)), last = rt_check_integer(rt, ARGUMENT(2)),
            to = rt_check_integer(rt, ARGUMENT(3));
    rt_check_table(rt, from);
    rt_check_table(rt, into);
    if (first != (int32_t)first || last != (int32_t)last || to != (int32_t)to)
        rt_give_up(rt, "it moves entries with huge numbers");
    pay_for_entries(rt, first, last);
    if (rt_is_sequence(from) && first >= 1 && first <= last && last <= rt_as_table(from)->size && to >= 1 &&
        to <= rt_as_table(into)->size + 1 && is_writable_sequence(rt, into)) {
        move_in_lists(rt, rt_as_table(from), first - 1, last - first + 1, rt_as_table(into), to - 1);
        return rt_one(rt, into);
    }
    bool upwards = last < first || to > last || to <= first ||
                   (ARGUMENT(4).tag != TAG_NIL && !rt_equal(rt, from, into, rt_mode(rt)));
    for (int64_t done = 0; done <= last - first; done++) {
        int64_t offset = upwards ? done : last - first - done;
        set_entry(rt, into, to + offset, entry(rt, from, first + offset));
    }
    return rt_one(rt, into);
}

typedef struct {
    RtValue list, separator;
    int64_t first, last;
} Joining;

static Joining read_joining(Runtime *rt, const RtValue *arguments, int count) {
    int64_t length = length_of(rt, ARGUMENT(0));
    // The interpreter would ask for the length twice.
    if (rt_as_table(arguments[0])->meta && rt_metamethod(rt_as_table(arguments[0])->meta, TEXT_LEN).tag != TAG_NIL)
        rt_give_up(rt, "it joins a table that has __len");
    Joining joining = {arguments[0], ARGUMENT(1).tag == TAG_NIL ? rt_text(TEXT_EMPTY) : rt_check_text(rt, arguments[1]),
                       rt_optional_integer(rt, ARGUMENT(2), 1), rt_optional_integer(rt, ARGUMENT(3), length)};
    if (joining.last == INT64_MAX) rt_fault(rt);
    pay_for_entries(rt, joining.first, joining.last);
    return joining;
}

RtValue rt_table_concat(Runtime *rt, const RtValue *arguments, int count) {
    Joining joining = read_joining(rt, arguments, count);
    size_t start = host_of(rt)->scratch->len;
    for (int64_t at = joining.first; at <= joining.last; at++) {
        rt_append_scalar(rt, entry(rt, joining.list, at));
        if (at < joining.last && joining.separator.bits != TEXT_EMPTY) rt_append_scalar(rt, joining.separator);
    }
    return rt_one(rt, rt_take_text(rt, start));
}

// Of a whole list of text, joined by text; else -1.
static inline int64_t joined_length(const Runtime *rt, const RtValue *arguments, int count) {
    if (count != 2 || !rt_is_sequence(arguments[0]) || arguments[1].tag != TAG_TEXT) return -1;
    const RtTable *list = rt_as_table(arguments[0]);
    int64_t length = (int64_t)list->size * rt_as_text(rt, arguments[1])->length;
    for (const RtSlot *slot = list->array, *end = slot + list->size; slot < end; slot++) {
        if (RT_UNLIKELY(slot->tag != TAG_TEXT)) return -1;
        length += rt->texts[slot->bits].length;
    }
    return length;
}

RtValue rt_skip_table_concat(Runtime *rt, const RtValue *arguments, int count) {
    int64_t whole = joined_length(rt, arguments, count);
    if (RT_LIKELY(whole >= 0)) {
        pay_for_entries(rt, 1, rt_as_table(arguments[0])->size);
        return rt_one(rt, rt_unbuilt(rt, (uint64_t)whole));
    }
    Joining joining = read_joining(rt, arguments, count);
    uint64_t length = 0, separator = rt_length_bound(rt, joining.separator);
    for (int64_t at = joining.first; at <= joining.last; at++) {
        RtValue part = entry(rt, joining.list, at);
        if (!rt_is_joinable(part)) rt_fault(rt);
        length += rt_length_bound(rt, part) + separator;
    }
    return rt_one(rt, rt_unbuilt(rt, length));
}

RtValue rt_table_pack(Runtime *rt, const RtValue *arguments, int count) {
    RtTable *table = rt_table_with_room(rt, (uint32_t)count, 1);
    rt_set_list(rt, table, 0, arguments, count);
    rt_raw_set(rt, table, rt_text(TEXT_N), rt_integer(count));
    return rt_one(rt, rt_object(TAG_TABLE, table));
}

RtValue rt_table_unpack(Runtime *rt, const RtValue *arguments, int count) {
    RtValue list = ARGUMENT(0);
    if (count == 1 && rt_is_sequence(list) && rt_as_table(list)->size - 1 < MOST_RESULTS) {
        const RtTable *table = rt_as_table(list);
        rt->fuel -= table->size / 8;
        rt->result_count = (int)table->size;
        for (uint32_t at = 0; at < table->size; at++) rt->results[at] = rt_load(&table->array[at]);
        return rt_load(table->array);
    }
    int64_t first = rt_optional_integer(rt, ARGUMENT(1), 1);
    int64_t last = ARGUMENT(2).tag == TAG_NIL ? length_of(rt, list) : rt_check_integer(rt, arguments[2]);
    if (first > last) return rt_none(rt);
    int size = (int)MIN((uint64_t)last - (uint64_t)first, MOST_RESULTS) + 1;
    pay_for_entries(rt, first, last);
    RtValue *values = rt_push(rt, size);
    for (int at = 0; at < size; at++) values[at] = entry(rt, list, first + at);
    host_of(rt)->stack_top = values;
    return rt_return(rt, values, size);
}

static bool naturally_before(Runtime *rt, RtValue a, RtValue b, RtValue context G_GNUC_UNUSED) {
    return rt_compare(rt, TEXT_LT, a, b, rt_mode(rt));
}

static bool asked_before(Runtime *rt, RtValue a, RtValue b, RtValue function) {
    return rt_is_true(rt_invoke(rt, function, (RtValue[]){a, b}, 2));
}

// Where they lie, since nothing can fail or look at them on the way. False for any other list.
static inline bool sort_few_integers(Runtime *rt, RtValue list) {
    enum { FEW = 12 };
    if (!rt_is_sequence(list) || rt_as_table(list)->size > FEW || !is_writable_sequence(rt, list)) return false;
    RtSlot *first = rt_as_table(list)->array, *end = first + rt_as_table(list)->size;
    for (const RtSlot *slot = first; slot < end; slot++)
        if (slot->tag != TAG_INTEGER) return false;
    for (RtSlot *next = first + 1; next < end; next++) {
        uint64_t bits = next->bits;
        RtSlot *place = next;
        for (; place > first && (int64_t)place[-1].bits > (int64_t)bits; place--) place->bits = place[-1].bits;
        place->bits = bits;
    }
    return true;
}

RtValue rt_table_sort(Runtime *rt, const RtValue *arguments, int count) {
    RtValue list = ARGUMENT(0), function = ARGUMENT(1);
    if (function.tag != TAG_NIL && function.tag != TAG_CLOSURE && function.tag != TAG_BUILTIN) rt_fault(rt);
    int64_t length = length_of(rt, list);
    if (length < 2) return rt_none(rt);
    rt_spend(rt, length * g_bit_storage((gulong)length) / 2 + 1);
    if (function.tag == TAG_NIL && sort_few_integers(rt, list)) return rt_none(rt);
    RtSlot *values = rt_allocate(rt, (size_t)length * sizeof *values);
    if (rt_is_sequence(list))
        rt_copy_slots(values, rt_as_table(list)->array, (uint32_t)length);
    else
        for (int64_t at = 0; at < length; at++) rt_store(&values[at], entry(rt, list, at + 1));
    bool were_its_own = rt_is_sequence(list);
    rt_nest(rt);
    if (function.tag == TAG_NIL)
        rt_sort(rt, values, (uint32_t)length, naturally_before, function);
    else
        rt_sort(rt, values, (uint32_t)length, asked_before, function);
    host_of(rt)->nesting--;
    // The function may have changed the list.
    if (were_its_own && rt_as_table(list)->size == length && is_writable_sequence(rt, list))
        rt_copy_slots(rt_as_table(list)->array, values, (uint32_t)length);
    else
        for (int64_t at = 0; at < length; at++) set_entry(rt, list, at + 1, rt_load(&values[at]));
    return rt_none(rt);
}
