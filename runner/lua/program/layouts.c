// Where fields lie in tables.
//
// A field's first node is its text's number modulo the number of nodes, and code that names a field looks only there
// before it takes a slow path. So the texts are numbered to keep apart the names that are likely to share a table:
// those of one constructor, and those that one function reads or writes through one register. Each name in turn gets
// the remainder that meets the fewest of its groups' earlier names.
#include "runner/lua/program/flow.h"
#include "runner/lua/program/lower.h"

#include <string.h>

enum { REMAINDERS = 32, LARGEST_GROUP = 24, LONGEST_LOOK = 400, UNNUMBERED = -1 };

static void add_once(GArray *texts, uint32_t text) {
    FOR_EACH (const uint32_t, known, texts)
        if (*known == text) return;
    if (texts->len < LARGEST_GROUP) g_array_append_val(texts, text);
}

static bool is_ask(const Function *function, const Instruction *instruction) {
    return instruction->op == OP_GET && instruction->is_method && is_text(function, instruction->c) &&
           text_of(function, instruction->c) == TEXT_ASK;
}

// The fields of t:ask(seat, legal, fields) are four registers above the method.
static bool makes_view(const Function *function, const Instruction *making) {
    for (const Instruction *at = making; at >= function->code && making - at < LONGEST_LOOK; at--) {
        Registers writes = instruction_writes(at);
        if (making->a >= 4 && registers_have(&writes, making->a - 4)) return is_ask(function, at);
    }
    return false;
}

// Appends the texts that the code goes on to store under, in the table that this OP_NEW_TABLE makes.
static void gather_table_keys(const Function *function, const Instruction *making, GArray *texts) {
    if (makes_view(function, making)) add_once(texts, TEXT_LEGAL);
    for (const Instruction *at = making + 1; at < function->code + function->length && at - making < LONGEST_LOOK;
         at++) {
        Registers writes = instruction_writes(at);
        if (registers_have(&writes, making->a) || (at->op == OP_CALL && at->a < making->a)) break;
        if (at->op == OP_SET && at->a == making->a && is_text(function, at->b))
            add_once(texts, text_of(function, at->b));
    }
}

static GArray *new_group(GPtrArray *groups) {
    g_ptr_array_add(groups, g_array_new(false, false, sizeof(uint32_t)));
    return groups->pdata[groups->len - 1];
}

static void gather_groups(const Function *function, GPtrArray *groups) {
    GArray *through[MOST_REGISTERS] = {0};
    for (const Instruction *at = function->code; at < function->code + function->length; at++) {
        if (at->op == OP_NEW_TABLE) gather_table_keys(function, at, new_group(groups));
        int table = at->op == OP_GET ? at->b : at->a;
        int32_t key = at->op == OP_GET ? at->c : at->b;
        if ((at->op == OP_GET || at->op == OP_SET) && !at->is_method && is_text(function, key)) {
            if (!through[table]) through[table] = new_group(groups);
            add_once(through[table], text_of(function, key));
        }
        if (at->op != OP_SET && at->target < 0) through[at->a] = NULL;
    }
}

// `memberships` has the groups of this text, or is NULL.
static int choose_remainder(const GPtrArray *memberships, const int *numbers, const int *uses) {
    int meetings[REMAINDERS] = {0}, best = 0;
    for (guint nth = 0; memberships && nth < memberships->len; nth++) {
        const GArray *group = memberships->pdata[nth];
        int nodes = (int)rt_nodes_for(group->len);
        for (guint at = 0; at < group->len; at++) {
            int other = numbers[g_array_index(group, uint32_t, at)];
            for (int remainder = other % nodes; other != UNNUMBERED && remainder < REMAINDERS; remainder += nodes)
                meetings[remainder]++;
        }
    }
    for (int remainder = 1; remainder < REMAINDERS; remainder++)
        if (meetings[remainder] != meetings[best] ? meetings[remainder] < meetings[best] : uses[remainder] < uses[best])
            best = remainder;
    return best;
}

static void free_memberships(gpointer memberships) {
    if (memberships) g_ptr_array_unref(memberships);
}

