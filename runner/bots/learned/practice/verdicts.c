// Measures how good a policy has become, and how it should play.
#include "runner/bots/learned/practice/practice_parts.h"

#include "runner/simulate/statistics.h"
#include "runner/table/endings.h"

#include <math.h>

// Measuring is given one decision for so many of practice.
enum { CURVE_SHARE = 1000, COMPARISON_SHARE = 160, LEAST_QUOTA = 16, MOST_QUOTA = 20000 };

static int64_t quota(const Practice *practice, int share) {
    return CLAMP(practice->options.decisions / share / TASKS, LEAST_QUOTA, MOST_QUOTA);
}

static Policy in_style(const Practice *practice, const Policy *policy, Style style) {
    enum { LEAST_PATIENCE = 100 };
    Policy styled = *policy;
    styled.settings.style = style;
    styled.settings.patience = (uint32_t)(2 * practice->progress.longest + LEAST_PATIENCE);
    return styled;
}

// Firm play in a game without chance would be one game, over and over.
static Style firm_style(const Practice *practice) {
    const Progress *progress = &practice->progress;
    return progress->are_rivals && !progress->has_chance && !practice->options.exploits ? STYLE_VARIED : STYLE_FIRM;
}

static bool measure(Practice *practice, Match match, Purpose purpose, CurvePoint *point, Halt *halt) {
    practice_start_match(practice, match, purpose, 0, practice->measured);
    if (!practice_finish_match(practice, halt)) return false;
    Spread scores = batch_outcome(practice->measured).scores;
    double mean = spread_mean(scores), margin = Z_95 * spread_deviation(scores) / sqrt(scores.count - 1);
    *point = (CurvePoint){practice->progress.report.decisions, mean, mean - margin, mean + margin};
    return true;
}

bool practice_add_curve_point(Practice *practice, const Policy *policy, Halt *halt) {
    static const Seating seatings[] = {
        [OPPONENT_NONE] = SEATING_ALL, SEATING_AGAINST_RIVAL, SEATING_AGAINST_TEACHER, SEATING_TABLE};
    PracticeReport *report = &practice->progress.report;
    const Game *game = practice_point(practice, 0)->plan->game;
    bool is_last = policy == &practice->finished;
    Policy styled =
        is_last ? *policy : in_style(practice, policy, report->decisions ? firm_style(practice) : STYLE_EXPLORING);
    Match match = {seatings[report->opponent], &styled,
                   .decisions = quota(practice, is_last ? CURVE_SHARE / 6 : CURVE_SHARE)};
    CurvePoint *point = &report->curve[report->curve_count++];
    if (!measure(practice, match, FOR_THE_CURVE, point, halt)) return false;
    if (game->aim.sign < 0)
        *point = (CurvePoint){point->decisions, 0 - point->value, 0 - point->ci_high, 0 - point->ci_low};
    if (!plays_to_win(game) || point->value < 0 || point->value > 1) return true;
    // A share's interval must not vanish where every game ended alike.
    Row row = statistics_chance(point->value, (uint64_t)batch_outcome(practice->measured).games);
    point->ci_low = row.low;
    point->ci_high = row.high;
    return true;
}

// What a seat gains by one policy over another, which its rivals play.
static bool compare(Practice *practice, const Policy *policy, const Policy *baseline, CurvePoint *gain, Halt *halt) {
    Seating seating = practice->options.exploits      ? SEATING_TABLE
                      : practice->progress.are_rivals ? SEATING_AGAINST_RIVAL
                                                      : SEATING_ALL;
    Match match = {seating, policy, baseline, baseline, .decisions = quota(practice, COMPARISON_SHARE)};
    return measure(practice, match, FOR_COMPARING, gain, halt);
}

// Beyond chance, and at least this share of the spread of the aim.
static bool is_notable(const Practice *practice, CurvePoint gain, double share) {
    return gain.ci_low > 0 && gain.value > share * practice->progress.aim_spread;
}

// Rivals who have learnt to hold each other to a draw have met wins enough before that.
static bool lacks_wins(const Practice *practice) {
    enum { ENOUGH_WINS = 100, GAMES_FOR_A_WIN = 100 };
    const Progress *progress = &practice->progress;
    bool counts_all = progress->are_rivals && !practice->options.exploits;
    int64_t wins = counts_all ? progress->wins : progress->report.late_wins;
    int64_t games = counts_all ? progress->report.games : progress->report.late_games;
    return plays_to_win(practice_point(practice, 0)->plan->game) && wins < ENOUGH_WINS &&
           wins * GAMES_FOR_A_WIN < games;
}

bool practice_conclude(Practice *practice, Style style, Halt *halt) {
    PracticeReport *report = &practice->progress.report;
    practice->finished = in_style(practice, &practice->finished, style);
    Policy earlier = in_style(practice, practice->earlier.rows ? &practice->earlier : &practice->finished, style);
    if (!practice_add_curve_point(practice, &practice->finished, halt) ||
        !compare(practice, &practice->finished, &earlier, &report->late_gain, halt))
        return false;
    report->is_improving = is_notable(practice, report->late_gain, 0.08);
    report->lacks_wins = lacks_wins(practice);
    report->mixes = style == STYLE_MIXED;
    practice->progress.stage = STAGE_OVER;
    return true;
}

// Mixing can pay only against rivals who might learn, and only where something is hidden from them.
bool practice_judge_learning(Practice *practice, Halt *halt) {
    if (!practice->progress.are_rivals || practice->options.exploits ||
        practice_point(practice, 0)->plan->game->aim.is_open)
        return practice_conclude(practice, firm_style(practice), halt);
    practice->finished = in_style(practice, &practice->finished, firm_style(practice));
    practice->progress.stage = STAGE_ATTACKING;
    return true;
}

bool practice_judge_attack(Practice *practice, Halt *halt) {
    Policy attacker = in_style(practice, &practice->learner, STYLE_FIRM);
    CurvePoint gain;
    if (!compare(practice, &attacker, &practice->finished, &gain, halt)) return false;
    if (!is_notable(practice, gain, 0.02)) return practice_conclude(practice, firm_style(practice), halt);
    practice->progress.stage = STAGE_BALANCING;
    return true;
}
