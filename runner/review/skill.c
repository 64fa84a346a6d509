// How much does skill matter? One seat chooses at random among good players.
#include "runner/review/inquiry.h"

#define QUESTION "How much does skill matter?"

// Of what that seat loses, in units. With two players it then wins over 45%, and under 25%.
static const double LITTLE = 0.1, MUCH = 0.5;

enum { DECISIONS = 500000, FIRST_TRIALS = 500, FEWEST_TRIALS = 5000, MOST_TRIALS = 10000 };

// A few of a long game's trials show that random play is hopeless. To show that it is not takes many.
static bool run_as_needed(Inquiry *inquiry, Study *study, GError **error) {
    study_spend(inquiry, study, DECISIONS, FIRST_TRIALS, MOST_TRIALS);
    if (!study_run(inquiry, study, true, error)) return false;
    Measure random = tested_worth(inquiry, study, NULL);
    if (study->trials >= FEWEST_TRIALS || !random.count ||
        measure_is_above(worth_lost(inquiry, random), MUCH, inquiry->errors))
        return true;
    g_array_set_size(inquiry->review->files, inquiry->review->files->len - 1);
    study->trials = FEWEST_TRIALS;
    return study_run(inquiry, study, true, error);
}

bool ask_skill(Inquiry *inquiry, GError **error) {
    const Subject *subject = &inquiry->subject;
    if (subject->player == PLAYER_RANDOM) {
        add_flaw(inquiry, 0.9, "The players have no choices.",
                 "In games of random play, no seat was offered two actions.");
        add_answer(inquiry, QUESTION, "Not at all, since there is nothing to choose.");
        return true;
    }
    Study study = study_new(inquiry, "_skill", QUESTION, subject->practices);
    study_test_seats(inquiry, &study, NULL, subject->practices);
    if (!run_as_needed(inquiry, &study, error)) return false;
    Measure usual = usual_worth(inquiry), random = tested_worth(inquiry, &study, NULL),
            lost = worth_lost(inquiry, random);
    if (!random.count) {
        add_answer(inquiry, QUESTION,
                   "That is not known, since games with a seat that chooses at random fail or do not end.");
        return true;
    }
    const char *who = inquiry->relation == SEATS_RIVALS ? "Among good players, a seat that chooses at random"
                      : inquiry->relation == SEATS_TEAM ? "A team in which one seat chooses at random"
                                                        : "A player who chooses at random",
               *evidence = phrase(inquiry, "%s %s, against %s with good play.", who, worth_phrase(inquiry, random),
                                  worth_round(inquiry, measure_value(usual)));
    inquiry->choices_are_idle = measure_is_below(lost, LITTLE, inquiry->errors);
    if (inquiry->choices_are_idle)
        add_flaw(inquiry, 0.9,
                 subject->player == PLAYER_OPTIMAL
                     ? "The choices change little or nothing."
                     : "The choices change little or nothing, as far as these bots can find.",
                 evidence);
    const char *verdict = inquiry->choices_are_idle                         ? "Hardly at all."
                          : measure_is_above(lost, MUCH, inquiry->errors)   ? "A great deal."
                          : measure_is_above(lost, LITTLE, inquiry->errors) ? "It matters, and so does luck."
                                                                            : "Not much.";
    add_answer(inquiry, QUESTION, phrase(inquiry, "%s %s", verdict, evidence));
    return true;
}
