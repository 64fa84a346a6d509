#include "runner/base/datum.h"

#include "runner/base/estimate.h"

// A list is stored as JSON, and reads better without its quotes and outer brackets. NULL for other text.
static char *plain_list(const char *json) {
    if (*json != '[' || !g_str_has_suffix(json, "]") || strcmp(json, "[]") == 0) return NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    bool quoted = false;
    for (const char *at = json + 1; at[1]; at++) {
        if (!quoted && !strchr("\"[],0123456789+-.truefals", *at)) return NULL;
        if (*at == '"') {
            quoted = !quoted;
            continue;
        }
        at += *at == '\\' && at[2] && strchr("\"\\", at[1]);
        g_string_append_c(text, *at);
        if (!quoted && *at == ',') g_string_append_c(text, ' ');
    }
    return g_string_free(g_steal_pointer(&text), false);
}

Digits datum_digits(const Datum *datum) {
    if (datum->type == DATUM_WHOLE) return digits_whole(datum->whole);
    if (datum->type != DATUM_REAL) return (Digits){""};
    return isinf(datum->real) ? digits_printf("%s1e999", datum->real < 0 ? "-" : "") : digits_shortest(datum->real);
}

char *datum_display(const Datum *datum, int digits) {
    if (datum->type == DATUM_WHOLE) return g_strdup(digits_whole(datum->whole).text);
    if (datum->type == DATUM_REAL) return g_strdup(real_text(datum->real, digits).text);
    char *list = datum->text ? plain_list(datum->text) : g_strdup("");
    return list ? list : g_strdup(datum->text);
}
