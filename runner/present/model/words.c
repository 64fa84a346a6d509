// Points, line-ups and numbers as they stand in a sentence.
#include "runner/present/model/composer.h"

#include "runner/base/estimate.h"
#include "runner/base/separator.h"

const char *estimate_of(const Composer *composer, const Datum *value) {
    if (!(datum_real(value + 2) > datum_real(value + 1)))
        return arena_text(composer->arena, real_text(value->real, 6).text);
    return arena_own(composer->arena, estimate_text(value->real, value[1].real, value[2].real));
}

const char *share_in_percent(const Composer *composer, double share, double other) {
    enum { USUAL_DIGITS = 3, MOST_DIGITS = 9 };
    int digits = USUAL_DIGITS;
    for (const double *unlike = (const double[]){1, other, NAN}; !isnan(*unlike); unlike++)
        while (digits < MOST_DIGITS && fabs(share - *unlike) > 1e-9 &&
               strcmp(real_text(100 * share, digits).text, real_text(100 * *unlike, digits).text) == 0)
            digits++;
    return compose(composer, "%s%%", real_text(100 * share, digits).text);
}

const char *percent_of(const Composer *composer, const Datum *share, double other) {
    if (!(datum_real(share + 2) > datum_real(share + 1))) return share_in_percent(composer, share->real, other);
    g_autofree char *text = estimate_text(100 * share->real, 100 * share[1].real, 100 * share[2].real);
    int number = (int)strcspn(text, " ");
    return compose(composer, "%.*s%%%s", number, text, text + number);
}

bool is_solitaire(Composer *composer) {
    const char *rows =
        compose(composer,
                "SELECT 1 %s AND role < 2 AND series IN (SELECT series FROM _series WHERE run = "
                "%" G_GINT64_FORMAT " AND item = 'seat' AND metric NOT GLOB '*.distribution')",
                compose(composer, "FROM _values WHERE run = %" G_GINT64_FORMAT, composer->run->id), composer->run->id);
    return ask(composer, "SELECT EXISTS (%s AND item = 1) AND NOT EXISTS (%s AND item > 1)", rows, rows)->whole;
}

GPtrArray *bots_of(Composer *composer, const char *lineup) {
    GPtrArray *bots = arena_keep(composer->arena, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
    const char *text = quoted_text(composer, lineup);
    const GArray *rows = ask_all(
        composer, "SELECT value || '' FROM json_each(iif(%s GLOB '[[]*' AND json_valid(%s), %s, json_array(%s)))", text,
        text, text, text);
    bool are_alike = true;
    for (guint at = 0; at < rows->len; at++) {
        g_ptr_array_add(bots, arena_own(composer->arena, text_excerpt(g_array_index(rows, Datum *, at)->text)));
        are_alike &= strcmp(bots->pdata[0], bots->pdata[at]) == 0;
    }
    if (are_alike && bots->len) g_ptr_array_set_size(bots, 1);
    return bots;
}

const char *joined_with(const Composer *composer, const GPtrArray *words, const char *last) {
    GString *text = arena_string(composer->arena);
    for (guint at = 0; at < words->len; at++)
        g_string_append_printf(text, "%s%s", list_separator(at, words->len, last), (char *)words->pdata[at]);
    return text->str;
}

const char *lineup_in_words(Composer *composer, const char *lineup, int64_t seat) {
    GPtrArray *bots = bots_of(composer, lineup);
    if (bots->len == 1 && is_solitaire(composer)) return bots->pdata[0];
    if (bots->len == 1)
        return compose(composer, "%s%s in every seat",
                       seat > 0 ? compose(composer, "seat %" G_GINT64_FORMAT ", with ", seat) : "",
                       (char *)bots->pdata[0]);
    if (seat <= 0 || bots->len == 0) return joined_with(composer, bots, bots->len == 2 ? " against " : " and ");
    const char *own = g_ptr_array_remove_index(bots, (guint)((seat - 1) % bots->len)); // a list repeats
    return compose(composer, "%s in seat %" G_GINT64_FORMAT ", against %s", own, seat,
                   joined_with(composer, bots, " and "));
}

static bool is_item(const Dimension *dimension) {
    return strcmp(dimension->sql, "item") == 0 || strcmp(dimension->sql, "item2") == 0;
}

const char *dimension_values(Composer *composer, const GArray *dimensions, const Datum *row) {
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    const char *lineup = NULL;
    int64_t seat = 0;
    for (guint at = 0; at < dimensions->len; at++) {
        const Dimension *dimension = dimension_at(dimensions, at);
        g_autofree char *value = datum_display(&row[at], 12);
        if (is_lineup(dimension) && row[at].text)
            lineup = row[at].text;
        else if (is_seat(dimension) && row[at].type == DATUM_WHOLE)
            seat = row[at].whole;
        else if (row[at].text && is_item(dimension))
            g_ptr_array_add(parts, (gpointer)row[at].text); // a name speaks for itself
        else if (*value)
            g_ptr_array_add(parts, (gpointer)compose(composer, "%s = %s", dimension->name, value));
    }
    if (lineup)
        g_ptr_array_add(parts, (gpointer)lineup_in_words(composer, lineup, seat));
    else if (seat && (parts->len == 0 || !is_solitaire(composer)))
        g_ptr_array_add(parts, (gpointer)compose(composer, "seat %" G_GINT64_FORMAT, seat));
    return joined_with(composer, parts, ", ");
}

const char *best_method(Composer *composer, const char *rows) {
    return ask(composer, "SELECT sum(method = 'exact') >= sum(method = 'simulate') %s", rows)->whole ? "exact"
                                                                                                     : "simulate";
}

bool find_ends(Composer *composer, const Question *question, const Datum *ends[2]) {
    for (int end = 0; end < 2; end++)
        ends[end] = ask(composer, "SELECT value, ci_low, ci_high, %s0 %s AND method = '%s' ORDER BY value %s LIMIT 1",
                        dimension_keys(composer, question->dimensions), question->rows,
                        best_method(composer, question->rows), end ? "DESC" : "ASC");
    return ends[0]->real < ends[1]->real;
}

const char *range_text(Composer *composer, const Question *question, const char *subject) {
    const Datum *ends[2];
    const char *words[2];
    if (!find_ends(composer, question, ends)) return NULL;
    for (int end = 0; end < 2; end++)
        words[end] = compose(composer, "%s (%s)",
                             question->is_share ? percent_of(composer, ends[end], ends[!end]->real)
                                                : estimate_of(composer, ends[end]),
                             dimension_values(composer, question->dimensions, ends[end] + ESTIMATE_COLUMNS));
    return compose(composer, "%s runs from %s to %s.", subject, words[0], words[1]);
}
