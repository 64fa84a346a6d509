#include "runner/solve/strategy/catalogue.h"

#include "runner/solve/solution/solved_chain.h"

// A decision. Different steps may come to the same.
typedef struct {
    int group, choice;
    size_t first_value;
    double reached;
} Filed;

// The decisions with one look.
typedef struct {
    int first, size; // a decision, and how many
    int action_count;
    uint8_t seat;
    bool is_split;
    double reached;
} Group;

struct Catalogue {
    Interner *positions; // by decision
    GArray *decisions, *groups, *values;
    double left_out;
};

typedef struct {
    Catalogue *catalogue;
    Interner *looks; // by group
    uint64_t seats;
    int64_t rows, most_rows, most_decisions;
} Filing;

static Filed *decision_at(const Catalogue *catalogue, int at) {
    return &g_array_index(catalogue->decisions, Filed, at);
}
static Group *group_at(const Catalogue *catalogue, int at) { return &g_array_index(catalogue->groups, Group, at); }

static const double *values_of(const Catalogue *catalogue, const Filed *decision) {
    return &g_array_index(catalogue->values, double, decision->first_value);
}

static bool agrees(const Catalogue *catalogue, const Filed *first, const Situation *situation, const Gains *gains) {
    for (int action = 0; action < situation->action_count; action++) {
        double value = situation->own_options[action].value;
        // An opposed seat's value is a difference from the total.
        double size =
            fabs(value) + fabs(gains->draw) + (gains_sign_of(gains, situation->seat) < 0 ? fabs(gains->total) : 0);
        if (fabs(value - values_of(catalogue, first)[action]) >
            4 * gains_tolerance(gains, gains->side_of[situation->seat], size))
            return false;
    }
    return first->choice == situation_choice(situation);
}

static void add_decision(Filing *filing, const Met *met, const Gains *gains) {
    Catalogue *catalogue = filing->catalogue;
    const Situation *situation = met->situation;
    Filed decision = {interner_number(filing->looks, &met->look, sizeof met->look), situation_choice(situation),
                      catalogue->values->len};
    if (decision.group == (int)catalogue->groups->len)
        g_array_append_vals(
            catalogue->groups,
            &(Group){(int)catalogue->decisions->len, 0, situation->action_count, (uint8_t)situation->seat}, 1);
    Group *group = group_at(catalogue, decision.group);
    const Filed *first = group->size ? decision_at(catalogue, group->first) : NULL;
    int64_t listed = group->is_split ? group->size : group->size > 0;
    if (first && agrees(catalogue, first, situation, gains)) {
        decision.first_value = first->first_value;
    } else {
        group->is_split = first;
        for (int action = 0; action < situation->action_count; action++)
            g_array_append_val(catalogue->values, situation->own_options[action].value);
    }
    group->size++;
    filing->rows += ((group->is_split ? group->size : 1) - listed) * group->action_count;
    g_array_append_val(catalogue->decisions, decision);
}

static void meet(Survey *survey, const Met *met) {
    Filing *filing = survey->context;
    Catalogue *catalogue = filing->catalogue;
    if (!(filing->seats & seat_bit(met->situation->seat))) return;
    int number = interner_number(catalogue->positions, met->position.bytes, met->position.size);
    if (number == (int)catalogue->decisions->len) add_decision(filing, met, &survey->solution->gains);
    decision_at(catalogue, number)->reached += met->reached;
    group_at(catalogue, decision_at(catalogue, number)->group)->reached += met->reached;
}

static bool is_full(const Survey *survey) {
    const Filing *filing = survey->context;
    return filing->rows > filing->most_rows || filing->catalogue->decisions->len > filing->most_decisions;
}

static gint compare_visits(gconstpointer a, gconstpointer b, gpointer visits) {
    double one = ((const double *)visits)[*(const int *)a], other = ((const double *)visits)[*(const int *)b];
    return (one < other) - (one > other);
}

static GArray *sort_by_visits(const Solution *solution, double *visits) {
    GArray *starts = g_array_new(false, false, sizeof(int));
    for (int start = 1; start <= interner_count(solution->starts); start++) g_array_append_val(starts, start);
    g_array_sort_with_data(starts, compare_visits, visits);
    return starts;
}

Catalogue *catalogue_new(const Lineup *lineup, const Strategy *strategy, Monitor *monitor) {
    const Limits *limits = &lineup->plan->limits;
    int own_seat = 1;
    while (lineup->plays[own_seat] != strategy) own_seat++;
    g_autoptr(Stepper) stepper = lineup->open_stepper(lineup, own_seat);
    g_auto(WholeSolution) whole = solution_with_steps(strategy->solution, stepper, lineup->plan, monitor);
    const Solution *solution = &whole.solution;
    g_autofree double *visits = solution->steps ? solution_visits(solution, monitor) : NULL;
    if (!visits) return NULL;

    Catalogue *catalogue = g_new(Catalogue, 1);
    *catalogue = (Catalogue){interner_new(), g_array_new(false, false, sizeof(Filed)),
                             g_array_new(false, false, sizeof(Group)), g_array_new(false, false, sizeof(double)), -1};
    g_autoptr(Interner) looks = interner_new();
    Filing filing = {catalogue, looks, .most_rows = limits->strategy_rows,
                     MAX(limits->states / 2, limits->strategy_rows)};
    for (int seat = 1; seat <= lineup->plan->players; seat++)
        if (lineup->plays[seat] == strategy) filing.seats |= seat_bit(seat);
    bool fits = solution->decisions <= filing.most_decisions;
    g_autoptr(GArray) starts = fits ? NULL : sort_by_visits(solution, visits);
    Survey survey = survey_of(solution, lineup->plan, stepper, monitor);
    if (solution_is_vast(solution, lineup->plan)) survey.route = ROUTE_OF_BEST_PLAY;
    survey.visits = visits;
    survey.starts = starts;
    survey.meet = meet;
    survey.has_enough = fits ? NULL : is_full;
    survey.context = &filing;
    int taken = survey_take(&survey);
    if (survey.route == ROUTE_OF_BEST_PLAY) catalogue->left_out = 0;
    if (starts && taken >= 0 && taken < (int)starts->len)
        catalogue->left_out = visits[g_array_index(starts, int, taken)];
    if (taken < 0) g_clear_pointer(&catalogue, catalogue_free);
    return catalogue;
}

void catalogue_free(Catalogue *catalogue) {
    interner_free(catalogue->positions);
    g_array_unref(catalogue->decisions);
    g_array_unref(catalogue->groups);
    g_array_unref(catalogue->values);
    g_free(catalogue);
}

double catalogue_left_out(const Catalogue *catalogue) { return catalogue->left_out; }

int catalogue_count_decisions(const Catalogue *catalogue) { return (int)catalogue->decisions->len; }

bool catalogue_entry(const Catalogue *catalogue, int decision, CatalogueEntry *entry) {
    const Filed *filed = decision_at(catalogue, decision);
    const Group *group = group_at(catalogue, filed->group);
    *entry = (CatalogueEntry){position_at(catalogue->positions, decision),
                              group->seat,
                              group->action_count,
                              filed->choice,
                              !group->is_split,
                              group->is_split ? filed->reached : group->reached,
                              values_of(catalogue, filed)};
    return group->is_split || group->first == decision;
}
