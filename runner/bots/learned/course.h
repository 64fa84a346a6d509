// A course is one practice as an experiment asks for it. It is taken once, and after that comes from the shelf.
#pragma once

#include "runner/bots/family.h"
#include "runner/bots/learned/practice/practice.h"

#include <pthread.h>

struct PracticeCourse {
    // The experiment's part.
    const char *key;          // names all that the practice depends on
    const char *name, *place; // of the bot, for messages
    const Game *game;
    const Player *teacher; // only its name and its bot; or NULL
    PracticeOptions options;
    bool is_one_of_many; // so its policy leaves memory when nobody is using it
    // Of PracticePoint, kept by the arena, and with their bots ready to play. NULL if it sets the halt.
    GArray *(*list_points)(const PracticeCourse *course, Arena *arena, Monitor *monitor, Halt *halt);

    // A run's part, while it takes the course: the code that its trials will use too, or NULL.
    Compilation *(*borrow_compilation)(void *lender, const Game *game);
    void *lender;

    // These are known once it has been borrowed.
    PracticeReport report;
    bool was_shelved; // so nothing had to be learnt

    pthread_mutex_t lock;
    Policy *policy;
    int borrowers;
    Halt refusal;
};

// From those of the bot.
PracticeOptions learned_practice_options(const Game *game, const Value *options);

void course_init(PracticeCourse *course); // once the experiment has filled in its part
void course_clear(PracticeCourse *course);

// Whether its practice was too short even to tell if more would help.
static inline bool course_was_short(const PracticeCourse *course) {
    enum { FEWEST_DECISIONS = 100000, FEWEST_GAMES = 1000 };
    return course->report.decisions < FEWEST_DECISIONS || course->report.games < FEWEST_GAMES;
}

// The policy, until it is given back. If it must be learnt, the work is saved as it goes, and when it is cancelled.
// NULL with the halt set: HALT_DECLINED where the experiment is at fault, and HALT_FAULT where the game failed or could
// not be learnt. Any thread may call these.
const Policy *course_borrow(PracticeCourse *course, Shelf *shelf, Monitor *monitor, Halt *halt);
void course_give_back(PracticeCourse *course);

// forecaster.c. The shares are each seat's of the wins when the policy plays itself, to free; NULL if it cannot.
double *learned_shares(const Policy *policy, const Plan *plan);
Forecaster *learned_forecaster_new(const Policy *policy, const double *shares, Table *table);
