// What a task learns of its point beside the trials, for their intervals: side trials, and the solver's ranges.
#include "runner/base/order.h"
#include "runner/lua/sandbox/play/counted_play.h"
#include "runner/lua/sandbox/play/game.h"
#include "runner/run/task.h"

#include <limits.h>

static void add_face(GArray *faces, int64_t face) {
    enum { MOST_FACES = 64 };
    for (guint at = 0; at < faces->len; at++)
        if (g_array_index(faces, int, at) == face) return;
    if (face >= 1 && face <= INT_MAX && faces->len < MOST_FACES) g_array_append_vals(faces, &(int){(int)face}, 1);
}

// A prize on one face of a large die is likely to be on a number that is written in the script, or is a parameter.
static GArray *named_faces(const Plan *plan) {
    GArray *faces = g_array_new(false, false, sizeof(int));
    for (int at = 0; plan->game->params[at].name; at++)
        if (!plan->params[at].is_list && plan->params[at].number.den == 1) add_face(faces, plan->params[at].number.num);
    const Script *script = game_script(plan->game);
    for (int file = 0; file < script_file_count(script); file++)
        for (char *next = (char *)script_file(script, file)->text; (next = strpbrk(next, G_CSET_DIGITS));)
            add_face(faces, g_ascii_strtoll(next, &next, 10));
    g_array_sort(faces, compare_ints);
    return faces;
}

static void play_side_trials(void *owner) {
    Task *task = owner;
    const Plan *plans[] = {task->hints.plan, task->hints.baseline};
    Simulation simulation = {plans[AT_POINT], plans[AT_BASELINE], .seed = (uint64_t)task->run->experiment->seed};
    for (int lead = AT_POINT; lead < COMPARED && plans[lead]; lead++) {
        g_autoptr(GArray) faces = named_faces(plans[lead]);
        task->hints.side_trials[lead] =
            side_trials_play(&simulation, lead, task->run->experiment->trials, faces, play_counted);
    }
}

static bool is_aimed_at(const Experiment *experiment, int metric) {
    FOR_EACH (const Goal, goal, experiment->find.goals)
        if (goal->key.series == metric) return true;
    return false;
}

// A race's rounds look only at its goals, and a search not at intervals.
static bool needs_side_trials(const Task *task) {
    const Experiment *experiment = task->point->experiment;
    for (int metric = 0; experiment->game->metrics[metric].name && !race_is_searching(task->run->race); metric++)
        if ((race_in_rounds(task->run->race) ? is_aimed_at(experiment, metric) : experiment->wanted[metric]) &&
            metric_needs_side_trials(experiment->game, metric))
            return true;
    return false;
}

bool hints_include_solver(const Experiment *experiment) {
    if (experiment->game->kind != GAME_SCRIPT || !experiment_solves(experiment) || !experiment_simulates(experiment))
        return false;
    for (int version = 0; version < (int)experiment->versions->len; version++) {
        const Metric *metrics = experiment_version(experiment, version)->game->metrics;
        for (int metric = 0; metrics[metric].name; metric++)
            if (experiment->wanted[metric] && !metric_is_chance(&metrics[metric]) &&
                metrics[metric].kind != METRIC_FACT && !metrics[metric].needs_trials)
                return true;
    }
    return false;
}

void hints_start(Task *task) {
    if (!needs_side_trials(task)) return;
    g_autofree void *key = NULL;
    if (g_hash_table_steal_extended(task->run->side_trials, task->work.text, &key,
                                    (void **)&task->hints.side_trials[AT_POINT]))
        return;
    task->awaits_side_trials = true;
    task_submit_call(task, &task->side_job, play_side_trials);
}

// They can take longer than a round's trials. A race of very many points has no room for them.
void hints_keep_for_next_round(Task *task) {
    enum { MOST_KEPT = 2000 };
    if (task->hints.side_trials[AT_POINT] && task->run->experiment->points <= MOST_KEPT)
        g_hash_table_insert(task->run->side_trials, g_strdup(task->work.text),
                            g_steal_pointer(&task->hints.side_trials[AT_POINT]));
}

// A run that is stopping cancels its solvers, whose ranges are then not what they would have been.
bool hints_are_in(Task *task) {
    if (task->awaits_side_trials || task->awaits_solver) return false;
    if (!hints_include_solver(task->run->experiment)) return true;
    if (task->run->stopping) return false;
    const ResultSet *exact = task->results[RESULTS_EXACT];
    if (exact && !exact->fault) task->hints.solved = exact;
    return true;
}
