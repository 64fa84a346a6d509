// The starts are dealt out in *lots*, a lot to each oracle, and the lots are then read in their order.
//
// The last bit of what a sharer gives may depend on what it has seen. So where one is used, there are as many oracles
// on any number of threads.
#include "runner/solve/strategy/survey.h"

#include "runner/solve/model/jobs.h"

enum { LOT_WORK = 30000, SHARING_ORACLES = 8 };

// In transitions: what it costs to meet a decision from a log or through a sharer, and the least work for which the
// latter is worth a thought.
enum { LOGGED_WORK = 2, SHARED_WORK = 20, LEAST_WORK = 10000000 };

typedef struct {
    Oracle *oracle;
    int positions;
} Lot;

typedef struct {
    const Survey *survey;
    const int *starts; // that are left
    int left, lot_size;
    Lot *lots;
} Round;

static Route survey_route(const Solution *solution) {
    return solution->is_shared && solution->facts.transitions > MAX(SHARED_WORK * solution->decisions, LEAST_WORK)
               ? ROUTE_TO_CHOICES
               : ROUTE_EVERYWHERE;
}

Survey survey_of(const Solution *solution, const Plan *plan, const Stepper *stepper, Monitor *monitor) {
    return (Survey){solution, plan, stepper, monitor, survey_route(solution)};
}

double survey_work(const Solution *solution) {
    if (solution_log(solution)) return (double)(LOGGED_WORK * solution->decisions);
    return (double)(survey_route(solution) == ROUTE_EVERYWHERE ? solution->facts.transitions
                                                               : SHARED_WORK * solution->decisions);
}

static void take_lot(void *context, int worker G_GNUC_UNUSED, int nth) {
    const Round *round = context;
    const Survey *survey = round->survey;
    Lot *lot = &round->lots[nth];
    int first = nth * round->lot_size;
    if (!lot->oracle) lot->oracle = oracle_new(survey->solution, survey->plan, survey->stepper->copy(survey->stepper));
    lot->positions = oracle_survey(lot->oracle, round->starts + first, MIN(round->lot_size, round->left - first),
                                   survey->visits, survey->route, survey->monitor);
}

static bool has_enough(const Survey *survey) { return survey->has_enough && survey->has_enough(survey); }

static bool take_round(Survey *survey, Round *round, int oracles) {
    int count = MIN(oracles, (round->left - 1) / round->lot_size + 1);
    crew_run(survey->monitor->threads, count, take_lot, round);
    for (const Lot *lot = round->lots; lot < round->lots + count && !has_enough(survey); lot++) {
        if (lot->positions < 0) return false;
        Met met;
        for (int nth = 0; nth < lot->positions; nth++)
            if (oracle_met(lot->oracle, nth, &met)) survey->meet(survey, &met);
        int taken = MIN(round->lot_size, round->left);
        round->starts += taken;
        round->left -= taken;
    }
    return true;
}

int survey_take(Survey *survey) {
    int all = interner_count(survey->solution->starts), count = survey->starts ? (int)survey->starts->len : all,
        oracles = survey->route == ROUTE_EVERYWHERE ? count_workers(survey->monitor) : SHARING_ORACLES;
    g_autofree int *every = survey->starts ? NULL : g_new(int, all);
    for (int at = 0; every && at < all; at++) every[at] = at + 1;
    g_autofree Lot *lots = g_new0(Lot, oracles);
    Round round = {survey, survey->starts ? (const int *)(void *)survey->starts->data : every, count,
                   1 + (int)(LOT_WORK * (double)all / (survey_work(survey->solution) + all + 1)), lots};
    monitor_set_phase(survey->monitor, PHASE_BEST_PLAY);
    bool is_sound = true;
    while (is_sound && round.left > 0 && !has_enough(survey)) {
        monitor_set_share(survey->monitor, count - round.left, count);
        is_sound = take_round(survey, &round, oracles);
    }
    monitor_set_phase(survey->monitor, PHASE_NONE);
    for (int at = 0; at < oracles; at++) g_clear_pointer(&lots[at].oracle, oracle_free);
    return is_sound ? count - round.left : -1;
}
