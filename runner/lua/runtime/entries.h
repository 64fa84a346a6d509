// Reading and writing the entries of tables, in the manner of operations.h.
#pragma once

#include "runner/lua/runtime/operations.h"

// The pure forms give TAG_FAILED where they would have to call a function or give up.
RT_PURE RtValue rt_get_purely(const Runtime *rt, RtValue object, RtValue key);
RT_PURE RtValue rt_find_name(const RtTable *table, uint64_t text);       // likewise, and quicker for what it does
RT_PURE RtValue rt_find_own_name(const RtTable *table, uint64_t text);   // raw
RT_PURE RtValue rt_find_integer(const RtTable *table, uint64_t integer); // among the nodes
RT_PURE RtValue rt_raw_get(const RtTable *table, RtValue key);
RtValue rt_get_slowly(Runtime *rt, RtValue object, RtValue key);
void rt_set_name(Runtime *rt, RtTable *table, uint64_t text, RtValue value); // raw, in a table that is writable
void rt_set_slowly(Runtime *rt, RtValue object, RtValue key, RtValue value);
RtValue rt_length_slowly(Runtime *rt, RtValue value);
void rt_set_list(Runtime *rt, RtTable *table, uint32_t offset, const RtValue *values, int count);

RT_INLINE RtValue rt_get_missed(Runtime *rt, RtValue object, RtValue key, RtMode mode) {
    if (mode & MODE_AT_ONCE) rt_be_surprised(rt);
    if (mode & MODE_PLAIN) {
        if (RT_UNLIKELY(object.tag != TAG_TABLE || rt_as_table(object)->meta)) rt_be_surprised(rt);
        return rt_raw_get(rt_as_table(object), key);
    }
    if (mode & MODE_METATABLES) return rt_get_slowly(rt, object, key);
    RtValue value = rt_get_purely(rt, object, key);
    // Fails for sure, but knows why.
    if (RT_UNLIKELY(value.tag == TAG_FAILED)) {
        rt_get_slowly(rt, object, key);
        rt_fault(rt);
    }
    return value;
}

// In tuned code, where the entry has always been in the first place that is looked at, and has had this tag.
RT_INLINE RtValue rt_assume_field(Runtime *rt, RtValue object, uint64_t text, RtTag tag) {
    const RtSlot *node = &rt_as_table(object)->nodes[text & rt_as_table(object)->mask];
    if (RT_UNLIKELY(node->key != rt_text_key(text)) || RT_UNLIKELY(node->tag != tag)) rt_be_surprised(rt);
    return rt_value(tag, node->bits);
}

RT_INLINE RtValue rt_assume_node(Runtime *rt, RtValue object, uint64_t text, uint32_t node, RtTag tag) {
    const RtTable *table = rt_as_table(object);
    if (RT_UNLIKELY(node > table->mask) || RT_UNLIKELY(table->nodes[node].key != rt_text_key(text)) ||
        RT_UNLIKELY(table->nodes[node].tag != tag))
        rt_be_surprised(rt);
    return rt_value(tag, table->nodes[node].bits);
}

RT_INLINE RtValue rt_assume_index(Runtime *rt, RtValue object, uint64_t index, RtTag tag) {
    const RtTable *table = rt_as_table(object);
    if (RT_UNLIKELY(index - 1 >= table->size) || RT_UNLIKELY(table->array[index - 1].tag != tag)) rt_be_surprised(rt);
    return rt_value(tag, table->array[index - 1].bits);
}

RT_INLINE RtValue rt_get_field(Runtime *rt, RtValue object, uint64_t text, RtMode mode) {
    if (RT_LIKELY(object.tag == TAG_TABLE)) {
        const RtTable *table = rt_as_table(object);
        const RtSlot *node = &table->nodes[text & table->mask];
        if (RT_LIKELY(node->key == rt_text_key(text) &&
                      (!(mode & MODE_METATABLES) || node->tag != TAG_NIL || !table->meta)))
            return rt_load(node);
        if (mode & MODE_AT_ONCE) rt_be_surprised(rt);
        if (!(table->names & rt_name_bit(text)) && !table->meta) return rt_nil();
        RtValue found = rt_find_name(table, text);
        if (RT_LIKELY(found.tag != TAG_FAILED)) return found;
    }
    return rt_get_missed(rt, object, rt_text((uint32_t)text), mode);
}

// Whether a node has this key or none, with no branch between the two.
RT_INLINE bool rt_settles(const RtSlot *node, uint32_t key) { return (uint64_t)(node->key ^ key) * node->key == 0; }

