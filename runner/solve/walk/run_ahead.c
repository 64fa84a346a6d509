// Makes the same choices again for as long as they lead somewhere new, and tries others where they do not. Where a
// counter grows without bound, such a *trail* meets the limit far sooner than trying every outcome would.
//
// It keeps only its latest positions, and a *milestone* now and then. A trail that comes back to where it has been
// soon meets one of those.
#include "runner/solve/walk/run_ahead.h"

#include "runner/solve/walk/refusal.h"
#include "runner/solve/walk/room.h"
#include "runner/solve/walk/wanderer.h"

enum { FEW_POSITIONS = 2048, FEW_BYTES = 4 << 20, MILESTONES = 4096, MOST_TRIES = 500 };

// Where each of its first positions has this many others beside it, a trail need only pass 2 / WIDE of the limit.
enum { WIDE = 16 };

typedef struct {
    Wanderer wanderer;
    Guide guide; // as it was before the last move
    uint64_t guides;
    Interner *first, *latest, *milestones;
    int64_t length, bytes, spacing;
    int64_t most; // positions that there is room for
} Trail;

static bool has_room(const Interner *positions) {
    return interner_count(positions) < FEW_POSITIONS && interner_memory(positions) < FEW_BYTES;
}

static bool find_new_position(Trail *trail) {
    const GString *to = trail->wanderer.to;
    int known = interner_count(trail->latest);
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        if (tries) trail->guide = guide_new(++trail->guides, trail->guide.takes_whole_steps, LEAN_NOWHERE);
        Guide guide = trail->guide;
        Move move = wanderer_try(&trail->wanderer, &guide);
        bool counts = guide.takes_whole_steps ? move == MOVE_ENDS_STEP : move == MOVE_IS_WITHIN_STEP;
        if (counts && interner_number(trail->latest, to->str, to->len) == known) return true;
        if (move == MOVE_IS_WITHIN_STEP && !counts) return false;
    }
    return false;
}

// A trail that must keep trying other choices is no counter's.
static bool extend(Trail *trail) {
    if (trail->guides > (uint64_t)(2 * trail->length + walk_scale(trail->wanderer.walk, FEW_POSITIONS)) ||
        !find_new_position(trail))
        return false;
    wanderer_go(&trail->wanderer);
    const GString *at = trail->wanderer.at;
    if (interner_find(trail->milestones, at->str, at->len) >= 0) return false;
    if (++trail->length % trail->spacing == 0) interner_number(trail->milestones, at->str, at->len);
    trail->bytes += (int64_t)at->len;
    if (trail->length <= FEW_POSITIONS && has_room(trail->first)) interner_number(trail->first, at->str, at->len);
    if (!has_room(trail->latest)) interner_empty(trail->latest);
    return true;
}

// Takes the positions that lie nearest to the trail's start, and sees how many of those are its own.
static bool is_wide(Trail *trail, const Position *start) {
    enum { TRIES = 16 };
    g_auto(Wanderer) wanderer = wanderer_new(trail->wanderer.walk);
    g_autoptr(Interner) near = interner_new();
    Guide guide = guide_new(0, trail->guide.takes_whole_steps, LEAN_NOWHERE);
    int64_t most = walk_scale(wanderer.walk, FEW_POSITIONS);
    for (int from = GAME_START; from < interner_count(near) && has_room(near) && interner_count(near) < most; from++) {
        Position position = from == GAME_START ? (Position){0} : position_at(near, from);
        wanderer_place(&wanderer, from == GAME_START ? start : &position);
        for (int tries = 0; tries < TRIES; tries++)
            if (wanderer_try(&wanderer, &guide) != MOVE_ENDS_GAME)
                interner_number(near, wanderer.to->str, wanderer.to->len);
    }
    trail->wanderer.is_entered = false;
    int own = 1;
    for (int at = 0; at < interner_count(near); at++)
        own += interner_find(trail->first, position_at(near, at).bytes, position_at(near, at).size) >= 0;
    return interner_count(near) >= WIDE * own;
}

// Some of it may have gone unnoticed over old ground.
static bool passes_limit(Trail *trail, int times) {
    enum { UNNOTICED = 20 }; // spacings
    const Walk *walk = trail->wanderer.walk;
    while (trail->length - UNNOTICED * trail->spacing <= trail->most / times &&
           trail->bytes <= walk_bytes_allowed(walk) / times)
        if (!extend(trail)) return false;
    return true;
}

// False if the trail ends before it has enough positions to tell.
static bool find_room(Trail *trail) {
    enum { ENOUGH = 256 };
    Walk *walk = trail->wanderer.walk;
    while (trail->length < ENOUGH)
        if (!extend(trail)) return false;
    trail->most =
        room_measure(walk, trail->first, trail->guide.takes_whole_steps ? walk_unit(walk) : UNIT_POSITION, trail->most)
            .most;
    trail->spacing = 1 + trail->most / MILESTONES;
    trail->wanderer.is_entered = false;
    return true;
}

void run_ahead(Walk *walk, const Position *start, bool stays_within_step) {
    g_autoptr(Interner) first = interner_new(), latest = interner_new(), milestones = interner_new();
    Trail trail = {wanderer_new(walk),
                   guide_new(0, !stays_within_step, LEAN_NOWHERE),
                   .first = first,
                   latest,
                   milestones,
                   .spacing = 1 + walk->most_states / MILESTONES,
                   stays_within_step ? walk_allowance(walk) : walk->most_states};
    wanderer_place(&trail.wanderer, start);
    // A narrow trail of heavy moves would take as long as the walk does to come to its limit on work.
    bool is_left_to_review = walk_is_heavy(walk) && walk->plays_every_step && !stays_within_step;
    bool is_endless = (!walk_is_heavy(walk) || find_room(&trail)) && passes_limit(&trail, WIDE / 2);
    if (is_endless && !is_wide(&trail, start)) is_endless = !is_left_to_review && passes_limit(&trail, 1);
    wanderer_clear(&trail.wanderer);
    if (is_endless) refuse_endless(walk, first);
}
