// Where a sweep changes one of a metric's items, as `cards.Dragon.cost` does, that item's value is the run's answer.
#include "runner/present/model/composer.h"

typedef struct {
    const Datum *item;
    Question all; // with the item's setting last
    Question own; // of that item alone, likewise
} Swept;

static GArray *with_last(GArray *dimensions, guint at) {
    Dimension moved = *dimension_at(dimensions, at);
    return g_array_append_val(g_array_remove_index(dimensions, at), moved);
}

static bool find_swept(Composer *composer, const SeriesInfo *series, Swept *swept) {
    if (!series->item || series->item2 || strchr(series->metric, '.')) return false;
    GArray *settings = point_dimensions(composer, false, NULL);
    Question question = question_of(composer, series, false);
    for (guint at = 0; at < settings->len; at++) {
        const Dimension *setting = dimension_at(settings, at);
        if (!setting->is_scale || setting->is_searched || strchr(setting->name, '.') == strrchr(setting->name, '.'))
            continue;
        const Datum *item = ask(composer, "SELECT item %s AND typeof(item) = 'text' AND instr(%s, '.' || item || '.')",
                                question.rows, quoted_text(composer, setting->name));
        if (!item->text) continue;
        question.fair_share = fair_share_given(composer, series, &question);
        question.is_share = question.fair_share;
        question.arrangement = ARRANGE_LAST_ACROSS;
        with_last(question.dimensions, at);
        *swept = (Swept){item, question, question};
        swept->own.dimensions = with_last(settings, at);
        swept->own.rows = compose(composer, "%s AND item = %s", question.rows, quoted_value(composer, item));
        return true;
    }
    return false;
}

enum { FAIR = ESTIMATE_COLUMNS, SIDE, POINT }; // the columns of a nearest point

// One for each combination of the other settings, up to so many.
static GArray *nearest_points(Composer *composer, const Question *own, guint most) {
    GArray *others = arena_array(composer->arena, sizeof(Dimension));
    g_array_append_vals(others, own->dimensions->data, own->dimensions->len - 1);
    return ask_all(composer,
                   "SELECT value, ci_low, ci_high, %s, CASE WHEN min(ci_low) OVER sweep > %s + 1e-9 THEN 'above' WHEN "
                   "max(ci_high) OVER sweep < %s - 1e-9 THEN 'below' END, %srow_number() OVER (sweep ORDER BY "
                   "abs(value - %s)) AS \"place by nearness\" %s AND method = '%s' WINDOW sweep AS (PARTITION BY "
                   "%smetric) ORDER BY \"place by nearness\" LIMIT %u",
                   own->fair_share, own->fair_share, own->fair_share, dimension_keys(composer, own->dimensions),
                   own->fair_share, own->rows, best_method(composer, own->rows), dimension_keys(composer, others),
                   most);
}

// Mending one card may leave another as the one that is too strong.
static void tell_highest_other(Composer *composer, const Swept *swept, const Datum *nearest, GString *text) {
    const Datum *other = ask(
        composer,
        "SELECT value, ci_low, ci_high, item || '' %s%s AND item <> %s AND method = '%s' ORDER BY value DESC LIMIT 1",
        swept->all.rows, dimension_conditions(composer, swept->own.dimensions, nearest + POINT),
        quoted_value(composer, swept->item), best_method(composer, swept->own.rows));
    if (other[ESTIMATE_COLUMNS].text)
        g_string_append_printf(text, "The highest of the others there is %s, with %s. ", other[ESTIMATE_COLUMNS].text,
                               percent_of(composer, other, nearest[FAIR].real));
}

// Gives the number of such points.
static guint tell_nearest(Composer *composer, const Swept *swept, GString *text) {
    enum { MOST_TOLD = 4 };
    const GArray *dimensions = swept->own.dimensions, *rows = nearest_points(composer, &swept->own, MOST_TOLD + 1);
    const Datum *const *nearest = (const Datum *const *)(void *)rows->data;
    guint count = 0;
    while (count < rows->len && nearest[count][POINT + dimensions->len].whole == 1) count++;
    for (guint at = 0; at < MIN(count, MOST_TOLD); at++) {
        const Datum *row = nearest[at];
        const char *fair = compose(composer, "the fair share of %s", share_in_percent(composer, row[FAIR].real, NAN));
        g_string_append_printf(
            text, "%s %s at %s, with %s. ", swept->item->text,
            row[SIDE].text ? compose(composer, "stays %s %s, and comes nearest", row[SIDE].text, fair)
                           : compose(composer, "comes nearest %s", fair),
            dimension_values(composer, dimensions, row + POINT), percent_of(composer, row, row[FAIR].real));
    }
    if (count > MOST_TOLD) g_string_append(text, "The chart has the other settings too. ");
    if (count == 1) tell_highest_other(composer, swept, nearest[0], text);
    return count;
}

// Where `find` has ranked the points, it has said which is nearest, and with more care.
static const char *verdict_on(Composer *composer, const Swept *swept) {
    GString *text = arena_string(composer->arena);
    guint told = swept->own.fair_share && !composer->has_ranking ? tell_nearest(composer, swept, text) : 0;
    const char *range =
        told > 1 ? NULL : range_text(composer, &swept->own, compose(composer, "For %s, it", swept->item->text));
    return *g_strchomp(g_string_append(text, range ? range : "")->str) ? text->str : NULL;
}

// Too many items for lines make a heatmap, in which none stands out. Lines of the most unusual ones then come first.
static void add_swept_sections(Composer *composer, const Topic *topic) {
    enum { UNUSUAL = 7 };
    Swept swept;
    if (!find_swept(composer, topic->series, &swept)) return;
    if (ask(composer, "SELECT count(DISTINCT item) %s", swept.all.rows)->whole <= MOST_CURVES) {
        add_chart(composer, &swept.all)->text = topic->verdict;
        return;
    }
    const char *rows = swept.all.rows, *item = quoted_value(composer, swept.item);
    Question few = swept.all;
    few.rows = compose(composer,
                       "%s AND item IN (\n  SELECT item %s GROUP BY item\n"
                       "  ORDER BY item = %s DESC, abs(avg(value) - (SELECT avg(value) %s)) DESC, item LIMIT %d)",
                       rows, rows, item, rows, 1 + UNUSUAL);
    add_chart(composer, &few)->text = topic->verdict;
    swept.all.title = NULL;
    add_chart(composer, &swept.all)->text = compose(
        composer, "Above are %s and the %d that are furthest from the mean. Here are all.", swept.item->text, UNUSUAL);
}

void add_swept_items(Composer *composer, GArray *all) {
    for (int shares = 1; shares >= 0; shares--)
        for (guint at = 0; at < all->len; at++) {
            Swept swept;
            if (!find_swept(composer, series_in(all, at), &swept) || swept.all.is_share != shares) continue;
            const char *verdict = verdict_on(composer, &swept);
            if (!verdict) continue;
            Topic *topic = add_metric(
                composer, arena_own(composer->arena, g_memdup2(series_in(all, at), sizeof(SeriesInfo))), swept.item);
            topic->verdict = verdict;
            topic->add_sections = add_swept_sections;
            g_array_remove_index(all, at--);
        }
}
