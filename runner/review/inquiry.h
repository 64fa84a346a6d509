// Shared by the files that make a review.
#pragma once

#include "runner/base/datum.h"
#include "runner/base/items.h"
#include "runner/review/measure.h"
#include "runner/review/review.h"

// A game of more positions is left to `learned`. This many take the solver about a second.
enum { MOST_SOLVED_POSITIONS = 200000 };

enum { MOST_TESTED_SEATS = 3 };

typedef enum { PLAYER_RANDOM, PLAYER_OPTIMAL, PLAYER_LEARNED } PlayerKind;

typedef struct {
    const Game *game;
    const char *path;     // of the game, from the review's folder
    const char *params;   // lines of YAML: what the user has set
    const char *settings; // all of the game's, for people
    const char *options;  // of the bot, likewise, each as ", key: value"
    int64_t first_seed;   // of practice

    GArray *counts; // of int: the numbers of players
    int players;    // the usual one, at which all but the seats' fairness is judged

    PlayerKind player;
    int practices;     // 2 for `learned`; else 1
    bool must_solve;   // the user has asked for `optimal`, however long it takes
    int64_t positions; // that a solution takes

    // From games of random play.
    int tested_seats[MOST_TESTED_SEATS], tested_count; // some of those that have choices to make
    double decisions;                                  // in a game; good play then gives a better figure
    const char *length_metric;                         // the game's own count of rounds or turns; or NULL
    bool has_rivals, has_uneven_win;
} Subject;

// An action at one kind of decision, which may be NO_ITEM.
typedef struct {
    int64_t ask, action;
    int kin;                        // how many actions that kind has
    double kind_count, kind_offers; // in a game: how often that kind comes up, and the actions that it offers in all
    Measure taken;                  // of its offers
    double count;                   // in a game
    Measure worth;                  // of a seat that does without it
} Action;

// One case of a study. The good player has every seat but one, which chooses at random or does without an action.
typedef struct {
    int practice, players;
    int seat; // or 0
    const Action *ban;

    // Once it is run.
    const GArray *rows; // of StoredRow; exact where they can be
    bool has_failed;    // in its trials, though the solver may have rows for it
} Seating;

typedef struct {
    const char *suffix, *question;
    const char *keys; // lines of YAML
    int64_t trials, seed;
    GArray *seatings; // in the order of its points
    int64_t run;      // in the store
} Study;

typedef struct {
    Review *review;
    Arena *arena;
    const ReviewRequest *request;
    Subject subject;
    Study play; // of the good player against itself

    // These come from that.
    enum { SEATS_SOLO, SEATS_TEAM, SEATS_RIVALS } relation;
    double unit;   // of a seat's worth: a change by this much is like going from an even share to no wins
    double errors; // the standard errors past which something is beyond chance, in so many comparisons
    bool is_one_line, choices_are_idle;
} Inquiry;

#define phrase(inquiry, ...) arena_format((inquiry)->arena, __VA_ARGS__)

// subject.c
bool subject_examine(Inquiry *inquiry, GError **error);

// study.c
// With a seating of good players at each number of them, for each practice.
Study study_new(const Inquiry *inquiry, const char *suffix, const char *question, int practices);
void study_test_seats(const Inquiry *inquiry, Study *study, const Action *ban, int practices);
// Sets the trials so that it takes about so many decisions.
void study_spend(const Inquiry *inquiry, Study *study, double decisions, int64_t fewest, int64_t most);
Experiment *study_load(const Inquiry *inquiry, const Study *study, GError **error); // without writing it
// Unless `may_fail` is set, a game that fails is an error.
bool study_run(Inquiry *inquiry, Study *study, bool may_fail, GError **error);

// worth.c: what the seats get of their aim. A draw counts as an equal share of a win.
void worth_settle(Inquiry *inquiry);
const Seating *play_seating(const Inquiry *inquiry, int practice, int players);
Measure play_measure(const Inquiry *inquiry, int players, const char *metric, int64_t item, int64_t item2);
Measure play_worth(const Inquiry *inquiry, int players, int seat);
Measure usual_worth(const Inquiry *inquiry); // of the tested seats
Measure tested_worth(const Inquiry *inquiry, const Study *study, const Action *ban);
Measure worth_lost(const Inquiry *inquiry, Measure worth);       // against the usual, in units
const char *worth_number(const Inquiry *inquiry, Measure worth); // such as "61.2% (60.4 to 62.0)"
const char *worth_phrase(const Inquiry *inquiry, Measure worth); // "wins" and that
const char *worth_round(const Inquiry *inquiry, double worth);   // such as "50%"

// words.c
void add_flaw(Inquiry *inquiry, double gravity, const char *headline, const char *evidence);
Answer *add_answer(Inquiry *inquiry, const char *question, const char *text); // good until the next
void add_caveat(Inquiry *inquiry, const char *text);
const char *share_text(const Inquiry *inquiry, Measure share);
const char *amount_text(const Inquiry *inquiry, Measure amount);
const char *item_text(const Inquiry *inquiry, int64_t item);
const char *yaml_text(const Inquiry *inquiry, const char *text);
const char *action_label(const Inquiry *inquiry, const Action *action, bool with_kind); // such as "Witch (buy)"
const char *players_text(const Inquiry *inquiry, int players);

// Marks are added one by one, and it is then given to an answer. Without a name for the baseline it has none.
typedef struct {
    Section section;
    double scale; // of the values
    GString *marks;
} Drawing;

Drawing drawing_new(const Inquiry *inquiry, ChartKind kind, const char *x, const char *y, const char *baseline);
Drawing drawing_of_worth(const Inquiry *inquiry, const char *x, const char *baseline);
void drawing_add(Drawing *drawing, const char *panel, Datum x, Measure y, double baseline);
void answer_add_drawing(const Inquiry *inquiry, Answer *answer, const Drawing *drawing);

// The questions, in the order in which they are asked.
void ask_fairness(Inquiry *inquiry);                // fairness.c
void ask_length(Inquiry *inquiry);                  // pace.c
bool ask_skill(Inquiry *inquiry, GError **error);   // skill.c
void ask_suspense(Inquiry *inquiry);                // pace.c
bool ask_actions(Inquiry *inquiry, GError **error); // actions.c
