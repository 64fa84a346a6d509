#include "runner/run/practices.h"
#include "runner/solve/answers/answers.h"

enum {
    POLL_TIME = 50000,
    GRACE_TIME = 500000,
    TASKS_FOR_A_THREAD = 2,
    SMALL_TASKS_FOR_A_THREAD = 16,
    SMALL_ROWS = 2000,
    BATCH = 32
};

typedef struct {
    Run run;
    Experiment listing;             // the run's own copy, in which a search lists its points
    int64_t started, playing_since; // the second is after its bots' practice
    int next_point, points_done;
    GPtrArray *tasks; // those with jobs out
    bool small;       // the last point had few rows, so many can wait in memory
} Schedule;

static double seconds_since(int64_t start) { return (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC; }

// With `method: exact` nothing is stored until there is an answer, since a run with none is refused.
static bool may_store(const Run *run) {
    return run->has_rows || experiment_simulates(run->experiment) || run->options->shard.count;
}

static bool has_room(const Schedule *schedule) {
    guint room =
        (guint)schedule->run.options->threads * (schedule->small ? SMALL_TASKS_FOR_A_THREAD : TASKS_FOR_A_THREAD);
    return schedule->next_point < schedule->run.experiment->points && schedule->tasks->len < room &&
           !schedule->run.stopping;
}

static void settle(Schedule *schedule, Task *task) {
    if (task->jobs_out) return;
    g_ptr_array_remove(schedule->tasks, task);
    guint rows = 0;
    for (ResultRole role = 0; role < RESULT_ROLES; role++)
        rows += task->results[role] ? task->results[role]->rows->len : 0;
    schedule->small = rows < SMALL_ROWS;
    const ResultSet *exact = task->results[RESULTS_EXACT];
    bool was_declined = experiment_solves(schedule->run.experiment) && exact && exact->rows->len == 0;
    if (!schedule->run.stopping) task_finish(task);
    schedule->points_done++;
    if (!was_declined) schedule->run.result->positions += task->monitor.positions;
    task_free(task);
}

// Small points start in a batch, since locking the store for each look would take longer than the look.
static bool start_points(Schedule *schedule, GError **error) {
    store_hold_still(schedule->run.store);
    for (int started = 0; has_room(schedule) && started < (schedule->small ? BATCH : 1); started++) {
        int point = schedule->next_point++;
        if (!race_includes(schedule->run.race, point)) {
            schedule->points_done++;
            continue;
        }
        Task *task = task_start(&schedule->run, point, error);
        if (!task) {
            store_let_go(schedule->run.store);
            return false;
        }
        g_ptr_array_add(schedule->tasks, task);
        settle(schedule, task);
    }
    store_let_go(schedule->run.store);
    return true;
}

// Takes in one job, or else starts points.
static bool step(Schedule *schedule, GError **error) {
    bool room = has_room(schedule);
    Job *job = room && !schedule->small ? NULL : pool_collect(schedule->run.pool, room ? 0 : POLL_TIME);
    if (!job) return !room || start_points(schedule, error);
    Task *task = job->owner;
    task_collect(task, job);
    settle(schedule, task);
    return true;
}

static void show_progress(const Schedule *schedule) {
    const Run *run = &schedule->run;
    const Experiment *experiment = run->experiment;
    Progress progress = {schedule->points_done, experiment->points, schedule->points_done - run->result->answers_reused,
                         .seconds = seconds_since(schedule->playing_since)};
    if (experiment_simulates(experiment)) {
        progress.played = (double)pool_trials_played(run->pool);
        progress.done = progress.played + run->result->trials_reused;
        double all = (double)experiment->trials * experiment->points / MAX(run->options->shard.count, 1);
        progress.total = run->race ? race_most_trials(run->race) : all - run->trials_spared;
        progress.counts_trials = true;
        progress.total_is_cap = experiment->precision.half_width > 0 || race_in_rounds(run->race);
    }
    for (guint at = 0; at < schedule->tasks->len; at++) {
        const Monitor *monitor = &((const Task *)schedule->tasks->pdata[at])->monitor;
        if (monitor->phase == PHASE_NONE) continue;
        progress.positions += monitor->positions;
        if (!progress.solver || monitor->positions > progress.solver->positions) progress.solver = monitor;
    }
    run->options->show(&progress);
}

// Jobs of trials come back at once with what they have. A solver has nothing to save, so it is cancelled.
static bool wind_down(Schedule *schedule, GError **error) {
    schedule->run.stopping = true;
    pool_hurry(schedule->run.pool);
    for (guint at = 0; at < schedule->tasks->len; at++) ((Task *)schedule->tasks->pdata[at])->monitor.cancelled = true;
    for (int64_t until = g_get_monotonic_time() + GRACE_TIME; schedule->tasks->len && g_get_monotonic_time() < until;)
        if (!step(schedule, error)) return false;
    return true;
}

static bool work_through(Schedule *schedule, GError **error) {
    Run *run = &schedule->run;
    if (may_store(run) && !journal_commit(run->journal, NULL, error)) return false;
    for (int64_t shown = schedule->started; schedule->points_done < run->experiment->points;) {
        if (run->options->stop && *run->options->stop) return wind_down(schedule, error);
        if (!step(schedule, error)) return false;
        if (may_store(run) && journal_is_due(run->journal) && !journal_commit(run->journal, NULL, error)) return false;
        if (!run->options->show || g_get_monotonic_time() - shown < (int64_t)2 * POLL_TIME) continue;
        shown = g_get_monotonic_time();
        show_progress(schedule);
    }
    return true;
}

// The rounds of a race, if there is one, and then the pass that gives every point its rows. A failure ends a race.
static bool work_through_race(Schedule *schedule, GError **error) {
    Run *run = &schedule->run;
    while (race_in_rounds(run->race)) {
        if (!work_through(schedule, error)) return false;
        if (run->stopping || checks_any_failure(run->checks)) return true;
        if (!race_end_round(run->race, error)) return false;
        schedule->next_point = schedule->points_done = 0;
    }
    return work_through(schedule, error);
}

// Exact differences come last, from the stored result sets, since a baseline may be solved after its points.
static bool subtract_exact(Run *run, int index, GError **error) {
    const Experiment *experiment = run->experiment;
    g_autoptr(Point) point = point_new(experiment, index, true, error);
    if (!point || point_baseline(point) == index) return point;
    g_autoptr(Point) baseline = point_new(experiment, point_baseline(point), true, error);
    if (!baseline) return false;
    Hash own_key = results_key(point, NULL, RESULTS_EXACT), baseline_key = results_key(baseline, NULL, RESULTS_EXACT);
    g_autoptr(ResultSet) own = store_load_results(run->store, &own_key, experiment->game),
                         less = store_load_results(run->store, &baseline_key, experiment->game);
    if (!own || !less) return true;
    g_autoptr(ResultSet) difference = exact_differences(point->plan, own, baseline->plan, less);
    Hash key = results_key(point, baseline, RESULTS_EXACT_DIFFERENCE);
    journal_add(run->journal, (JournalEntry){ENTRY_RESULTS, key, .results = difference});
    journal_add(run->journal, (JournalEntry){ENTRY_LINK, key, .point = index, RESULTS_EXACT_DIFFERENCE});
    return !journal_is_due(run->journal) || journal_commit(run->journal, NULL, error);
}

// Says why an exact run has no rows: a fault of the game, or else the solver's reason to decline.
static bool refuse_unanswered(Run *run, GError **error) {
    RunSummary *summary = &run->result->summary;
    checks_conclude(run->checks, false, summary);
    FOR_EACH (const Finding, finding, summary->findings)
        if (finding->kind == FINDING_FAILURE) return fail(error, ERROR_INPUT, "%s", finding->text);
    const char *reason = checks_first_decline(run->checks);
    return node_fail(run->experiment->game_node, error, "there is no exact answer: %s; `method: simulate` still works",
                     reason ? reason : "none of these metrics applies, or is ever observed");
}

static bool conclude(Schedule *schedule, GError **error) {
    Run *run = &schedule->run;
    const Experiment *experiment = run->experiment;
    RunSummary *summary = &run->result->summary;
    summary->status = run->stopping                     ? STATUS_INTERRUPTED
                      : checks_any_failure(run->checks) ? STATUS_FAILED
                      : run->options->shard.count       ? STATUS_PARTIAL
                                                        : STATUS_FINISHED;
    if (!may_store(run) && run->stopping) return true;
    if (!may_store(run)) return refuse_unanswered(run, error);
    if (summary->status == STATUS_FINISHED && experiment->comparison.on && experiment_solves(experiment)) {
        if (!journal_commit(run->journal, NULL, error)) return false;
        for (int index = 0; index < experiment->points; index++)
            if (!subtract_exact(run, index, error)) return false;
    }
    if (summary->status == STATUS_FINISHED && run->race && !(summary->ranking = race_rank(run->race, error)))
        return false;
    bool is_whole = summary->status == STATUS_FINISHED || summary->status == STATUS_FAILED;
    if (is_whole && experiment->game->kind == GAME_SCRIPT && experiment->game->bots &&
        !(journal_commit(run->journal, NULL, error) &&
          win_shares_record(experiment, run->store, run->journal->run, error)))
        return false;
    if (is_whole) practices_conclude(run);
    checks_conclude(run->checks, summary->status == STATUS_FINISHED, summary);
    summary->engine = run->used_kernel ? (run->used_rules ? "mixed" : "kernel") : run->used_rules ? "rules" : "solver";
    summary->seconds = seconds_since(schedule->started);
    return journal_commit(run->journal, summary, error);
}

// The second time through, a run finds in the store all that `forget` has left of its work.
static bool see_through(Schedule *schedule, GError **error) {
    Run *run = &schedule->run;
    Arena *arena = run->result->arena;
    if (!practices_take(run, error)) return false;
    if (run->stopping || run->options->only_practises) return true;
    schedule->playing_since = g_get_monotonic_time();
    while (true) {
        run->checks = checks_new(arena, run->experiment);
        if (run->experiment->find.node && !(run->race = race_new(arena, &schedule->listing, error))) return false;
        run->trials_spared = 0;
        schedule->next_point = schedule->points_done = 0;
        if (!work_through_race(schedule, error) || !conclude(schedule, error)) return false;
        if (run->stopping || !run->journal->incomplete) return true;
        journal_add(run->journal, (JournalEntry){ENTRY_START_OVER});
        *run->result = (RunResult){.started_over = true, .arena = arena};
    }
}

static void tell_of_scripts(const Run *run) {
    RunResult *result = run->result;
    FOR_EACH (const Scripts, scripts, run->scripts) {
        if (!scripts->has_played) continue;
        bool is_compiled = scripts->compilation && compilation_was_used(scripts->compilation);
        if (result->scripts != SCRIPTS_INTERPRETED)
            result->scripts = is_compiled ? SCRIPTS_COMPILED : SCRIPTS_INTERPRETED;
        if (scripts->compilation && !result->slowness && result->summary.status != STATUS_FAILED)
            result->slowness = arena_own(result->arena, compilation_note(scripts->compilation));
    }
}

bool run_experiment(const Experiment *experiment, Store *store, const RunOptions *options, RunResult *result,
                    GError **error) {
    *result = (RunResult){.arena = arena_new()};
    Pool *pool = pool_new(options->threads, error);
    if (!pool) return false;
    Origin origin = options->origin ? *options->origin : store_new_origin(store, experiment, options->shard);
    Schedule *schedule = g_new0(Schedule, 1);
    schedule->started = g_get_monotonic_time();
    schedule->tasks = g_ptr_array_new();
    Run *run = &schedule->run;
    schedule->listing = *experiment;
    *run = (Run){&schedule->listing,
                 options,
                 store,
                 pool,
                 journal_new(result->arena, store, experiment, origin),
                 .result = result,
                 g_array_set_size(arena_array(result->arena, sizeof(Scripts)), experiment->versions->len)};
    run->side_trials = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)side_trials_free);
    bool done = see_through(schedule, error);
    result->id = run->journal->run;
    result->saved_work = run->journal->saved_work;
    if (!done && result->id)
        journal_commit(run->journal, &(RunSummary){STATUS_INTERRUPTED, seconds_since(schedule->started)}, NULL);
    tell_of_scripts(run);
    if (schedule->tasks->len) return done;

    pool_free(run->pool);
    g_hash_table_unref(run->side_trials);
    FOR_EACH (Scripts, scripts, run->scripts) scripts_clear(scripts);
    g_ptr_array_unref(schedule->tasks);
    g_free(schedule);
    return done;
}