// With MODE_PLAIN, of a table. A free node holds nil, so whether a name is there need not be foreseen.
RT_INLINE RtValue rt_get_plain_field(Runtime *rt, RtValue object, uint64_t text) {
    const RtTable *table = rt_as_table(object);
    if (RT_UNLIKELY(table->meta)) rt_be_surprised(rt);
    const RtSlot *node = &table->nodes[text & table->mask];
    return RT_LIKELY(rt_settles(node, rt_text_key(text))) ? rt_load(node) : rt_find_own_name(table, text);
}

// Likewise. The array's entries all have this tag, or for TAG_NIL any.
RT_INLINE RtValue rt_get_plain_index(Runtime *rt, RtValue object, uint64_t index, RtTag tag) {
    const RtTable *table = rt_as_table(object);
    if (tag == TAG_NIL && RT_UNLIKELY(table->meta)) rt_be_surprised(rt);
    if (RT_LIKELY(index - 1 < table->size))
        return tag == TAG_NIL ? rt_load(&table->array[index - 1])
                              : rt_assume(rt, rt_load(&table->array[index - 1]), tag);
    if (RT_UNLIKELY(table->meta)) rt_be_surprised(rt);
    return RT_LIKELY(!table->mask) || index - 1 < table->capacity ? rt_nil() : rt_find_integer(table, index);
}

// Likewise: a turn of `ipairs`, whose entries all have this tag, or for TAG_NIL any. False at its end.
RT_INLINE bool rt_next_in_list(Runtime *rt, RtValue list, uint64_t done, RtTag tag, RtValue *value) {
    const RtTable *table = rt_as_table(list);
    if (done >= table->size) {
        if (RT_UNLIKELY(table->gaps) || RT_UNLIKELY(table->meta)) rt_be_surprised(rt);
        return false;
    }
    *value = rt_load(&table->array[done]);
    if (tag != TAG_NIL) *value = rt_assume(rt, *value, tag);
    if (RT_UNLIKELY(value->tag == TAG_NIL)) rt_be_surprised(rt);
    return true;
}

// In tuned code that has a frozen list's contents written in; see constants.h. It looks into each table only once.
RT_COLD void rt_recognise(Runtime *rt, RtTable *list, uint8_t constant, uint64_t fingerprint);

RT_INLINE void rt_assume_constant(Runtime *rt, RtValue list, uint8_t constant, uint64_t fingerprint) {
    RtTable *table = rt_as_table(rt_assume(rt, list, TAG_TABLE));
    if (RT_UNLIKELY(table->constant != constant)) rt_recognise(rt, table, constant, fingerprint);
}

// In tuned code, of a table: where the field has always been a function at this node of its class.
RT_INLINE RtValue rt_assume_method(Runtime *rt, RtValue object, uint64_t text, uint32_t node) {
    const RtTable *table = rt_as_table(object);
    if (RT_UNLIKELY(table->names & rt_name_bit(text)) || RT_UNLIKELY(!table->meta)) rt_be_surprised(rt);
    RtValue class = rt_assume_field(rt, rt_object(TAG_TABLE, table->meta), TEXT_INDEX, TAG_TABLE);
    return rt_assume_node(rt, class, text, node, TAG_CLOSURE);
}

// In tuned code, where the field has always been at this node. Reading it then waits for no sum.
RT_INLINE bool rt_has_at_node(const RtTable *table, uint64_t text, uint32_t node, RtMode mode) {
    return RT_LIKELY(node <= table->mask) && RT_LIKELY(table->nodes[node].key == rt_text_key(text)) &&
           RT_LIKELY(!(mode & MODE_METATABLES) || table->nodes[node].tag != TAG_NIL || !table->meta);
}

RT_INLINE RtValue rt_get_node(Runtime *rt, RtValue object, uint64_t text, uint32_t node, RtMode mode) {
    if (object.tag != TAG_TABLE || !rt_has_at_node(rt_as_table(object), text, node, mode)) rt_be_surprised(rt);
    return rt_load(&rt_as_table(object)->nodes[node]);
}

// A method is mostly in the class, or in the class's own.
RT_INLINE RtValue rt_get_method(Runtime *rt, RtValue object, uint64_t text, RtMode mode) {
    const RtTable *table = rt_as_table(object);
    while (RT_LIKELY(object.tag == TAG_TABLE) && !(table->names & rt_name_bit(text)) && table->meta) {
        const RtSlot *handler = &table->meta->nodes[TEXT_INDEX & table->meta->mask];
        if (RT_UNLIKELY(handler->key != rt_text_key(TEXT_INDEX) || handler->tag != TAG_TABLE)) break;
        // A chain that circles has a table that is not older than the one before it.
        if (RT_UNLIKELY(rt_as_table(rt_load(handler))->number >= table->number)) break;
        table = rt_as_table(rt_load(handler));
    }
    return rt_get_field(rt, rt_object((RtTag)object.tag, table), text, mode);
}

