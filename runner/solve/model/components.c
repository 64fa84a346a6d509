#include "runner/solve/model/components.h"

enum { UNVISITED = 0, PLACED = INT32_MAX }; // a state that is placed has that, less the components before its own

// The search jumps about, so what it needs of a state lies together.
typedef struct {
    int lowest;
    guint first; // link
} Mark;

typedef struct {
    int state, order;
    guint link; // the next to follow
} Frame;

typedef struct {
    Mark *marks;
    const char *links;
    size_t link_size;
} Links;

static inline int target_of(Links links, guint link) {
    return *(const int *)(const void *)(links.links + link * links.link_size);
}

// It looks at all that the state leads to at once, so that it waits for memory only once.
static inline Frame visit(Links links, int state, int order) {
    guint end = links.marks[state + 1].first;
    Frame frame = {state, order, end};
    links.marks[state].lowest = order;
    for (guint link = end; link-- > links.marks[state].first;) {
        int to = target_of(links, link);
        if (to < 0) continue;
        if (links.marks[to].lowest != UNVISITED) {
            order = MIN(order, links.marks[to].lowest);
            continue;
        }
        __builtin_prefetch(links.links + links.marks[to].first * links.link_size);
        frame.link = link;
    }
    links.marks[state].lowest = order;
    return frame;
}

// Tarjan's algorithm, with a stack of its own because chains can be millions of states long. It finds the last
// component first. Gives their count, and the size of each in that order.
static int search(Links links, int count, int *sizes) {
    g_autofree Frame *frames = g_new(Frame, count);
    g_autofree int *stack = g_new0(int, count);
    int visited = 1, depth = 1, waiting = 1, found = 0;
    for (frames[0] = visit(links, 0, visited); depth > 0;) {
        Frame *frame = &frames[depth - 1];
        Mark *mark = &links.marks[frame->state];
        int to = CHAIN_END;
        for (; frame->link < mark[1].first; frame->link++) {
            to = target_of(links, frame->link);
            if (to < 0) continue;
            if (links.marks[to].lowest == UNVISITED) break;
            mark->lowest = MIN(mark->lowest, links.marks[to].lowest);
        }
        if (frame->link < mark[1].first) {
            frames[depth++] = visit(links, stack[waiting++] = to, ++visited);
            continue;
        }
        depth--;
        if (mark->lowest != frame->order) continue;
        int before = waiting;
        do links.marks[stack[--waiting]].lowest = PLACED - found;
        while (stack[waiting] != frame->state);
        sizes[found++] = before - waiting;
    }
    return found;
}

Components components_of_links(int count, const guint *firsts, const void *links, size_t link_size) {
    g_autofree Mark *marks = g_new0(Mark, count + 1);
    g_autofree int *ends = g_new0(int, count);
    for (int state = 0; state <= count; state++) marks[state].first = firsts[state];
    int total = search((Links){marks, links, link_size}, count, ends);
    Components found = {total, g_new(int, total + 1), g_new(int, count), g_new(int, count)};
    found.starts[total] = count;
    for (int nth = 0; nth < total; nth++) {
        found.starts[total - nth - 1] = found.starts[total - nth] - ends[nth];
        ends[nth] = found.starts[total - nth];
    }
    for (int state = count - 1; state >= 0; state--)
        if (marks[state].lowest != UNVISITED)
            found.states[found.places[state] = --ends[PLACED - marks[state].lowest]] = state;
    return found;
}

Components components_find(const Chain *chain) {
    return components_of_links(chain_states(chain), &g_array_index(chain->starts, guint, 0), chain->edges->data,
                               sizeof(Edge));
}

void components_clear(Components *components) {
    g_free(components->starts);
    g_free(components->states);
    g_free(components->places);
}

static bool has_edge(const Component *component, bool leaving) {
    for (int member = 0; member < component->size; member++)
        FOR_EDGES (edge, component->chain, component->states[member])
            if ((component_member(component, edge) == component->size) == leaving) return true;
    return false;
}

bool component_is_loop(const Component *component) { return has_edge(component, false); }

bool component_can_be_left(const Component *component) { return has_edge(component, true); }

size_t component_edges(const Component *component) {
    size_t count = 0;
    for (int member = 0; member < component->size; member++)
        count += (size_t)(chain_edges(component->chain, component->states[member] + 1) -
                          chain_edges(component->chain, component->states[member]));
    return count;
}

bool components_can_end(const Components *components, const Chain *chain) {
    for (int nth = 0; nth < components->count; nth++) {
        Component component = components_at(components, chain, nth);
        if (!component_can_be_left(&component)) return false;
    }
    return true;
}
