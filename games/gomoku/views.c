// What bots are asked and shown.
#include "games/gomoku/quantum.h"

static int empty_cells(const View *base, int *actions) {
    const Board *board = ((const QuantumView *)base)->board;
    int count = 0;
    for (int cell = 0, cells = board->size * board->size; cell < cells; cell++) {
        actions[count] = cell;
        count += !board->move_at[cell];
    }
    return count;
}

static int no_or_yes(const View *view G_GNUC_UNUSED, int *actions) {
    actions[0] = 0;
    actions[1] = 1;
    return 2;
}

static const Field place_fields[] = {
    {"stone", "The chance that the stone to place is black; seat 1 plays black", FIELD_REAL,
     offsetof(QuantumView, stone)},
    {"observations", "Observations left, by seat", FIELD_INTS, offsetof(QuantumView, observations)},
    {0},
};

static const Field observe_fields[] = {
    {"stone", "The chance that the stone just placed is black", FIELD_REAL, offsetof(QuantumView, stone)},
    {"observations", "Observations left, by seat", FIELD_INTS, offsetof(QuantumView, observations)},
    {"win", "The chance that observing wins, to about 0.01", FIELD_REAL, offsetof(QuantumView, win)},
    {"lose", "The chance that observing loses, likewise", FIELD_REAL, offsetof(QuantumView, lose)},
    {0},
};

const Ask quantum_gomoku_asks[] = {
    [ASK_PLACE] = {"place", "An empty cell, as y * size + x", place_fields, empty_cells},
    [ASK_OBSERVE] = {"observe", "1 to observe the board, or 0 to play on", observe_fields, no_or_yes},
    {0},
};

static const Field placed_fields[] = {
    {"seat", "Who placed it", FIELD_INT, offsetof(PlaceEvent, seat)},
    {"x", "Its column, from 0", FIELD_INT, offsetof(PlaceEvent, x)},
    {"y", "Its row, from 0", FIELD_INT, offsetof(PlaceEvent, y)},
    {"chance", "Its chance of being black", FIELD_REAL, offsetof(PlaceEvent, chance)},
    {0},
};

static const Field observed_fields[] = {
    {"seat", "Who observes", FIELD_INT, offsetof(ObserveEvent, seat)},
    {0},
};

const EventKind quantum_gomoku_events[] = {
    [EVENT_PLACE] = {"place", "A stone is placed", placed_fields},
    [EVENT_OBSERVE] = {"observe", "The board is observed", observed_fields},
    {0},
};
