// A memory of cards. The rules keep one of all that has been shown, and a forgetful bot keeps its own.
#pragma once

#include "games/core/table.h"

typedef enum { UNKNOWN, KNOWN, TAKEN } CardStatus;

// The known cards of a group form a list, the latest first. A taken card stays in it until it nears the front.
typedef struct {
    CardStatus status;
    int earlier;
} Link;

typedef struct {
    int latest, known; // the front of its list, and how many of those are on the table
} KnownGroup;

// Position 0 and group 0 stand for none.
typedef struct {
    Link *links;        // by position
    KnownGroup *groups; // by group
    int *paired;        // the top of a stack of the cards learned with a mate already known. The top one still has one.
} Memory;

static inline Memory memory_new(Table *table, int cards, int groups) {
    return (Memory){table_memory(table, (cards + 2) * sizeof(Link)),
                    table_memory(table, (groups + 1) * sizeof(KnownGroup)),
                    table_memory(table, (cards + 1) * sizeof(int))};
}

static inline CardStatus memory_status(const Memory *memory, int position) { return memory->links[position].status; }

static inline void memory_learn(Memory *memory, int position, int group) {
    KnownGroup *list = &memory->groups[group];
    int earlier = list->latest;
    memory->links[position].status = KNOWN;
    memory->links[position].earlier = earlier;
    list->latest = position;
    list->known++;
    if (earlier) *++memory->paired = position;
}

static inline int skip_taken(const Link *links, int position) {
    while (links[position].status == TAKEN) position = links[position].earlier;
    return position;
}

// A pair leaves the table. The memory knew this many of its cards.
static inline void memory_take(Memory *memory, int first, int second, int group, int known) {
    Link *links = memory->links;
    KnownGroup *list = &memory->groups[group];
    links[first].status = links[second].status = TAKEN;
    if (G_UNLIKELY(list->known -= known)) {
        int front = list->latest = skip_taken(links, list->latest);
        links[front].earlier = skip_taken(links, links[front].earlier);
    } else {
        list->latest = 0;
    }
    int *paired = memory->paired;
    if (G_LIKELY(links[*paired].status == TAKEN)) paired--;
    for (; G_UNLIKELY(*paired); paired--) {
        Link *link = &links[*paired];
        if (link->status == KNOWN && (link->earlier = skip_taken(links, link->earlier))) break;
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
