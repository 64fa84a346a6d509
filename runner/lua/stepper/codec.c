#include "runner/lua/stepper/position.h"

#include "runner/lua/runtime/memory.h"
#include "runner/lua/runtime/tables.h"
#include "runner/lua/runtime/texts.h"

static void gather_text(Codec *codec, RtValue value) {
    if (value.tag != TAG_TEXT || codec->ranks[value.bits] == 0) return;
    codec->ranks[value.bits] = 0;
    g_array_append_vals(codec->texts, &(uint32_t){(uint32_t)value.bits}, 1);
}

static gint compare_texts(gconstpointer a, gconstpointer b, gpointer rt) {
    return rt_text_order(rt, rt_text(*(const uint32_t *)a), rt_text(*(const uint32_t *)b));
}

// The numbers of texts depend on the bots in the program. Their ranks among the game's own do not.
static void rank_texts(Codec *codec) {
    const RtHost *host = host_of(codec->rt);
    const Unit *game = host->program->units->pdata[0];
    codec->ranks = g_new(int32_t, host->base.lasting_texts);
    for (uint32_t number = 0; number < host->base.lasting_texts; number++) codec->ranks[number] = -1;
    for (int index = 0; index < game->function_count; index++) {
        const Function *function = program_function(host->program, index);
        for (int operand = -function->constant_count; operand < 0; operand++)
            gather_text(codec, function->constants[operand]);
    }
    for (guint place = 0; place < host->image->len; place++) {
        RtValue object = g_array_index(host->image, RtValue, place);
        const RtTable *table =
            object.tag == TAG_TABLE && rt_access_of(object)->owner == SIDE_GAME ? rt_as_table(object) : NULL;
        for (uint32_t at = 0; table && at < table->size + rt_node_count(table); at++) {
            if (rt_slot_at(table, at)->tag == TAG_NIL || rt_slot_at(table, at)->tag == TAG_BUILTIN) continue;
            gather_text(codec, rt_key_at(table, at));
            gather_text(codec, rt_load(rt_slot_at(table, at)));
        }
    }
    g_array_sort_with_data(codec->texts, compare_texts, codec->rt);
    for (guint rank = 0; rank < codec->texts->len; rank++)
        codec->ranks[g_array_index(codec->texts, uint32_t, rank)] = (int32_t)rank;
}

static void index_image(Codec *codec) {
    const GArray *image = host_of(codec->rt)->image;
    for (guint place = 0; place < image->len; place++) {
        RtValue object = g_array_index(image, RtValue, place);
        if (object.tag == TAG_BOX) {
            g_hash_table_insert(codec->box_places, rt_as_box(object), GUINT_TO_POINTER(place + 1));
            continue;
        }
        g_array_set_size(codec->by_number, MAX(codec->by_number->len, rt_number_of(object) + 1));
        g_array_index(codec->by_number, RtValue, rt_number_of(object)) = object;
    }
}

void codec_init(Codec *codec, Session *session) {
    *codec = (Codec){session,
                     session->rt,
                     .texts = g_array_new(false, false, sizeof(uint32_t)),
                     .by_number = g_array_new(false, true, sizeof(RtValue)),
                     .box_places = g_hash_table_new(NULL, NULL),
                     .objects = g_array_new(false, false, sizeof(RtValue)),
                     .memories = g_string_new(NULL)};
    if (session->obstacle) return;
    rank_texts(codec);
    index_image(codec);
    for (int at = 0; at < codec->rt->players; at++) {
        codec->has_direct_bot |= codec_direct_bot(codec, at) != NULL;
        codec->loads_bot |= host_of(codec->rt)->bots[at].stage == BOT_MUST_LOAD;
    }
}

void codec_clear(Codec *codec) {
    g_free(codec->ranks);
    g_string_free(codec->memories, true);
    g_array_unref(codec->texts);
    g_array_unref(codec->objects);
    g_array_unref(codec->by_number);
    g_hash_table_unref(codec->box_places);
}
