// A memory of cards. The rules keep one of all that has been shown, and a forgetful bot keeps its own.
#pragma once

#include "games/core/table.h"

typedef enum { UNKNOWN, KNOWN, TAKEN } Spot;

// The known cards of a group form a list, the latest first. A taken card stays in it until it nears the front.
typedef struct {
    Spot spot;
    int earlier;
} Link;

typedef struct {
    int latest, known; // the front of its list, and how many of those are on the table
} Recalled;

// Position 0 and group 0 stand for none.
typedef struct {
    Link *links;      // by position
    Recalled *groups; // by group
    int *paired;      // the top of a stack of the cards learned with a mate already known. The top one still has one.
} Memory;

static inline Memory memory_new(Table *table, int cards, int groups) {
    return (Memory){table_memory(table, (cards + 2) * sizeof(Link)),
                    table_memory(table, (groups + 1) * sizeof(Recalled)),
                    table_memory(table, (cards + 1) * sizeof(int))};
}

static inline Spot memory_spot(const Memory *memory, int position) { return memory->links[position].spot; }

static inline void memory_learn(Memory *memory, int position, int group) {
    Recalled *recalled = &memory->groups[group];
    int earlier = recalled->latest;
    memory->links[position].spot = KNOWN;
    memory->links[position].earlier = earlier;
    recalled->latest = position;
    recalled->known++;
    if (earlier) *++memory->paired = position;
}

static inline int skip_taken(const Link *links, int position) {
    while (links[position].spot == TAKEN) position = links[position].earlier;
    return position;
}

// A pair leaves the table. The memory knew this many of its cards.
static inline void memory_take(Memory *memory, int first, int second, int group, int known) {
    Link *links = memory->links;
    Recalled *recalled = &memory->groups[group];
    links[first].spot = links[second].spot = TAKEN;
    if (G_UNLIKELY(recalled->known -= known)) {
        int front = recalled->latest = skip_taken(links, recalled->latest);
        links[front].earlier = skip_taken(links, links[front].earlier);
    } else {
        recalled->latest = 0;
    }
    int *paired = memory->paired;
    if (G_LIKELY(links[*paired].spot == TAKEN)) paired--;
    for (; G_UNLIKELY(*paired); paired--) {
        Link *link = &links[*paired];
        if (link->spot == KNOWN && (link->earlier = skip_taken(links, link->earlier))) break;
    }
    memory->paired = paired;
}

// The later card of the known pair that was learned last, or 0.
static inline int memory_pair(const Memory *memory) { return *memory->paired; }

// The latest known card of the group other than this one, or 0.
static inline int memory_mate(const Memory *memory, int position, int group) {
    int latest = memory->groups[group].latest;
    return latest == position ? memory->links[latest].earlier : latest;
}
