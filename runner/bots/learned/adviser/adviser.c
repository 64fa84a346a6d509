#include "runner/bots/learned/adviser/adviser.h"

#include "runner/base/text.h"
#include "runner/bots/learned/scene/limits.h"
#include "runner/lua/runtime/messages.h"

enum { KEY_SEAT = 32, KEY_ASK, KEY_LEGAL };
enum { SMALL_SCENE = 32, MEMO_SIZE = 1 << 18, WHOLE_CHANCE = 1 << 16 };

// The seats that have the same bot as this one, if the policy is told of the others; else none.
static uint64_t own_seats(const Policy *policy, const Plan *plan, int seat) {
    uint64_t seats = 0;
    for (int at = 0; policy->survey->habits & READS_TABLE && at < plan->players; at++)
        seats |= (uint64_t)(plan->seats[at].bot == plan->seats[seat - 1].bot &&
                            plan->seats[at].options == plan->seats[seat - 1].options)
                 << at;
    return seats;
}

static void keep_swept_settings(Adviser *adviser, int seat) {
    const Session *session = session_of(adviser->table->plan);
    const Plan *plan = session ? session->original : adviser->table->plan;
    Scene *scene = &adviser->encoder.scene;
    uint32_t place = scene_add(scene, 1);
    scene_read_settings(scene, place, plan, own_seats(adviser->policy, plan, seat));
    for (uint32_t at = 0; at < scene->items[place].count; at++) {
        const Item *setting = &scene_entries(scene, &scene->items[place])[at];
        if (survey_traits(adviser->policy->survey, key_join(ROOT_SETTING, setting->key)))
            g_array_append_vals(adviser->settings, setting, 1);
    }
}

Adviser *adviser_new(const Policy *policy, Table *table, int seat) {
    Adviser *adviser = g_aligned_alloc0(1, sizeof *adviser, _Alignof(Adviser));
    adviser->kernel = network_kernel();
    adviser->table = table;
    adviser->play = table->plays;
    adviser->settings = g_array_new(false, false, sizeof(Item));
    adviser->encoder.seat = seat;
    adviser->encoder.players = table->plan->players;
    recollection_init(&adviser->memory);
    adviser_turn_to(adviser, policy);
    keep_swept_settings(adviser, seat);
    Session *session = (Session *)session_of(table->plan);
    if (!session && policy->survey->habits & (READS_STATE | READS_LOCALS)) adviser->shadow = shadow_new(table);
    if (session && policy->survey->habits & READS_LOCALS) session->keeps_to_machine = true;
    return adviser;
}

void adviser_free(Adviser *adviser) {
    recollection_clear(&adviser->memory);
    encoder_clear(&adviser->encoder);
    g_clear_pointer(&adviser->shadow, shadow_free);
    g_array_unref(adviser->settings);
    g_free(adviser->terms.at);
    g_free(adviser->ends);
    g_free(adviser->answer.chances);
    g_free(adviser->answer.logarithms);
    g_free(adviser->weights);
    g_free(adviser->memo);
    g_aligned_free(adviser);
}

void adviser_begin_game(Adviser *adviser) {
    adviser->play = adviser->table->plays;
    adviser->decisions = 0;
    recollection_forget(&adviser->memory);
}

// Starts the scene afresh, with the message's fields in its first item.
static bool read_fields(Adviser *adviser, const Message *message, const void *packed, const char *what) {
    Scene *scene = &adviser->encoder.scene;
    if (adviser->play != adviser->table->plays) adviser_begin_game(adviser);
    adviser->encoder.novelties =
        adviser->novelties && novelties_have_room(adviser->novelties) ? adviser->novelties : NULL;
    scene->names = adviser->surveyor ? surveyor_names(adviser->surveyor) : NULL;
    scene->count = 0;
    scene_add(scene, PLACES);
    scene->items[PLACE_STATE] = scene->items[PLACE_LOCALS] = (Item){.kind = ITEM_TABLE};
    if (packed ? scene_read_packed(scene, 0, packed) : scene_read_value(scene, 0, message->rt, message->fields))
        return true;
    g_autofree char *field = packed_largest_field(packed ? packed : rt_pack_event(message->rt, message->fields).fields);
    table_fail(adviser->table, "learned can read at most %s values in %s, and this one has more, most of them in %s",
               digits_grouped(MOST_VALUES).text, what, field);
    adviser->is_past_limit = true;
    return false;
}

