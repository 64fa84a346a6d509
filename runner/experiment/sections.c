#include "runner/experiment/reader.h"

#include "runner/base/section.h"

#include <math.h>

const char *const chart_names[] = {"table", "line", "bar", "scatter", "heatmap", NULL};
const char *const role_names[] = {"x", "y", "series", "low", "high", "cell", NULL};

enum { TITLE = ROLE_COUNT, TEXT, SQL, CHART, Y_RANGE, BASELINE, FIELDS };
static const char *const keys[] = {"x",    "y",   "series", "low",     "high",     "cell", "title",
                                   "text", "sql", "chart",  "y_range", "baseline", NULL};

static bool read_y_range(Reading *reading, const Node *node, Section *section) {
    if (node->kind != NODE_LIST || node->count != 2)
        return node_fail(node, reading->error, "y_range is two numbers, such as [0, 1]");
    if (!read_real(node->children[0], "y_range", &section->y_from, reading->error) ||
        !read_real(node->children[1], "y_range", &section->y_to, reading->error))
        return false;
    return section->y_from < section->y_to ||
           node_fail(node, reading->error, "y_range runs backwards; put the smaller end first");
}

static bool check_parts(Reading *reading, const Node *node, const Section *section, const Node *const *fields) {
    if (!section->sql && (section->chart != CHART_TABLE || !(section->text || section->title)))
        return node_fail(node, reading->error, "this section needs `sql`");
    if (!fields[CHART] && (fields[ROLE_X] || fields[ROLE_Y]))
        return node_fail(node, reading->error,
                         "this section names `x` or `y`, so it needs a `chart`: line, bar, scatter or heatmap");
    if (section->chart == CHART_TABLE) return true;
    for (Role role = ROLE_X; role <= (section->chart == CHART_HEATMAP ? ROLE_SERIES : ROLE_Y); role++)
        if (!section->columns[role])
            return node_fail(node, reading->error, "a %s chart needs `%s`, a column of its query",
                             chart_names[section->chart], role_names[role]);
    return !fields[ROLE_LOW] == !fields[ROLE_HIGH] || node_fail(node, reading->error, "`low` and `high` go together");
}

static bool read_section(Reading *reading, const Node *node) {
    const Node *fields[FIELDS] = {0};
    const char *texts[SQL + 1] = {0};
    if (!node_fields(node, "a report section", keys, fields, reading->error)) return false;
    for (int field = 0; field <= SQL; field++) {
        if (fields[field] && !node_expect_text(fields[field], keys[field], reading->error)) return false;
        if (fields[field]) texts[field] = fields[field]->text;
    }
    int chart = fields[CHART] ? node_choose(fields[CHART], "chart", chart_names, reading->error) : CHART_TABLE;
    if (chart < 0) return false;
    Section section = {arena_keep(reading->arena, node_place(node), g_free),
                       texts[TITLE],
                       texts[TEXT],
                       texts[SQL],
                       (ChartKind)chart,
                       .y_from = NAN,
                       .y_to = NAN,
                       .baseline = NAN};
    memcpy(section.columns, texts, sizeof section.columns);
    if ((fields[Y_RANGE] && !read_y_range(reading, fields[Y_RANGE], &section)) ||
        (fields[BASELINE] && !read_real(fields[BASELINE], "baseline", &section.baseline, reading->error)))
        return false;
    g_array_append_val(reading->experiment->sections, section);
    return check_parts(reading, node, &section, fields);
}

bool read_sections(Reading *reading, const Node *node) {
    for (int at = 0; !node_is_empty(node) && at < node_entry_count(node); at++)
        if (!read_section(reading, node_entry(node, at))) return false;
    return true;
}
