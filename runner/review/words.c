// Puts a review's numbers into words and charts.
#include "runner/review/inquiry.h"

#include "runner/base/estimate.h"
#include "runner/experiment/value.h"
#include "runner/store/views.h"
#include "runner/table/endings.h"

void add_flaw(Inquiry *inquiry, double gravity, const char *headline, const char *evidence) {
    g_array_append_vals(inquiry->review->flaws, &(Flaw){gravity, headline, evidence}, 1);
}

Answer *add_answer(Inquiry *inquiry, const char *question, const char *text) {
    GArray *answers = inquiry->review->answers;
    g_array_append_vals(answers, &(Answer){question, text, arena_array(inquiry->arena, sizeof(Section))}, 1);
    return &g_array_index(answers, Answer, answers->len - 1);
}

void add_caveat(Inquiry *inquiry, const char *text) { g_array_append_val(inquiry->review->caveats, text); }

// The ends are rounded outwards, so that an interval never vanishes.
static const char *interval_text(const Inquiry *inquiry, Row row, int decimals, const char *sign) {
    static const double SLACK = 1e-6;
    double scale = pow(10, decimals), value = round(row.value * scale) / scale + 0.0;
    if (!(row.high > row.low)) return phrase(inquiry, "%.*f%s", decimals, value, sign);
    return phrase(inquiry, "%.*f%s (%.*f to %.*f)", decimals, value, sign, decimals,
                  floor(row.low * scale + SLACK) / scale + 0.0, decimals, ceil(row.high * scale - SLACK) / scale + 0.0);
}

const char *share_text(const Inquiry *inquiry, Measure share) {
    Row row = row_scaled(measure_row(share), 100, 0);
    row.low = fmax(row.low, 0);
    row.high = fmin(row.high, 100);
    return interval_text(inquiry, row, 1, "%");
}

const char *amount_text(const Inquiry *inquiry, Measure amount) {
    Row row = measure_row(amount);
    if (row.kind == ROW_EXACT) return arena_text(inquiry->arena, real_text(row.value, 5).text);
    bool is_constant =
        amount.runs[0].error == 0 && amount.runs[amount.count - 1].error == 0 && amount.runs[0].value == row.value;
    if (is_constant || !(row.high > row.low)) return phrase(inquiry, "%.6g", row.value);
    int decimals = (int)CLAMP(-floor(log10((row.high - row.low) / 2)), 0, 9);
    return interval_text(inquiry, row, decimals, "");
}

const char *item_text(const Inquiry *inquiry, int64_t item) {
    GString *text = arena_string(inquiry->arena);
    item_append(text, item);
    return text->str;
}

const char *action_label(const Inquiry *inquiry, const Action *action, bool with_kind) {
    const char *name = item_text(inquiry, action->action);
    return with_kind && action->ask != NO_ITEM ? phrase(inquiry, "%s (%s)", name, item_text(inquiry, action->ask))
                                               : name;
}

const char *yaml_text(const Inquiry *inquiry, const char *text) {
    return arena_own(inquiry->arena, text_as_yaml(text));
}

const char *players_text(const Inquiry *inquiry, int players) {
    return phrase(inquiry, "%d player%s", players, plural(players));
}

Drawing drawing_new(const Inquiry *inquiry, ChartKind kind, const char *x, const char *y, const char *baseline) {
    Section section = {"review", .chart = kind, .y_from = NAN, .y_to = NAN, .baseline = NAN};
    section.columns[ROLE_X] = x;
    section.columns[ROLE_Y] = y;
    section.columns[ROLE_LOW] = "ci_low";
    section.columns[ROLE_HIGH] = "ci_high";
    section.columns[ROLE_BASELINE] = baseline;
    return (Drawing){section, 100, arena_string(inquiry->arena)};
}

Drawing drawing_of_worth(const Inquiry *inquiry, const char *x, const char *baseline) {
    const Game *game = inquiry->subject.game;
    if (plays_to_win(game)) return drawing_new(inquiry, CHART_BAR, x, "Wins (%)", baseline);
    Drawing drawing = drawing_new(inquiry, CHART_BAR, x,
                                  phrase(inquiry, "Mean of %s", game->metrics[game->aim.metric].name), baseline);
    drawing.scale = 1;
    return drawing;
}

void drawing_add(Drawing *drawing, const char *panel, Datum x, Measure y, double baseline) {
    GString *marks = drawing->marks;
    Row row = row_scaled(measure_row(y), drawing->scale, 0);
    if (panel) drawing->section.columns[ROLE_PANEL] = "table";
    store_append_text(g_string_append(marks, marks->len ? ", (" : "("), panel ? panel : "");
    g_string_append(marks, ", ");
    if (x.text) store_append_text(marks, x.text);
    g_string_append_printf(marks, "%s, %#.9g, %#.9g, %#.9g, %#.9g, '%s')", datum_digits(&x).text, row.value, row.low,
                           row.high, drawing->scale * baseline, row.kind == ROW_EXACT ? "exact" : "simulate");
}

// Charts are drawn from queries, and this one just lists the marks.
void answer_add_drawing(const Inquiry *inquiry, Answer *answer, const Drawing *drawing) {
    static const Role roles[] = {ROLE_PANEL, ROLE_X, ROLE_Y, ROLE_LOW, ROLE_HIGH, ROLE_BASELINE};
    Section section = drawing->section;
    GString *sql = arena_string(inquiry->arena);
    for (size_t at = 0; at < G_N_ELEMENTS(roles); at++) {
        if (!section.columns[roles[at]]) continue;
        g_string_append_printf(sql, "%s column%zu AS ", sql->len ? "," : "SELECT", at + 1);
        store_append_name(sql, section.columns[roles[at]]);
    }
    section.sql = phrase(inquiry, "%s, column7 AS method FROM (VALUES %s)", sql->str, drawing->marks->str);
    if (drawing->marks->len) g_array_append_val(answer->charts, section);
}
