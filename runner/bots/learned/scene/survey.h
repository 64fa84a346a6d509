// How to read a game's views, found from some games of random play, so that nobody has to say which list is a board and
// which a hand. A wrong guess costs some strength, and never shows a seat what it may not know.
#pragma once

#include "runner/bots/learned/scene/scene.h"

// Where a path starts.
enum { ROOT_VIEW = 1, ROOT_EVENT, ROOT_OPEN, ROOT_SETTING };

// A *shape* is a path that does not say which entry of a list it goes through.
enum { ANY_ENTRY = 1 };

// What holds for all that was seen at a shape.
typedef enum {
    TRAIT_FIXED = 1,    // a list of one length
    TRAIT_PER_SEAT = 2, // a list with an entry for each seat
    TRAIT_SHORT = 4,    // a list of a few entries at most
    TRAIT_SEAT = 8,     // a number that could be a seat, or 0
    TRAIT_MARKS = 16,   // one of as many names as there are seats, or one more, as on a board
    TRAIT_FEW = 32,     // one of a few values
    TRAIT_PARTIAL = 64, // a field that some views lack, and so one to remember
    // A field of the state, or a local, that tells no more than the view. Or, under a field's shape joined with an id,
    // a table that never changes.
    TRAIT_NEEDLESS = 128,
    TRAIT_SWEPT = 256, // a setting in which the points differ
    // A whole number that every view has. This many times the trait, less one, is what it was first seen to be.
    TRAIT_START = 512,
} Trait;

typedef enum {
    READS_STATE = 1,
    READS_LOCALS = 2, // which only the machine has
    READS_EVENTS = 4,
    RECALLS_VIEWS = 8, // some fields are partial
    RECALLS_ACTIONS = 16,
    READS_TABLE = 32, // who sits in the other seats
} Reading;

typedef struct {
    KeyMap traits;
    uint32_t habits;
} Survey;

void survey_init(Survey *survey);
void survey_clear(Survey *survey);

static inline uint32_t survey_traits(const Survey *survey, uint64_t shape) {
    return key_map_get(&survey->traits, shape);
}

// The items of a scene that a decision has.
enum { PLACE_VIEW, PLACE_LEGAL, PLACE_STATE, PLACE_LOCALS, PLACES };

// Gathers what is seen.
typedef struct Surveyor Surveyor;

Surveyor *surveyor_new(GHashTable *names); // for the scenes that it is shown
GHashTable *surveyor_names(const Surveyor *surveyor);
void surveyor_free(Surveyor *surveyor);

void surveyor_note_decision(Surveyor *surveyor, const Scene *scene, uint64_t ask, int seat, int players);
void surveyor_note_event(Surveyor *surveyor, const Scene *scene, const Item *event, uint64_t kind, int players);
void surveyor_note_settings(Surveyor *surveyor, const Scene *scene, const Item *settings); // once for each point

// Replaces the habits that it was gathered with by those that are of use.
void surveyor_conclude(const Surveyor *surveyor, Survey *survey);
