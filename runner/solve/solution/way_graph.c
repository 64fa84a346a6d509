#include "runner/solve/solution/way_graph.h"

#include "runner/base/array.h"
#include "runner/solve/walk/walk.h"

WayGraph way_graph_new(void) {
    return (WayGraph){0,
                      array_of(sizeof(guint)),
                      array_of(sizeof(Way)),
                      array_of(sizeof(int)),
                      array_of(sizeof(int)),
                      array_of(sizeof(Stretch))};
}

void way_graph_clear(WayGraph *ways) {
    GArray *arrays[] = {ways->firsts, ways->all, ways->order, ways->places, ways->loops};
    for (size_t at = 0; at < G_N_ELEMENTS(arrays); at++) g_array_unref(arrays[at]);
}

void way_graph_begin(WayGraph *ways, int first) {
    ways->first = first;
    ways->firsts->len = ways->all->len = ways->loops->len = 0;
    g_array_append_val(ways->firsts, ways->all->len);
}

static bool sort_without_loops(WayGraph *ways, int count) {
    return order_by_links(ways->first, count, &g_array_index(ways->firsts, guint, 0), ways->all->data, sizeof(Way),
                          &g_array_index(g_array_set_size(ways->order, (guint)count), int, 0),
                          &g_array_index(g_array_set_size(ways->places, (guint)count), int, 0));
}

// State 0 leads to all the others, which are the nodes.
static Components find_components(const WayGraph *ways, int count) {
    g_autofree guint *firsts = g_new0(guint, count + 2);
    g_autofree int *links = g_new(int, count + ways->all->len);
    for (int at = 0; at < count; at++) links[at] = at + 1;
    for (int at = 0; at <= count; at++) firsts[at + 1] = (guint)count + g_array_index(ways->firsts, guint, at);
    for (guint at = 0; at < ways->all->len; at++) {
        int to = g_array_index(ways->all, Way, at).to;
        links[count + at] = to < ways->first ? CHAIN_END : to - ways->first + 1;
    }
    return components_of_links(count + 1, firsts, links, sizeof *links);
}

static bool leads_to_itself(const WayGraph *ways, int node) {
    for (const Way *way = first_way(ways, node); way < first_way(ways, node + 1); way++)
        if (way->to == node) return true;
    return false;
}

static gint compare_positions(gconstpointer a, gconstpointer b, gpointer positions) {
    Position one = position_at(positions, *(const int *)a), other = position_at(positions, *(const int *)b);
    return one.size != other.size ? (one.size < other.size ? -1 : 1) : memcmp(one.bytes, other.bytes, one.size);
}

void way_graph_sort(WayGraph *ways, const Interner *positions) {
    int count = (int)ways->firsts->len - 1;
    if (sort_without_loops(ways, count)) return;
    g_auto(Components) components = find_components(ways, count);
    g_autoptr(GArray) members = array_of(sizeof(int));
    ways->order->len = 0;
    for (int nth = 1; nth < components.count; nth++) {
        members->len = 0;
        for (int at = components.starts[nth]; at < components.starts[nth + 1]; at++)
            g_array_append_vals(members, &(int){ways->first + components.states[at] - 1}, 1);
        if (members->len > 1) g_array_sort_with_data(members, compare_positions, (gpointer)positions);
        if (members->len > 1 || leads_to_itself(ways, g_array_index(members, int, 0)))
            g_array_append_vals(ways->loops, (&(Stretch){(int)ways->order->len, (int)members->len}), 1);
        g_array_append_vals(ways->order, members->data, members->len);
    }
    for (int place = 0; place < count; place++)
        g_array_index(ways->places, int, way_graph_node_at(ways, place) - ways->first) = place;
}

static Loop equations_of(const WayGraph *ways, Stretch loop) {
    size_t terms = 0;
    for (int place = loop.first; place < loop.first + loop.size; place++)
        terms += (size_t)(first_way(ways, way_graph_node_at(ways, place) + 1) -
                          first_way(ways, way_graph_node_at(ways, place)));
    Loop equations = {0};
    loop_begin(&equations, loop.size, terms);
    for (int member = 0; member < loop.size; member++) {
        int node = way_graph_node_at(ways, loop.first + member);
        loop_open_member(&equations, member);
        for (const Way *way = first_way(ways, node); way < first_way(ways, node + 1); way++) {
            int to = way->to < ways->first ? loop.size
                                           : g_array_index(ways->places, int, way->to - ways->first) - loop.first;
            loop_add(&equations, member, MIN(to, loop.size), (Number){way->chance});
        }
    }
    return equations;
}

bool way_graph_loop_values(const WayGraph *ways, Stretch loop, double *values, int columns) {
    g_auto(Loop) equations = equations_of(ways, loop);
    LoopBudget budget = loop_budget_new(&(Monitor){0});
    return loop_values(&equations, &budget, values, columns);
}

static void pass_on(const WayGraph *ways, int node, double visits, double *reached) {
    for (const Way *way = first_way(ways, node); way < first_way(ways, node + 1); way++)
        if (way->to != NO_NODE) reached[way->to] += visits * way->chance;
}

// The visits already count what the members pass to each other, so each is set again afterwards.
static bool pass_through_loop(const WayGraph *ways, Stretch loop, double *reached) {
    const int *nodes = &g_array_index(ways->order, int, loop.first);
    g_autofree Number *visits = g_new(Number, loop.size);
    for (int member = 0; member < loop.size; member++) visits[member].real = reached[nodes[member]];
    g_auto(Loop) equations = equations_of(ways, loop);
    LoopBudget budget = loop_budget_new(&(Monitor){0});
    if (!loop_visits(&equations, &budget, visits)) return false;
    for (int member = 0; member < loop.size; member++) pass_on(ways, nodes[member], visits[member].real, reached);
    for (int member = 0; member < loop.size; member++) reached[nodes[member]] = visits[member].real;
    return true;
}

bool way_graph_spread(const WayGraph *ways, double *reached) {
    int place = 0;
    for (guint nth = 0;; nth++) {
        Stretch loop =
            nth < ways->loops->len ? g_array_index(ways->loops, Stretch, nth) : (Stretch){(int)ways->order->len};
        for (; place < loop.first; place++) {
            int node = way_graph_node_at(ways, place);
            pass_on(ways, node, reached[node], reached);
        }
        if (!loop.size) return true;
        if (!pass_through_loop(ways, loop, reached)) return false;
        place += loop.size;
    }
}
