// The order of a run's topics:
//
//   1. The answers that it was asked for: the best point, strategies, mistakes, standings.
//   2. The metrics of an item that the sweep changes, such as a card whose cost is swept.
//   3. `win`, then the share of a team, and that of the games with no winner.
//   4. The metrics that are one number each, in one table. If `win` is one of them, it leads that table.
//   5. The other metrics, as the game declares them, and then the choices.
//   6. Their differences from a baseline.
//   7. How good the bots that learn became.
#include "runner/present/model/composer.h"

// The tables of metrics share this many rows, within the bounds for each.
enum { SHARED_ROWS = 100 };

// Every game with seats has `win`, even one that is played for points alone. It stays if there is nothing else to show.
static GArray *series_shown(Composer *composer, bool differences) {
    const StoredRun *run = composer->run;
    GArray *all = store_series(composer->store, composer->arena, run->id, differences);
    for (guint at = 0; at < all->len; at++) {
        SeriesInfo series = *series_in(all, at);
        if (!is_win(&series)) continue;
        g_array_remove_index(all, at);
        if (run->can_be_won || all->len == 0 || !store_metric_is_zero(composer->store, run->id, "win"))
            g_array_prepend_val(all, series);
        break;
    }
    return all;
}

static void add_topics(Composer *composer) {
    GArray *values = series_shown(composer, false), *differences = series_shown(composer, true);
    if (values->len == 0) return;
    composer->most_rows = CLAMP(SHARED_ROWS / (values->len + differences->len), FEWEST_ROWS, MOST_ROWS);
    add_found(composer);
    add_strategies(composer);
    add_mistakes(composer);
    add_standings(composer);
    add_swept_items(composer, values);
    bool win_leads = values->len && is_win(series_in(values, 0)) && !is_single_number(composer, series_in(values, 0));
    if (win_leads) add_wins(composer, series_in(values, 0));
    add_single_numbers(composer, values);
    for (guint at = win_leads; at < values->len; at++) {
        const SeriesInfo *series = series_in(values, at);
        if (g_str_has_suffix(series->metric, ".distribution"))
            add_distribution(composer, series);
        else if (is_of_choices(series))
            add_choices(composer, series);
        else if (!is_single_number(composer, series) && !add_suspense(composer, series))
            add_metric(composer, series, NULL);
    }
    add_differences(composer, differences);
    add_learning(composer);
}

static GArray *unless_failed(Composer *composer, GArray *list, GError **error) {
    if (!composer->error) return store_check(composer->store, error) ? list : NULL;
    g_propagate_prefixed_error(error, composer->error, "%s: the default report: ", composer->run->file);
    return NULL;
}

GArray *outline_topics(Arena *arena, Store *store, const StoredRun *run, GError **error) {
    Composer composer = composer_for(arena, store, run, true);
    add_topics(&composer);
    return unless_failed(&composer, composer.topics, error);
}

// Strategies and mistakes have captions, and no answer that a sentence can hold. Where they come first, the answer
// from further down stands above them.
static void lead_with(Composer *composer, guint answer, bool needs_title) {
    const Section *section = &g_array_index(composer->sections, Section, answer);
    Section lead = {section->place, .text = section->text, .y_from = NAN, NAN, NAN};
    if (needs_title && section->chart != CHART_TABLE && section->title)
        lead.text = compose(composer, "%s. %s", section->title, section->text);
    g_array_prepend_val(composer->sections, lead);
}

GArray *outline_sections(Arena *arena, Store *store, const StoredRun *run, Audience audience, GError **error) {
    Composer composer = composer_for(arena, store, run, false);
    composer.without_sources = audience.without_sources;
    add_topics(&composer);
    int answer = -1;
    bool needs_title = true;
    FOR_EACH (const Topic, topic, composer.topics) {
        guint first = composer.sections->len;
        if (topic->add_sections)
            topic->add_sections(&composer, topic);
        else if (topic->table)
            add_section(&composer, topic->title, topic->table)->text = topic->verdict;
        const Section *section =
            first < composer.sections->len ? &g_array_index(composer.sections, Section, first) : NULL;
        if (answer < 0 && (topic->verdict || topic->series) && section && section->text && section->sql) {
            answer = (int)first;
            needs_title = !(topic->verdict && topic->series && is_win(topic->series));
        }
    }
    if (audience.opens_page && answer > 0) lead_with(&composer, (guint)answer, needs_title);
    return unless_failed(&composer, composer.sections, error);
}
