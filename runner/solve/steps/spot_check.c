#include "runner/solve/steps/spot_check.h"

#include "runner/solve/steps/drafter.h"
#include "runner/solve/walk/wanderer.h"

enum { WAYS = 3, OTHER_STARTS = 256, MOVES_OF_GAMES = 2000, CELL_VALUES = 1 << (8 * sizeof(CellValue)) };

void spot_check_step(Walk *walk, Position from) {
    g_autoptr(Interner) alone = interner_new();
    interner_number(alone, from.bytes, from.size);
    Tapes *tapes = tapes_new(NULL);
    g_auto(Drafter) drafter = drafter_new(walk, tapes);
    drafter_draft(&drafter, (Queue){alone, 0});
    tapes_free(tapes);
}

static bool is_sound(const Wanderer *wanderer) { return walk_going(wanderer->walk) && !wanderer->has_failed; }

static bool has_new_value(const CellValue *cells, int width, uint64_t *met) {
    bool is_new = false;
    for (int cell = 0; cell < width; cell++) {
        is_new |= !(met[cells[cell]] >> cell & 1);
        met[cells[cell]] |= UINT64_C(1) << cell;
    }
    return is_new;
}

static void try_starts(Wanderer *wanderer, Guide *guide, Sharer *sharer, const Interner *starts) {
    g_autofree uint64_t *met = g_new0(uint64_t, CELL_VALUES); // by value: a bit for each cell that has had it
    int count = interner_count(starts), spacing = 1 + count / OTHER_STARTS;
    for (int at = 0; at < count && is_sound(wanderer); at++) {
        const CellValue *cells = interner_bytes(starts, at, NULL);
        if (!has_new_value(cells, sharer->width, met) && at % spacing) continue;
        Position start = sharer->join(sharer, cells);
        wanderer_place(wanderer, &start);
        for (int way = 0; way < WAYS && is_sound(wanderer); way++) wanderer_try(wanderer, guide);
    }
}

// The first may have a step for each start.
static void try_games(Wanderer *wanderer, Guide *guide, int starts) {
    for (int64_t moves = 0; moves < MOVES_OF_GAMES && is_sound(wanderer); moves++) {
        wanderer_place(wanderer, NULL);
        while (wanderer_try(wanderer, guide) != MOVE_ENDS_GAME && is_sound(wanderer) &&
               moves++ < MOVES_OF_GAMES + (int64_t)starts)
            wanderer_go(wanderer);
    }
}

void spot_check_starts(Walk *walk, Sharer *sharer, const Interner *starts) {
    g_auto(Wanderer) wanderer = wanderer_new(walk);
    Guide guide = guide_new(0, true, LEAN_NOWHERE);
    try_starts(&wanderer, &guide, sharer, starts);
    try_games(&wanderer, &guide, interner_count(starts));
    if (walk_going(walk) && wanderer.has_failed && !wanderer.is_at_start)
        spot_check_step(walk, (Position){wanderer.at->str, wanderer.at->len});
}
