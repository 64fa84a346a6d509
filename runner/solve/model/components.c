#include "runner/solve/model/components.h"

// A state that is placed has that, less its *rank*: the length of its longest way to the end, times KINDS, and its
// kind.
enum { UNVISITED = 0, PLACED = INT32_MAX, LEAST_PLACED = INT32_MAX / 4 };

// The search jumps about, so what it needs of a state lies together.
typedef struct {
    int lowest;
    guint first; // link
} Mark;

typedef struct {
    int state, order;
    guint link;   // the next to follow
    int furthest; // the least mark of the placed states that its part of the component leads to
    bool comes_back;
} Frame;

typedef struct {
    Mark *marks;
    const char *links;
    size_t link_size;
} Links;

typedef struct {
    int size;
    int next_place; // from 1, once its first member has been met
} FoundLoop;

// The components and the states of one rank; then the next of each.
typedef struct {
    int components, states;
} Extent;

typedef struct {
    GArray *extents; // by rank
    GArray *loops;   // of FoundLoop
    int *loop_of;    // by state, of those in loops
} Finds;

static inline int target_of(Links links, guint link) {
    return *(const int *)(const void *)(links.links + link * links.link_size);
}

static inline int rank_of(int mark) { return PLACED - 1 - mark; }
static inline ComponentKind kind_of(int rank) { return (ComponentKind)(KINDS - 1 - rank % KINDS); }

static inline void meet(Frame *frame, int *lowest, int mark) {
    *lowest = MIN(*lowest, mark);
    frame->furthest = MIN(frame->furthest, mark < LEAST_PLACED ? PLACED : mark);
}

// It looks at all that the state leads to at once, so that it waits for memory only once.
static inline Frame visit(Links links, int state, int order) {
    guint end = links.marks[state + 1].first;
    Frame frame = {state, order, end, PLACED};
    links.marks[state].lowest = order;
    for (guint link = end; link-- > links.marks[state].first;) {
        int to = target_of(links, link);
        if (to < 0) continue;
        frame.comes_back |= to == state;
        if (links.marks[to].lowest != UNVISITED) {
            meet(&frame, &order, links.marks[to].lowest);
            continue;
        }
        __builtin_prefetch(links.links + links.marks[to].first * links.link_size);
        frame.link = link;
    }
    links.marks[state].lowest = order;
    return frame;
}

// Takes the component off the top of the stack, and gives its size.
static inline int place(Links links, const Frame *root, const int *top, Finds *finds) {
    int size = 1;
    while (top[-size] != root->state) size++;
    ComponentKind kind = size >= LARGE_LOOP ? KIND_LARGE_LOOP : size > 1 || root->comes_back ? KIND_LOOP : KIND_LONE;
    int way = root->furthest == PLACED ? 0 : rank_of(root->furthest) / KINDS + 1,
        rank = way * KINDS + (KINDS - 1 - (int)kind);
    if ((guint)rank >= finds->extents->len) g_array_set_size(finds->extents, (guint)(way + 1) * KINDS);
    g_array_index(finds->extents, Extent, rank).components++;
    g_array_index(finds->extents, Extent, rank).states += size;
    for (const int *state = top - size; state < top; state++) links.marks[*state].lowest = PLACED - 1 - rank;
    if (kind == KIND_LONE) return size;
    for (const int *state = top - size; state < top; state++) finds->loop_of[*state] = (int)finds->loops->len;
    g_array_append_vals(finds->loops, &(FoundLoop){size}, 1);
    return size;
}

// Tarjan's algorithm, with a stack of its own because chains can be millions of states long. A search in depth cannot
// be shared among threads.
static void search(Links links, int count, Finds *finds) {
    g_autofree Frame *frames = g_new(Frame, count);
    g_autofree int *stack = g_new0(int, count);
    int visited = 1, depth = 1, waiting = 1;
    for (frames[0] = visit(links, 0, visited); depth > 0;) {
        Frame *frame = &frames[depth - 1];
        Mark *mark = &links.marks[frame->state];
        int to = CHAIN_END;
        for (; frame->link < mark[1].first; frame->link++) {
            to = target_of(links, frame->link);
            if (to < 0) continue;
            if (links.marks[to].lowest == UNVISITED) break;
            meet(frame, &mark->lowest, links.marks[to].lowest);
        }
        if (frame->link < mark[1].first) {
            frames[depth++] = visit(links, stack[waiting++] = to, ++visited);
            continue;
        }
        depth--;
        if (mark->lowest == frame->order)
            waiting -= place(links, frame, stack + waiting, finds);
        else
            frame[-1].furthest = MIN(frame[-1].furthest, frame->furthest);
    }
}

