#include "runner/run/task.h"

#include "runner/simulate/kernel_trials.h"
#include "runner/solve/answers/answers.h"

bool task_owns_point(const Task *task) {
    Shard shard = task->run->options->shard;
    return shard.count == 0 || task->point->index % shard.count == shard.index - 1;
}

Scripts *run_scripts(Run *run, const Experiment *version) {
    return scripts_start(&g_array_index(run->scripts, Scripts, version->version), version);
}

static Accelerator *accelerator_for(Run *run, const Point *point) {
    return scripts_accelerator(run_scripts(run, point->experiment));
}

// Other jobs of the task may be reading its simulation, so that is written only once.
void task_accelerate(Task *task) {
    if (task->is_accelerated) return;
    task->is_accelerated = true;
    task->simulation.accelerator = accelerator_for(task->run, task->point);
    if (task->baseline) task->simulation.baseline_accelerator = accelerator_for(task->run, task->baseline);
}

static void solve(void *owner) {
    Task *task = owner;
    const Experiment *experiment = task->run->experiment;
    const Plan *plan = task->point->plan;
    task->results[RESULTS_EXACT] = plan->preparation ? preparation_answer(plan->preparation)
                                                     : exact_solve(plan, experiment->wanted, &task->monitor);
}

// The game has mostly been solved for the trials already, unless they all came from the store.
static void name_mistakes(void *owner) {
    Task *task = owner;
    preparation_list_mistakes(task->point->plan->preparation, task->results[RESULTS_SIMULATED]);
}

static void keep(void *owner) {
    Task *task = owner;
    const Experiment *experiment = task->run->experiment;
    task->results[RESULTS_KEPT] =
        simulation_keep(&task->simulation, (uint64_t)MIN(experiment->keep, experiment->trials), &task->keep_failure);
}

void task_submit_call(Task *task, Job *job, void (*work)(void *owner)) {
    *job = (Job){JOB_CALL, task, work};
    task->jobs_out++;
    pool_submit(task->run->pool, job);
}

void task_name_mistakes(Task *task) { task_submit_call(task, &task->mistakes_job, name_mistakes); }

static void start_exact(Task *task) {
    Hash key = results_key(task->point, NULL, RESULTS_EXACT);
    task->results[RESULTS_EXACT] = store_load_results(task->run->store, &key, task->run->experiment->game);
    if (!task->results[RESULTS_EXACT]) {
        task->awaits_solver = hints_include_solver(task->run->experiment);
        task_submit_call(task, &task->exact_job, solve);
        return;
    }
    task->keys[RESULTS_EXACT] = key;
    // A race that needs the solver's ranges comes back to its own answers in each round, which is no news.
    bool is_own = task->run->race && hints_include_solver(task->run->experiment) &&
                  race_trials_seen(task->run->race, task->point->index) > 0;
    task->run->result->answers_reused +=
        !is_own && experiment_solves(task->run->experiment) && task->results[RESULTS_EXACT]->rows->len > 0;
}

static void start_kept(Task *task) {
    Hash key = results_key(task->point, NULL, RESULTS_KEPT);
    if (store_has_results(task->run->store, &key)) {
        task->keys[RESULTS_KEPT] = key;
        return;
    }
    task_accelerate(task);
    task_submit_call(task, &task->keep_job, keep);
}

Task *task_start(Run *run, int index, GError **error) {
    const Experiment *experiment = run->experiment;
    Task *task = g_new0(Task, 1);
    task->run = run;
    task->monitor.threads = run->options->threads;
    task->point = point_new(experiment, index, false, error);
    bool compared = task->point && experiment_simulates(experiment) && point_baseline(task->point) != index;
    if (compared) task->baseline = point_new(experiment, point_baseline(task->point), false, error);
    if (!task->point || (compared && !task->baseline)) {
        task_free(task);
        return NULL;
    }
    const Plan *plan = task->point->plan;
    task->simulation = (Simulation){plan,
                                    compared ? task->baseline->plan : NULL,
                                    experiment->wanted,
                                    (uint64_t)experiment->seed,
                                    (uint64_t)experiment->keep,
                                    experiment->rules_only ? NULL : plan->kernel,
                                    run->options->isa};
    simulation_pair(&task->simulation);
    if (plan->preparation) preparation_set_monitor(plan->preparation, &task->monitor);
    if (compared && task->baseline->plan->preparation)
        preparation_set_monitor(task->baseline->plan->preparation, &task->monitor);
    task->hints = (Hints){plan, task->simulation.baseline};
    bool solves = race_in_rounds(run->race) ? hints_include_solver(experiment) && !race_is_searching(run->race)
                                            : experiment_solves(experiment) || plan->preparation;
    if (solves && task_owns_point(task)) start_exact(task);
    if (experiment_simulates(experiment)) trials_start(task);
    if (experiment_simulates(experiment) && experiment->keep && task_owns_point(task)) start_kept(task);
    return task;
}