RT_INLINE RtValue rt_get_index(Runtime *rt, RtValue object, uint64_t index, RtMode mode) {
    if (RT_LIKELY(object.tag == TAG_TABLE)) {
        const RtTable *table = rt_as_table(object);
        if (RT_LIKELY(index - 1 < table->size)) {
            const RtSlot *slot = &table->array[index - 1];
            if (RT_LIKELY(!(mode & MODE_METATABLES) || slot->tag != TAG_NIL || !table->meta)) return rt_load(slot);
        } else if (!table->meta && !(mode & MODE_AT_ONCE)) {
            return !table->mask || index - 1 < table->capacity ? rt_nil() : rt_find_integer(table, index);
        }
    }
    return rt_get_missed(rt, object, rt_value(TAG_INTEGER, index), mode);
}

RT_INLINE RtValue rt_get(Runtime *rt, RtValue object, RtValue key, RtMode mode) {
    if (RT_LIKELY(key.tag == TAG_INTEGER)) return rt_get_index(rt, object, key.bits, mode);
    if (key.tag == TAG_TEXT) return rt_get_field(rt, object, key.bits, mode);
    bool is_absent = key.tag <= TAG_TRUE && object.tag == TAG_TABLE && !rt_as_table(object)->meta &&
                     !(rt_as_table(object)->access.flags & FLAG_WIDE_KEYS);
    return is_absent ? rt_nil() : rt_get_missed(rt, object, key, mode);
}

RT_INLINE bool rt_can_store(RtValue object, RtValue value, RtMode mode) {
    return object.tag == TAG_TABLE && rt_as_table(object)->access.writer == (mode & MODE_SIDE) &&
           rt_is_storable(value, mode);
}

// Each of these two is false if it has left the store to rt_set_slowly.
RT_INLINE bool rt_store_field(RtTable *table, uint64_t text, RtValue value, RtMode mode) {
    RtSlot *node = &table->nodes[text & table->mask];
    if (RT_UNLIKELY(node->key != rt_text_key(text) || (mode & MODE_METATABLES && table->meta && node->tag == TAG_NIL)))
        return false;
    rt_put(table, node, value);
    return true;
}

RT_INLINE bool rt_store_index(RtTable *table, uint64_t index, RtValue value) {
    uint32_t size = table->size;
    RT_ASSERT(size <= table->capacity && (size == 0 || table->array[size - 1].tag != TAG_NIL));
    if (index - 1 < size) {
        if (RT_UNLIKELY(table->array[index - 1].tag == TAG_NIL)) {
            if (value.tag == TAG_NIL || table->meta) return false;
            table->gaps--;
        } else if (value.tag == TAG_NIL) {
            if (index != size || table->gaps) return false;
            table->size = size - 1;
        }
    } else {
        if (RT_UNLIKELY(index - 1 != size || size == table->capacity || value.tag == TAG_NIL || table->meta))
            return false;
        table->size = size + 1;
    }
    rt_put(table, &table->array[index - 1], value);
    return true;
}

// With MODE_AT_ONCE.
RT_INLINE RtTable *rt_assume_writable(Runtime *rt, RtValue object, RtValue value, RtMode mode) {
    RtTable *table = rt_as_table(object);
    if (RT_UNLIKELY(object.tag != TAG_TABLE || !rt_is_storable(value, mode)) ||
        (RT_UNLIKELY(table->access.writer != (mode & MODE_SIDE)) && !rt_touch_quietly(rt, table)))
        rt_be_surprised(rt);
    return table;
}

RT_INLINE void rt_set_field(Runtime *rt, RtValue object, uint64_t text, RtValue value, RtMode mode) {
    if (mode & MODE_AT_ONCE) {
        if (!rt_store_field(rt_assume_writable(rt, object, value, mode), text, value, mode)) rt_be_surprised(rt);
        return;
    }
    if (RT_UNLIKELY(!rt_can_store(object, value, mode) || !rt_store_field(rt_as_table(object), text, value, mode)))
        rt_set_slowly(rt, object, rt_text((uint32_t)text), value);
}

// In tuned code, for a key that is computed, and that has at times been new to its table. Which it is takes no branch.
RT_INLINE void rt_set_any_name(Runtime *rt, RtValue object, uint64_t text, RtValue value, RtMode mode) {
    RtTable *table = rt_as_table(object);
    if (mode & MODE_PLAIN) {
        if (RT_UNLIKELY(rt_assume_writable(rt, object, value, mode)->meta)) rt_be_surprised(rt);
    } else if (RT_UNLIKELY(!rt_can_store(object, value, mode) || table->meta)) {
        rt_set_slowly(rt, object, rt_value(TAG_TEXT, text), value);
        return;
    }
    RtSlot *node = &table->nodes[text & table->mask];
    uint32_t key = rt_text_key(text), is_new = node->key == KEY_NONE;
    if (RT_LIKELY(rt_settles(node, key)) && RT_LIKELY(table->room >= is_new) && value.tag != TAG_NIL) {
        node->key = key;
        table->names |= rt_name_bit(text);
        table->room -= is_new;
        rt_put(table, node, value);
    } else {
        rt_set_name(rt, table, text, value);
    }
}

