// A value as a flat list of its entries, so that two games can be compared part by part.
#pragma once

#include "runner/lua/session/session.h"

enum { NO_PARENT = -1 };

typedef struct {
    uint64_t place;   // stands for its path, such as state.players[2].hand[1]
    uint64_t field;   // likewise without the numbers: state.players.hand
    uint64_t hash;    // stands for its value
    const char *name; // of a root, or its key if that is text; else NULL
    int parent;
    bool is_plain;  // a scalar or a constant, and so no table that the game can change
    bool is_public; // it lies under a name that the game declares public
    RtValue key, value;
} Part;

// Parents come before their entries. A table that is met again is not opened again.
typedef struct {
    Session *session;
    GArray *parts;
    uint32_t mark;
} Outline;

Outline outline_new(Session *session); // it ends with the session

#define FOR_EACH_PART(part, outline) FOR_EACH (const Part, part, (outline)->parts)

// Each of these replaces what the outline holds.
void outline_state(Outline *outline);
void outline_position(Outline *outline); // the state, and the live locals of the calls in progress
void outline_sighting(Outline *outline, const RtTable *legal, RtValue fields); // `legal` is NULL for an event

// Stands for what a value holds, to any depth.
uint64_t value_hash(Runtime *rt, RtValue value);

// Each stands for the parts: for all as they lie, for their values in any order, and for the public ones as they lie.
uint64_t outline_hash(const Outline *outline);
uint64_t outline_unordered_hash(const Outline *outline);
uint64_t outline_public_hash(const Outline *outline);

const Part *outline_find(const Outline *outline, uint64_t place); // or NULL

// From place to part, for as long as the outline stays as it is.
GHashTable *outline_index(const Outline *outline);
static inline const Part *part_at(GHashTable *index, uint64_t place) {
    return g_hash_table_lookup(index, GSIZE_TO_POINTER(place));
}

static inline const Part *part_parent(const Outline *outline, const Part *part) {
    return part->parent == NO_PARENT ? NULL : &g_array_index(outline->parts, Part, part->parent);
}

// Such as "state.hands[2]", or without numbers "state.hands"; to free.
char *part_path(const Outline *outline, const Part *part, bool with_numbers);

// The last name in its path, which `public` could take.
const char *part_name(const Outline *outline, const Part *part);

// A plain value as JSON, to free.
char *part_json(Runtime *rt, RtValue value);

// These change the runtime's state, of which the outline must be fresh. They may give up.
void outline_store(const Outline *outline, const Part *holder, RtValue key, RtValue value);
void outline_graft(const Outline *outline, const Outline *donor, uint64_t field); // makes a field as the donor has it