static void collect_results(Task *task, ResultRole role) {
    if (!task->results[role] || task->results[role]->fault) return;
    if (role != RESULTS_SIMULATED) task->keys[role] = results_key(task->point, NULL, role);
    journal_add(task->run->journal, (JournalEntry){ENTRY_RESULTS, task->keys[role], .results = task->results[role]});
}

void task_collect(Task *task, Job *job) {
    task->jobs_out--;
    if (job == &task->trials_job)
        trials_collect(task);
    else if (job != &task->side_job)
        collect_results(task, job == &task->exact_job  ? RESULTS_EXACT
                              : job == &task->keep_job ? RESULTS_KEPT
                                                       : RESULTS_SIMULATED);
    task->awaits_side_trials &= job != &task->side_job;
    task->awaits_solver &= job != &task->exact_job;
    trials_resume(task);
}

// Where a game's best play cannot be found, every trial fails too, but there is nothing in a trial to watch.
static const char *find_refusal(const Task *task) {
    for (ResultRole role = 0; role < RESULT_ROLES && task->point->plan->preparation; role++)
        if (task->results[role] && task->results[role]->fault) return task->results[role]->fault;
    return NULL;
}

static void note_gap(Run *run, const ResultSet *exact) {
    int series = run->experiment->game->aim.gap;
    double total = 0;
    for (guint at = 0; series && at < exact->rows->len; at++)
        if (results_row(exact, at)->key.series == series) total += results_row(exact, at)->value;
    run->result->largest_gap = MAX(run->result->largest_gap, total);
}

void task_finish(Task *task) {
    Run *run = task->run;
    const Failure *failure = task->failure.message ? &task->failure : &task->keep_failure;
    const char *refusal = find_refusal(task);
    if (refusal) {
        checks_fail_solver(run->checks, task->point, refusal);
        return;
    }
    if (failure->message) {
        checks_fail_point(run->checks, failure->in_baseline ? task->baseline : task->point, failure);
        return;
    }
    if (race_in_rounds(run->race)) {
        hints_keep_for_next_round(task);
        return;
    }
    const ResultSet *exact = task->results[RESULTS_EXACT];
    if (exact && exact->fault) {
        checks_fail_solver(run->checks, task->point, exact->fault);
        return;
    }
    if (exact) note_gap(run, exact);
    run->has_rows = run->has_rows || (exact && exact->rows->len);
    const ResultSet *simulated = task->results[RESULTS_SIMULATED];
    if (run->options->shard.count == 0) checks_point(run->checks, task->point, &task->hints, simulated, exact);
    if (run->race && (simulated || exact))
        race_note_results(run->race, task->point, &task->hints, simulated ? simulated : exact);
    const Point *point = task->point;
    journal_add(run->journal, (JournalEntry){ENTRY_POINT, task->work, .point = point->index, .label = point->label,
                                             point_json(point)});
    for (ResultRole role = 0; role < RESULT_ROLES; role++)
        if (*task->keys[role].text)
            journal_add(run->journal, (JournalEntry){ENTRY_LINK, task->keys[role], .point = point->index, role});
}

void task_free(Task *task) {
    for (ResultRole role = 0; role < RESULT_ROLES; role++) g_clear_pointer(&task->results[role], results_free);
    hints_clear(&task->hints);
    simulator_clear(&task->resting);
    g_clear_pointer(&task->tally, tally_free);
    g_clear_pointer(&task->missing_tally, tally_free);
    g_clear_pointer(&task->point, point_free);
    g_clear_pointer(&task->baseline, point_free);
    g_free(task->failure.message);
    g_free(task->keep_failure.message);
    g_free(task);
}
