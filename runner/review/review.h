// From a game's rules alone to what is wrong with it. docs/review.md has the method.
//
// A review looks at the game (subject.c), and then makes *studies* of it: ordinary experiment files, which are run
// into the store (study.c). Each question reads its numbers back from there, answers in words, and may name a flaw.
#pragma once

#include "runner/base/section.h"
#include "runner/present/report/page.h"
#include "runner/run/run.h"

typedef struct {
    double gravity;
    const char *headline, *evidence;
} Flaw;

typedef struct {
    const char *question, *text;
    GArray *charts;       // of Section
    const Tabular *table; // or NULL
} Answer;

typedef struct {
    const char *path, *question;
    int64_t games; // that it plays
} ReviewFile;

typedef struct {
    Arena *arena;
    const char *name; // the stem of the game's file
    const char *title, *subtitle;
    const char *verdict; // leads the flaws
    const char *method;  // who played, and how to read the numbers
    GArray *flaws;       // the gravest first
    GArray *answers;
    GArray *caveats; // of text
    GArray *files;   // of ReviewFile
} Review;

typedef struct ReviewRequest ReviewRequest;
struct ReviewRequest {
    const Experiment *given; // the game with the user's settings, and `random` in its seats unless they say otherwise
    const char *folder;
    Store *store;
    int threads;
    // Takes an experiment to the store, as run_experiment does. `purpose` says what for.
    bool (*run)(const ReviewRequest *request, Experiment *experiment, const char *purpose, RunResult *result);
    void (*note)(const ReviewRequest *request, const char *text);
};

// The arena owns it. NULL on error.
const Review *review_make(Arena *arena, const ReviewRequest *request, GError **error);

// study.c: whether this is the text of an experiment that a review wrote, and that nobody has edited.
bool review_wrote(const char *source);

// page.c: writes NAME.review.html and its Markdown, and gives the path of the first. `db` is as for report_write.
const char *review_write_page(const Review *review, Store *store, const char *db, const char *folder, GError **error);
