// What a seat may know beside its view: the settings of the point, and in an open game the state and the live locals.
#pragma once

#include "runner/bots/learned/scene/survey.h"
#include "runner/lua/session/follower.h"

// Fills an item with a table of the game's parameters and the changes to its cards. With a seat, it has the other
// seats' bots and their options too.
void scene_read_settings(Scene *scene, uint32_t place, const Plan *plan, uint64_t own_seats);

// Fills PLACE_STATE and PLACE_LOCALS as the habits say, from a runtime that is asking a seat. It leaves out a field
// that has more than MOST_VALUES.
void scene_read_open_game(Scene *scene, Session *session, uint32_t habits);

// Does the same for a table that has no runtime, by playing along with it.
typedef struct Shadow Shadow;

Shadow *shadow_new(Table *table); // before the first choice of a trial
void shadow_free(Shadow *shadow);
void shadow_read_open_game(Shadow *shadow, Scene *scene, uint32_t habits); // reads nothing where the runtime gives up