// By the number that the interner gave: the new one.
static int *choose_numbers(int count, const GPtrArray *groups) {
    g_autoptr(GPtrArray) memberships = g_ptr_array_new_with_free_func(free_memberships);
    g_ptr_array_set_size(memberships, count);
    for (guint nth = 0; nth < groups->len; nth++) {
        GArray *group = groups->pdata[nth];
        for (guint at = 0; at < group->len; at++) {
            gpointer *own = &memberships->pdata[g_array_index(group, uint32_t, at)];
            g_ptr_array_add(*own ? *own : (*own = g_ptr_array_new()), group);
        }
    }
    int *numbers = g_new(int, count), uses[REMAINDERS] = {0};
    for (int text = 0; text < count; text++) numbers[text] = UNNUMBERED;
    for (int text = 0; text < count; text++) {
        int remainder =
            text < KNOWN_TEXTS ? text % REMAINDERS : choose_remainder(memberships->pdata[text], numbers, uses);
        numbers[text] = remainder + REMAINDERS * uses[remainder]++;
    }
    return numbers;
}

void number_texts(Program *program, Interner *texts, const GPtrArray *named_groups) {
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint nth = 0; nth < named_groups->len; nth++) {
        GArray *group = new_group(groups);
        for (const char *const *name = named_groups->pdata[nth]; *name; name++)
            add_once(group, (uint32_t)interner_number(texts, *name, strlen(*name)));
    }
    for (guint index = 0; index < program->functions->len; index++)
        gather_groups(program->functions->pdata[index], groups);

    int count = interner_count(texts);
    g_autofree int *numbers = choose_numbers(count, groups);
    for (int text = 0; text < count; text++) {
        size_t length;
        const char *bytes = interner_bytes(texts, text, &length);
        if ((guint)numbers[text] >= program->texts->len) g_ptr_array_set_size(program->texts, numbers[text] + 1);
        program->texts->pdata[numbers[text]] = g_string_free_to_bytes(g_string_new_len(bytes, (gssize)length));
    }
    for (guint index = 0; index < program->functions->len; index++) {
        Function *function = program->functions->pdata[index];
        for (RtValue *constant = function->constants - function->constant_count; constant < function->constants;
             constant++)
            if (constant->tag == TAG_TEXT) constant->bits = (uint64_t)numbers[constant->bits];
    }
}

static RtLayout layout_of(Arena *arena, const GArray *texts) {
    uint32_t count = rt_nodes_for(texts->len);
    RtSlot *nodes = arena_zeros(arena, RtSlot, count);
    RtLayout layout = {nodes, count, texts->len};
    for (guint at = 0; at < texts->len; at++) {
        uint32_t text = g_array_index(texts, uint32_t, at), key = rt_text_key(text), node = rt_first_node(key);
        while (nodes[node % count].key) node += rt_node_stride(key);
        nodes[node % count].key = key;
        layout.names |= rt_name_bit(text);
    }
    return layout;
}

int layout_find(const RtLayout *layout, RtValue key) {
    for (uint32_t node = 0; key.tag == TAG_TEXT && node < layout->node_count; node++)
        if (layout->nodes[node].key == rt_text_key(key.bits)) return (int)node;
    return -1;
}

void lay_out_tables(Arena *arena, Function *function) {
    GArray *layouts = arena_array(arena, sizeof(RtLayout));
    g_autoptr(GArray) texts = g_array_new(false, false, sizeof(uint32_t));
    for (Instruction *at = function->code; at < function->code + function->length; at++) {
        if (at->op != OP_NEW_TABLE) continue;
        gather_table_keys(function, at, g_array_set_size(texts, 0));
        RtLayout layout = layout_of(arena, texts);
        at->c = (int32_t)g_array_append_val(layouts, layout)->len - 1;
    }
    function->layouts = (RtLayout *)(void *)layouts->data;
    function->layout_count = (int)layouts->len;
}

uint32_t unit_stored_fields(const Program *program, const Unit *unit, const char *local, uint32_t *fields,
                            uint32_t room) {
    g_autoptr(GArray) texts = g_array_new(false, false, sizeof(uint32_t));
    for (int index = unit->first_function; index < unit->first_function + unit->function_count; index++) {
        const Function *function = program_function(program, index);
        for (const Instruction *at = function->code; function->outer && at < function->code + function->length; at++)
            if (at->op == OP_SET && is_text(function, at->b) &&
                g_strcmp0(function_local_name(function, at, at->a), local) == 0)
                add_once(texts, text_of(function, at->b));
    }
    for (guint at = 0; at < MIN(texts->len, room); at++) fields[at] = g_array_index(texts, uint32_t, at);
    return MIN(texts->len, room);
}