RT_INLINE void rt_set_any_index(Runtime *rt, RtValue object, uint64_t index, RtValue value, RtMode mode) {
    if (RT_UNLIKELY(!rt_can_store(object, value, mode) || !rt_store_index(rt_as_table(object), index, value)))
        rt_set_slowly(rt, object, rt_value(TAG_INTEGER, index), value);
}

RT_INLINE void rt_set_node(Runtime *rt, RtValue object, uint64_t text, uint32_t node, RtValue value, RtMode mode) {
    if (mode & MODE_AT_ONCE) rt_assume_writable(rt, object, value, mode);
    if ((mode & MODE_AT_ONCE || RT_LIKELY(rt_can_store(object, value, mode))) &&
        rt_has_at_node(rt_as_table(object), text, node, mode))
        rt_put(rt_as_table(object), &rt_as_table(object)->nodes[node], value);
    else if (mode & MODE_AT_ONCE)
        rt_be_surprised(rt);
    else
        rt_set_slowly(rt, object, rt_text((uint32_t)text), value);
}

RT_INLINE void rt_overwrite(Runtime *rt, RtValue object, RtValue key, RtValue value, RtMode mode) {
    if (key.tag == TAG_TEXT) {
        rt_set_field(rt, object, key.bits, value, mode);
        return;
    }
    RtTable *table = rt_assume_writable(rt, object, value, mode);
    if (key.tag != TAG_INTEGER || key.bits - 1 >= table->size || value.tag == TAG_NIL ||
        table->array[key.bits - 1].tag == TAG_NIL)
        rt_be_surprised(rt);
    rt_put(table, &table->array[key.bits - 1], value);
}

RT_INLINE void rt_set(Runtime *rt, RtValue object, RtValue key, RtValue value, RtMode mode) {
    RT_ASSERT(!(mode & MODE_AT_ONCE));
    if (RT_LIKELY(rt_can_store(object, value, mode))) {
        if (RT_LIKELY(key.tag == TAG_INTEGER && rt_store_index(rt_as_table(object), key.bits, value))) return;
        if (key.tag == TAG_TEXT && rt_store_field(rt_as_table(object), key.bits, value, mode)) return;
    }
    rt_set_slowly(rt, object, key, value);
}

// For a table that nothing else has seen yet, whose layout has the key at this node.
RT_INLINE void rt_fill_node(Runtime *rt, RtValue table, uint32_t node, RtValue value, RtMode mode) {
    if (RT_UNLIKELY(!rt_is_storable(value, mode))) rt_check_kept(rt, value);
    RT_ASSERT(rt_as_table(table)->nodes == (RtSlot *)(rt_as_table(table) + 1) && node <= rt_as_table(table)->mask);
    rt_put(rt_as_table(table), (RtSlot *)(rt_as_table(table) + 1) + node, value);
}

// OP_SET_LIST, where the count is a constant.
RT_INLINE void rt_fill_list(Runtime *rt, RtValue list, uint32_t offset, const RtValue *values, int count, RtMode mode) {
    RtTable *table = rt_as_table(list);
    bool simple = table->size == offset && offset + (uint32_t)count <= table->capacity;
#pragma GCC unroll 8
    for (int at = 0; at < count; at++) simple = simple && values[at].tag != TAG_NIL && rt_is_storable(values[at], mode);
    if (RT_UNLIKELY(!simple)) {
        rt_set_list(rt, table, offset, values, count);
        return;
    }
#pragma GCC unroll 8
    for (int at = 0; at < count; at++) rt_put(table, &table->array[offset + (uint32_t)at], values[at]);
    table->size = offset + (uint32_t)count;
}

// Whether a value is a table that is sure to behave as a plain list.
RT_INLINE bool rt_is_sequence(RtValue value) {
    return value.tag == TAG_TABLE && !rt_as_table(value)->gaps && !rt_as_table(value)->meta;
}

RT_INLINE RtValue rt_length(Runtime *rt, RtValue value, RtMode mode) {
    if (RT_LIKELY(rt_is_sequence(value))) return rt_integer(rt_as_table(value)->size);
    if (value.tag == TAG_TEXT) return rt_integer(rt->texts[value.bits].length);
    if (mode & MODE_PLAIN) rt_be_surprised(rt);
    RtValue length = rt_length_slowly(rt, value);
    if (mode & MODE_METATABLES) return length;
    if (length.tag != TAG_INTEGER) rt_fault(rt);
    return rt_integer(rt_as_integer(length));
}