void adviser_see_message(Adviser *adviser, const Message *event) {
    Encoder *encoder = &adviser->encoder;
    const ScriptEvent *packed = event->packed;
    if (!(encoder->survey->habits & READS_EVENTS) ||
        !read_fields(adviser, event, packed ? packed->fields : NULL, "an event"))
        return;
    const Item *item = encoder->scene.items;
    uint64_t kind = scene_title(&encoder->scene, item, key_of_name("kind"));
    if (!kind) kind = scene_outline(&encoder->scene, item);
    if (adviser->surveyor)
        surveyor_note_event(adviser->surveyor, &encoder->scene, item, kind, encoder->players);
    else
        recollection_note_event(&adviser->memory, encoder, item, kind);
}

static void read_open_game(Adviser *adviser) {
    Scene *scene = &adviser->encoder.scene;
    uint32_t habits = adviser->encoder.survey->habits;
    if (!(habits & (READS_STATE | READS_LOCALS))) return;
    if (adviser->shadow)
        shadow_read_open_game(adviser->shadow, scene, habits);
    else
        scene_read_open_game(scene, (Session *)session_of(adviser->table->plan), habits);
}

bool adviser_look(Adviser *adviser, const Message *view) {
    Scene *scene = &adviser->encoder.scene;
    const ScriptView *packed = view->packed;
    int count = adviser->action_count = view->actions;
    if (count > MOST_CHOICES) {
        table_fail(adviser->table,
                   "learned can choose among at most %s legal actions, and t:ask was given %s; ask in several steps",
                   digits_grouped(MOST_CHOICES).text, digits_grouped(count).text);
        adviser->is_past_limit = true;
        return false;
    }
    if (!read_fields(adviser, view, packed ? packed->fields : NULL, "a view")) return false;
    if (packed)
        scene_read_legal(scene, PLACE_LEGAL, packed);
    else
        scene_read_value(scene, PLACE_LEGAL, view->rt, rt_object(TAG_TABLE, view->legal));
    adviser->ask = scene_title(scene, &scene->items[PLACE_VIEW], key_of_name("ask"));
    scene_anchor_words(scene, &scene->items[PLACE_VIEW]);
    read_open_game(adviser);
    if (adviser->surveyor)
        surveyor_note_decision(adviser->surveyor, scene, adviser->ask, adviser->encoder.seat, adviser->encoder.players);
    return true;
}

static void make_room(Adviser *adviser) {
    if (adviser->action_count <= adviser->room) return;
    adviser->room = adviser->action_count;
    adviser->ends = g_renew(uint32_t, adviser->ends, adviser->room + 1);
    adviser->weights = g_renew(uint64_t, adviser->weights, adviser->room);
    adviser->answer.chances = g_renew(float, adviser->answer.chances, adviser->room + ACTION_PADDING);
    adviser->answer.logarithms = g_renew(float, adviser->answer.logarithms, adviser->room + ACTION_PADDING);
}

Question adviser_question(Adviser *adviser) {
    Encoder *encoder = &adviser->encoder;
    const Item *items = encoder->scene.items, *legal = &items[PLACE_LEGAL];
    make_room(adviser);
    encoder->field = 0;
    recollection_read(&adviser->memory, encoder, &items[PLACE_VIEW]);
    for (guint at = 0; at < adviser->settings->len; at++) {
        const Item *setting = &g_array_index(adviser->settings, Item, at);
        encoder_read(encoder, setting, where_next((Where){ROOT_SETTING, 0}, setting->key));
    }
    encoder_add(encoder, key_join(KEY_SEAT, (uint64_t)encoder->seat), 0, 1);
    encoder_add(encoder,
                key_join(KEY_ASK, adviser->ask ? adviser->ask : scene_outline(&encoder->scene, &items[PLACE_VIEW])),
                FOR_EXTRA, 1);
    // Where the view says little, the actions may be all that shows a hand.
    for (uint32_t at = 0; encoder->scene.count <= SMALL_SCENE && at < legal->count; at++)
        encoder_add(encoder, key_join(adviser->ask + KEY_LEGAL, scene_entries(&encoder->scene, legal)[at].id),
                    FOR_EXTRA, 1);

    encoder->field = key_of_name("legal");
    encoder_open_actions(encoder, legal, adviser->ask);
    encoder_read_fields(encoder, &items[PLACE_VIEW], (Where){ROOT_VIEW, ROOT_VIEW});
    for (uint64_t place = PLACE_STATE; place <= PLACE_LOCALS; place++)
        encoder_read_fields(encoder, &items[place], where_next((Where){ROOT_OPEN, ROOT_OPEN}, place));
    adviser->terms.count = 0;
    encoder_take_inputs(encoder, &adviser->terms);
    adviser->ends[0] = adviser->terms.count;
    encoder_take_actions(encoder, &adviser->terms, adviser->ends + 1);
    return (Question){adviser->terms.at, adviser->ends, adviser->action_count};
}

