// What a seat remembers of a game: how often each thing has come up in events, the latest event of each kind from each
// seat, the order of the last few, its own last action, and the fields that earlier views had.
#pragma once

#include "runner/bots/learned/adviser/encoder.h"

// An input that is kept.
typedef struct {
    uint32_t slot; // those of a slot are replaced together
    Term term;
} Trace;

enum { RECENT_EVENTS = 3 };

// It has no padding, since the solver compares its bytes.
typedef struct {
    uint64_t recent[RECENT_EVENTS]; // the ids of the last events, the latest first
    uint64_t history;               // of all events, while they are few
    uint64_t events;                // counted as far as that
    uint64_t action;
} Gist;

typedef struct {
    Gist gist;
    GArray *traces; // by slot and then by row
    Terms scratch;
} Recollection;

void recollection_init(Recollection *memory);
void recollection_clear(Recollection *memory);
void recollection_forget(Recollection *memory);

// The encoder must have no inputs yet, and has none after.
void recollection_note_event(Recollection *memory, Encoder *encoder, const Item *event, uint64_t kind);
void recollection_note_view(Recollection *memory, Encoder *encoder, const Item *view);

// Adds its inputs, apart from the fields that this view has itself.
void recollection_read(const Recollection *memory, Encoder *encoder, const Item *view);

void recollection_save(const Recollection *memory, GString *bytes);
void recollection_restore(Recollection *memory, const uint8_t **at);
