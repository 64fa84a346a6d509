// Reads the studies' rows as what each seat gets of its aim.
#include "runner/review/inquiry.h"

#include "runner/base/estimate.h"
#include "runner/present/model/margin.h"
#include "runner/simulate/statistics.h"
#include "runner/store/history.h"
#include "runner/table/endings.h"

// A share of an even game moves by 0.8 of itself for each standard deviation of the score.
static const double UNIT_IN_DEVIATIONS = 1.25;

// Where wins are rarer, the trials could not tell parts of them apart.
static const double LEAST_UNIT_OF_WINS = 0.05;

static const char *aim_of(const Inquiry *inquiry) {
    const Game *game = inquiry->subject.game;
    return game->metrics[game->aim.metric].name;
}

static const Row *seating_row(const Seating *seating, const char *metric, int64_t item, int64_t item2) {
    FOR_EACH (const StoredRow, stored, seating->rows)
        if (stored->row.key.item == item && stored->row.key.item2 == item2 && strcmp(stored->metric, metric) == 0)
            return &stored->row;
    return NULL;
}

const Seating *play_seating(const Inquiry *inquiry, int practice, int players) {
    FOR_EACH (const Seating, seating, inquiry->play.seatings)
        if (seating->practice == practice && seating->players == players) return seating;
    g_assert_not_reached();
}

Measure play_measure(const Inquiry *inquiry, int players, const char *metric, int64_t item, int64_t item2) {
    Measure measure = {0};
    for (; measure.count < inquiry->subject.practices; measure.count++) {
        const Row *row = seating_row(play_seating(inquiry, measure.count, players), metric, item, item2);
        if (!row) return (Measure){0};
        measure.runs[measure.count] = *row;
    }
    return measure;
}

// What is added with no item is shared by all the seats.
static Row aim_row(const Inquiry *inquiry, const Seating *seating, int seat) {
    const Row *own = seating_row(seating, aim_of(inquiry), seat, NO_ITEM),
              *shared = seating_row(seating, aim_of(inquiry), NO_ITEM, NO_ITEM);
    if (own && shared) return row_sum(*own, *shared);
    return own ? *own : shared ? *shared : (Row){ROW_SIMULATED, .trials = inquiry->play.trials};
}

static Row seat_worth(const Inquiry *inquiry, const Seating *seating, int seat) {
    const Game *game = inquiry->subject.game;
    Row own = aim_row(inquiry, seating, seat);
    if (!plays_to_win(game) || seating->players == 1) return own;
    if (inquiry->relation != SEATS_RIVALS)
        return inquiry->subject.has_uneven_win ? own : row_scaled(own, seating->players, 0);
    double rest = 1;
    for (int other = 1; other <= seating->players; other++) rest -= aim_row(inquiry, seating, other).value;
    if (game->aim.no_winner != NO_WINNER_LOSS && own.kind == ROW_EXACT)
        return row_scaled(own, 1, rest / seating->players);
    if (game->aim.no_winner == NO_WINNER_LOSS || rest < 0.5 / (double)own.trials) return own;
    return row_sum(own, row_scaled(statistics_chance(rest, (uint64_t)own.trials), 1.0 / seating->players, 0));
}

Measure play_worth(const Inquiry *inquiry, int players, int seat) {
    Measure worth = {inquiry->subject.practices};
    for (int at = 0; at < worth.count; at++)
        worth.runs[at] = seat_worth(inquiry, play_seating(inquiry, at, players), seat);
    return worth;
}

Measure usual_worth(const Inquiry *inquiry) {
    const Subject *subject = &inquiry->subject;
    Measure sum = {0};
    for (int at = 0; at < subject->tested_count; at++)
        sum = measure_sum(sum, play_worth(inquiry, subject->players, subject->tested_seats[at]));
    return measure_scaled(sum, 1.0 / subject->tested_count, 0);
}