Advice adviser_weigh(Adviser *adviser, const Question *question) {
    const PolicySettings *settings = &adviser->policy->settings;
    adviser->kernel->answer(adviser->policy->rows, question, &adviser->answer);
    Advice advice = {adviser->answer.chances, 0,
                     settings->value_offset + settings->value_scale * adviser->answer.value};
    for (int at = 1; at < question->actions; at++)
        if (adviser->answer.logarithms[at] > adviser->answer.logarithms[advice.best]) advice.best = at;
    return advice;
}

int adviser_draw(Adviser *adviser, const Advice *advice, Style style) {
    if (style == STYLE_FIRM) return advice->best;
    float least = advice->chances[advice->best] * (style == STYLE_VARIED ? 0.7F : style == STYLE_MIXED ? 0.04F : 0);
    uint64_t total = 0, *weights = adviser->weights;
    for (int at = 0; at < adviser->action_count; at++)
        total += weights[at] = advice->chances[at] >= least ? (uint32_t)(advice->chances[at] * WHOLE_CHANCE) : 0;
    if (weights[advice->best] == total) return advice->best;
    if (table_enumerating(adviser->table)) return table_pick(adviser->table, weights, adviser->action_count);
    uint64_t drawn = (uint64_t)seat_below(&adviser->table->chairs[adviser->encoder.seat - 1].seat, (int)total);
    int place = 0;
    for (; drawn >= weights[place]; place++) drawn -= weights[place];
    return place;
}

void adviser_note(Adviser *adviser, int place) {
    Encoder *encoder = &adviser->encoder;
    const Item *items = encoder->scene.items;
    if (adviser->table->stopped || adviser->surveyor) return;
    if (encoder->survey->habits & RECALLS_VIEWS) recollection_note_view(&adviser->memory, encoder, &items[PLACE_VIEW]);
    if (encoder->survey->habits & RECALLS_ACTIONS && adviser->action_count > 1)
        adviser->memory.gist.action =
            key_join(adviser->ask, scene_entries(&encoder->scene, &items[PLACE_LEGAL])[place].id);
}

// Of all that the choice depends on; or 0 where that is too much to be likely to come up again.
static uint64_t hash_of_decision(const Adviser *adviser) {
    const Scene *scene = &adviser->encoder.scene;
    if (scene->count > SMALL_SCENE || adviser->memory.gist.events || adviser->memory.traces->len ||
        scene->items[PLACE_STATE].count || scene->items[PLACE_LOCALS].count)
        return 0;
    return key_join(key_join(scene->items[PLACE_VIEW].id, scene->items[PLACE_LEGAL].id), adviser->memory.gist.action);
}

static int decide(Adviser *adviser) {
    const PolicySettings *settings = &adviser->policy->settings;
    // The solver has its own way with endless play, and a count would give it more positions.
    bool is_circling = !table_enumerating(adviser->table) && ++adviser->decisions > settings->patience;
    Style style = is_circling ? STYLE_EXPLORING : (Style)settings->style;
    uint64_t hash = adviser->memo && style == STYLE_FIRM ? hash_of_decision(adviser) : 0;
    uint64_t *entry = hash ? &adviser->memo[hash % MEMO_SIZE] : NULL;
    if (entry && (*entry ^ hash) < MEMO_SIZE && *entry) return (int)(*entry % MEMO_SIZE) - 1;
    Question question = adviser_question(adviser);
    Advice advice = adviser_weigh(adviser, &question);
    if (entry) *entry = hash - hash % MEMO_SIZE + (uint64_t)advice.best + 1;
    return adviser_draw(adviser, &advice, style);
}

int adviser_choose(Adviser *adviser, const Message *view) {
    bool is_forced = view->actions == 1;
    if ((is_forced && !(adviser->encoder.survey->habits & RECALLS_VIEWS)) || !adviser_look(adviser, view)) return 0;
    int place = is_forced ? 0 : decide(adviser);
    adviser_note(adviser, place);
    return place;
}

void adviser_keep_memo(Adviser *adviser) { adviser->memo = g_new0(uint64_t, MEMO_SIZE); }

void adviser_see(Adviser *adviser, const Event *event) { adviser_see_message(adviser, &(Message){.packed = event}); }

Advice adviser_ask(Adviser *adviser, const View *view) {
    if (!adviser_look(adviser, (Message[]){packed_view(view)})) return (Advice){0};
    Question question = adviser_question(adviser);
    return adviser_weigh(adviser, &question);
}
