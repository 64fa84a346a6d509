#include "runner/script/messages.h"

#include "runner/base/packed.h"

void script_view_key(const ScriptView *view, GString *key) {
    key->len = 0;
    memcpy(packed_extend(key, view->size), view->fields, view->size);
    packed_put_table(key, view->legal.count, 0);
    for (int at = 0; at < view->legal.count; at++)
        if (view->kind == ACTIONS_ARE_TEXT)
            packed_put_scalar(key, &(Scalar){PACKED_TEXT, .length = strlen(view->names[at]), view->names[at]});
        else
            packed_put_integer(key, view->legal.at[at]);
}

int script_view_place(const ScriptView *view, int action) {
    int place = 0;
    while (place < view->legal.count - 1 && view->legal.at[place] != action) place++;
    return place;
}

char *script_fields_json(const void *bytes) {
    GString *json = g_string_new(NULL);
    packed_append_json(json, &(const uint8_t *){bytes});
    return g_string_free(strcmp(json->str, "[]") == 0 ? g_string_assign(json, "{}") : json, false);
}

char *script_action_json(const void *key, int place) {
    GString *json = g_string_new(NULL);
    const uint8_t *at = key;
    packed_append_json(json, &at);
    at++; // the tag of the list, and then its two counts
    packed_take_integer(&at);
    packed_take_integer(&at);
    for (int nth = 0; nth <= place; nth++) packed_append_json(g_string_truncate(json, 0), &at);
    return g_string_free(json, false);
}