Measure tested_worth(const Inquiry *inquiry, const Study *study, const Action *ban) {
    Measure sum = {0};
    FOR_EACH (const Seating, seating, study->seatings) {
        if (!seating->seat || seating->ban != ban) continue;
        if (seating->has_failed) return (Measure){0};
        Row row = seat_worth(inquiry, seating, seating->seat), *run = &sum.runs[seating->practice];
        *run = seating->practice < sum.count ? row_sum(*run, row) : row;
        sum.count = seating->practice + 1;
    }
    return measure_scaled(sum, 1.0 / inquiry->subject.tested_count, 0);
}

Measure worth_lost(const Inquiry *inquiry, Measure worth) {
    Measure lost = measure_sum(usual_worth(inquiry), measure_scaled(worth, -1, 0));
    return measure_scaled(lost, inquiry->subject.game->aim.sign / inquiry->unit, 0);
}

static bool seats_fare_alike(const Inquiry *inquiry, const Seating *seating) {
    for (int seat = 2; seat <= seating->players; seat++)
        if (reals_differ(aim_row(inquiry, seating, 1).value, aim_row(inquiry, seating, seat).value) ||
            reals_differ(aim_row(inquiry, seating, seat).value, aim_row(inquiry, seating, 1).value))
            return false;
    return true;
}

// The most comparisons that a review makes: two for each seat and action, and a few more.
static double count_comparisons(const Inquiry *inquiry, const Seating *usual) {
    enum { OTHERS = 20 };
    double count = OTHERS;
    FOR_EACH (const int, players, inquiry->subject.counts) count += 2 * *players;
    FOR_EACH (const StoredRow, stored, usual->rows) count += 2 * (strcmp(stored->metric, "choices.taken") == 0);
    return count;
}

void worth_settle(Inquiry *inquiry) {
    const Subject *subject = &inquiry->subject;
    // Exact means have no spread, and are equal for rivals too in a symmetric game.
    const Seating *seating = play_seating(inquiry, 0, subject->players);
    int point = (int)(seating - &g_array_index(inquiry->play.seatings, Seating, 0));
    Seating trials = *seating, *usual = &trials;
    trials.rows = store_point_rows(inquiry->request->store, inquiry->arena, inquiry->play.run, point, false);
    inquiry->relation = subject->players == 1                                      ? SEATS_SOLO
                        : subject->has_rivals || !seats_fare_alike(inquiry, usual) ? SEATS_RIVALS
                                                                                   : SEATS_TEAM;
    double mean = 0, deviation = 0;
    for (int seat = 1; seat <= subject->players; seat++) {
        Row worth = seat_worth(inquiry, usual, seat);
        mean += fabs(worth.value) / subject->players;
        deviation += worth.error * sqrt((double)worth.trials) / subject->players;
    }
    inquiry->unit = plays_to_win(subject->game) ? fmax(mean, LEAST_UNIT_OF_WINS)
                    : deviation > 0             ? UNIT_IN_DEVIATIONS * deviation
                    : mean > 0                  ? mean
                                                : 1;
    inquiry->errors = margin_errors(count_comparisons(inquiry, usual));
}

const char *worth_number(const Inquiry *inquiry, Measure worth) {
    return (plays_to_win(inquiry->subject.game) ? share_text : amount_text)(inquiry, worth);
}

const char *worth_phrase(const Inquiry *inquiry, Measure worth) {
    const char *number = worth_number(inquiry, worth);
    return plays_to_win(inquiry->subject.game) ? phrase(inquiry, "wins %s", number)
                                               : phrase(inquiry, "averages %s in %s", number, aim_of(inquiry));
}

const char *worth_round(const Inquiry *inquiry, double worth) {
    return plays_to_win(inquiry->subject.game)
               ? phrase(inquiry, "%.3g%%", 100 * worth)
               : arena_text(inquiry->arena, real_text(fabs(worth) < inquiry->unit / 1e3 ? 0 : worth, 3).text);
}