// Most games without loops number their states in the order of play, and then two passes do for the search. False, with
// no marks left, if a link leads back.
static bool search_in_order(Links links, int count, Finds *finds) {
    enum { REACHED = 1 };
    Mark *marks = links.marks;
    marks[0].lowest = REACHED;
    for (int state = 0; state < count; state++)
        for (guint link = marks[state].first; marks[state].lowest && link < marks[state + 1].first; link++) {
            int to = target_of(links, link);
            if (to > state) marks[to].lowest = REACHED;
            if (to > state || to < 0) continue;
            for (Mark *mark = marks; mark < marks + count; mark++) mark->lowest = UNVISITED;
            return false;
        }
    for (int state = count - 1; state >= 0; state--) {
        if (marks[state].lowest == UNVISITED) continue;
        Frame frame = {state, .furthest = PLACED};
        for (guint link = marks[state].first; link < marks[state + 1].first; link++)
            if (target_of(links, link) >= 0) frame.furthest = MIN(frame.furthest, marks[target_of(links, link)].lowest);
        place(links, &frame, &frame.state + 1, finds);
    }
    return true;
}

// The highest rank comes first, and the states that were not reached before all.
static Components lay_out(Finds *finds, int states) {
    int ranks = (int)finds->extents->len;
    Extent *extents = &g_array_index(finds->extents, Extent, 0), next = {0, states};
    for (int rank = 0; rank < ranks; rank++) next.components += extents[rank].components;
    Components found = {next.components,    ranks / KINDS,  g_new(int, next.components + 1),
                        g_new(int, states), finds->loop_of, g_new(int, ranks + 1)};
    found.starts[found.count] = states;
    found.firsts[ranks] = found.count;
    for (int rank = 0; rank < ranks; rank++) {
        extents[rank] = next = (Extent){next.components - extents[rank].components, next.states - extents[rank].states};
        found.firsts[ranks - 1 - rank] = next.components;
    }
    return found;
}

static inline int add_component(const Components *found, Extent *next, int size) {
    found->starts[next->components++] = next->states;
    next->states += size;
    return next->states - size;
}

Components components_of_links(int count, const guint *firsts, const void *links, size_t link_size) {
    g_autofree Mark *marks = g_new0(Mark, count + 1);
    g_autoptr(GArray) extents = g_array_new(false, true, sizeof(Extent)),
                      loops = g_array_new(false, false, sizeof(FoundLoop));
    for (int state = 0; state <= count; state++) marks[state].first = firsts[state];
    Finds finds = {extents, loops, g_new0(int, count)};
    Links all = {marks, links, link_size};
    if (!search_in_order(all, count, &finds)) search(all, count, &finds);
    Components found = lay_out(&finds, count);
    for (int state = 0; state < count; state++) {
        if (marks[state].lowest == UNVISITED) continue;
        int rank = rank_of(marks[state].lowest);
        FoundLoop lone = {1},
                  *own = kind_of(rank) == KIND_LONE ? &lone : &g_array_index(loops, FoundLoop, finds.loop_of[state]);
        if (!own->next_place)
            own->next_place = 1 + add_component(&found, &g_array_index(extents, Extent, rank), own->size);
        found.states[found.places[state] = own->next_place++ - 1] = state;
    }
    return found;
}

Components components_find(const Chain *chain) {
    return components_of_links(chain_states(chain), &g_array_index(chain->starts, guint, 0), chain->edges->data,
                               sizeof(Edge));
}

bool order_by_links(int first, int count, const guint *firsts, const void *links, size_t link_size, int *order,
                    int *scratch) {
    Links all = {NULL, links, link_size};
    int *ways_in = memset(scratch, 0, count * sizeof *scratch), sorted = 0;
    for (guint link = 0; link < firsts[count]; link++)
        if (target_of(all, link) >= first) ways_in[target_of(all, link) - first]++;
    for (int at = 0; at < count; at++)
        if (ways_in[at] == 0) order[sorted++] = first + at;
    for (int done = 0; done < sorted; done++)
        for (guint link = firsts[order[done] - first], end = firsts[order[done] - first + 1]; link < end; link++) {
            int to = target_of(all, link);
            if (to >= first && --ways_in[to - first] == 0) order[sorted++] = to;
        }
    return sorted == count;
}

void components_clear(Components *components) {
    g_free(components->starts);
    g_free(components->states);
    g_free(components->places);
    g_free(components->firsts);
}

int components_count_loops(const Components *components) {
    int loops = 0;
    for (int level = 0; level < components->level_count; level++)
        loops += components_level(components, level)[KINDS] - components_level(components, level)[KIND_LOOP];
    return loops;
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

// Any other has an edge to a later level.
bool components_can_end(const Components *components, const Chain *chain) {
    for (int nth = *components_level(components, components->level_count - 1); nth < components->count; nth++) {
        Component component = components_at(components, chain, nth);
        if (!component_can_be_left(&component)) return false;
    }
    return true;
}
