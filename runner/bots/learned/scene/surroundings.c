#include "runner/bots/learned/scene/surroundings.h"

#include "runner/base/card_list.h"
#include "runner/bots/learned/scene/limits.h"
#include "runner/lua/runtime/memory.h"
#include "runner/lua/runtime/tables.h"
#include "runner/lua/session/locals.h"

// --- Settings

static void add_setting(GArray *settings, uint64_t key, Item item) {
    item.key = key;
    g_array_append_val(settings, item);
}

static Item name_item(const char *text) { return (Item){.id = key_of_name(text), .kind = ITEM_NAME}; }

static void list_value(GArray *settings, uint64_t key, const Value *value) {
    const CardList *cards = value->cards;
    Item item = {.id = key_join(key_of_whole(value->word), 0), .kind = ITEM_NAME};
    if (cards || value->text)
        item = name_item(cards ? cards->digest : value->text);
    else if (value->is_list)
        item_set_number(&item, value->count);
    else if (value->word == NO_WORD)
        item_set_number(&item, value->is_rounded ? value->real : ratio_real(value->number));
    add_setting(settings, key, item);
    for (int at = 0; !cards && value->is_list && at < value->count; at++)
        list_value(settings, key_join(key, (uint64_t)at), &value->items[at]);
    for (int at = 0; cards && at < cards->change_count; at++) {
        const CardChange *change = &cards->changes[at];
        list_value(settings, key_join(key, (uint64_t)change->card << 32 | (uint64_t)change->column), change->value);
    }
}

static void list_values(GArray *settings, uint64_t key, const Param *params, const Value *values) {
    for (int at = 0; at < param_count(params); at++)
        list_value(settings, key_join(key, key_of_name(params[at].name)), &values[at]);
}

void scene_read_settings(Scene *scene, uint32_t place, const Plan *plan, uint64_t own_seats) {
    g_autoptr(GArray) settings = g_array_new(false, false, sizeof(Item));
    list_values(settings, 0, plan->game->params, plan->params);
    for (int at = 0; own_seats && at < plan->players; at++) {
        const Player *player = &plan->seats[at];
        if (own_seats >> at & 1) continue;
        add_setting(settings, key_of_whole(at),
                    name_item(player->bot->digest ? player->bot->digest : player->bot->name));
        if (player->options) list_values(settings, key_of_whole(at), player->bot->options, player->options);
    }
    uint32_t first = scene_add(scene, settings->len);
    if (settings->len) memcpy(scene->items + first, settings->data, settings->len * sizeof(Item));
    scene->items[place] = (Item){.kind = ITEM_TABLE, first, 0, settings->len};
}

// --- The state and the locals

enum { MOST_FIELDS = 256 };

// A table whose entries are being added, for which there is room.
typedef struct {
    Scene *scene;
    Runtime *rt;
    uint32_t place;
} Fields;

static Fields open_fields(Scene *scene, Runtime *rt, uint32_t place, uint32_t room) {
    uint32_t first = scene_add(scene, room);
    scene->items[place] = (Item){.kind = ITEM_TABLE, first};
    return (Fields){scene, rt, place};
}

static void add_field(const Fields *fields, uint64_t key, RtValue value) {
    Scene *scene = fields->scene;
    uint32_t place = scene->items[fields->place].first + scene->items[fields->place].count, end = scene->count;
    if (value.tag == TAG_NIL || value.tag > TAG_TABLE) return;
    scene->items[place].key = key;
    if (scene_read_value(scene, place, fields->rt, value))
        scene->items[fields->place].count++;
    else
        scene->count = end;
}

static void add_local(void *context, const Frame *frame, int reg, RtValue value) {
    const Fields *fields = context;
    const char *name = frame_local_name(frame, reg);
    if (name && fields->scene->items[fields->place].count < MOST_FIELDS)
        add_field(fields, scene_named_key(fields->scene, name, strlen(name)), value);
}

void scene_read_open_game(Scene *scene, Session *session, uint32_t habits) {
    Runtime *rt = session->rt;
    const RtHost *host = host_of(rt);
    const RtTable *state = rt_as_table(host->state);
    uint32_t slots = habits & READS_STATE ? state->size + rt_node_count(state) : 0, count = 0;
    for (uint32_t at = 0; at < slots; at++) count += rt_slot_at(state, at)->tag != TAG_NIL;
    Fields fields = open_fields(scene, rt, PLACE_STATE, count);
    for (uint32_t at = 0; count <= MOST_VALUES && at < slots; at++)
        if (rt_slot_at(state, at)->tag != TAG_NIL)
            add_field(&fields, scene_key(scene, rt, rt_key_at(state, at)), rt_load(rt_slot_at(state, at)));
    if (!(habits & READS_LOCALS) || host->frame == host->frames) return;
    fields = open_fields(scene, rt, PLACE_LOCALS, MOST_FIELDS + 1);
    session_visit_locals(session, add_local, &fields);
    // Where the game asks is part of what it is doing.
    add_field(&fields, key_of_whole(0), rt_integer(host->frame->at->line));
}

struct Shadow {
    Follower follower;
    Overseer reader; // takes over at a decision before which the machine could not pause
    Scene *scene;
    uint32_t habits;
    bool is_paused;
};

static bool pauses(Overseer *overseer, int builtin) {
    return builtin == BUILTIN_handle_ask && follower_has_caught_up((Follower *)overseer);
}

static int read_and_leave(Overseer *overseer, int seat G_GNUC_UNUSED, const RtTable *legal G_GNUC_UNUSED,
                          RtValue fields G_GNUC_UNUSED) {
    Shadow *shadow = (Shadow *)(void *)((char *)overseer - offsetof(Shadow, reader));
    scene_read_open_game(shadow->scene, shadow->follower.session, shadow->habits);
    session_leave(shadow->follower.session);
}

Shadow *shadow_new(Table *table) {
    Shadow *shadow = g_new(Shadow, 1);
    *shadow = (Shadow){follower_new(session_new(table->plan, (SessionOptions){0}), table), {.decides = read_and_leave}};
    shadow->follower.overseer.pauses = pauses;
    return shadow;
}

void shadow_free(Shadow *shadow) {
    session_free(shadow->follower.session);
    g_free(shadow);
}

static void catch_up(void *context) {
    Shadow *shadow = context;
    Session *session = shadow->follower.session;
    if (!shadow->is_paused || !follower_is_in_trial(&shadow->follower)) follower_begin(&shadow->follower);
    shadow->follower.successor = &shadow->reader;
    for (RtValue result; (result = session_resume(session)).tag != TAG_PAUSED; rt_tidy(session->rt))
        if (rt_is_over(session->rt, result)) rt_fault(session->rt);
    scene_read_open_game(shadow->scene, session, shadow->habits);
}

void shadow_read_open_game(Shadow *shadow, Scene *scene, uint32_t habits) {
    shadow->scene = scene;
    shadow->habits = habits;
    if (!shadow->follower.session->obstacle)
        shadow->is_paused = session_try(shadow->follower.session, catch_up, shadow) == TRY_ENDED;
}
