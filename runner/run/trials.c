// A task's trials: stored spans where there are some, and jobs for the gaps between them.
#include "runner/run/precision.h"
#include "runner/run/task.h"
#include "runner/solve/strategy/mistakes.h"
#include "runner/store/work.h"

static bool has_precision(const Task *task) { return task->run->experiment->precision.half_width > 0; }

static bool is_whole(const Task *task) { return task->run->options->shard.count == 0 || has_precision(task); }

// Shares rotate from point to point, so that points too small to split still spread over the shards.
static Span share_of(const Task *task) {
    uint64_t trials = (uint64_t)task->run->experiment->trials;
    Shard shard = task->run->options->shard;
    if (task->run->race) return race_trials(task->run->race, task->point->index);
    if (is_whole(task)) return (Span){0, task_owns_point(task) ? trials : 0};
    uint64_t block = task->simulation.kernel ? task->simulation.kernel->block : 1, count = (uint64_t)shard.count;
    WideUnsigned blocks = (trials + block - 1) / block,
                 nth = ((uint64_t)shard.index - 1 + (uint64_t)task->point->index) % count;
    return (Span){MIN((uint64_t)(blocks * nth / count) * block, trials),
                  MIN((uint64_t)(blocks * (nth + 1) / count) * block, trials)};
}

// Called each time that the tally reaches a goal short of the last.
static bool is_enough(const Task *task) {
    if (has_precision(task))
        return precision_reached_by_tally(&task->run->experiment->precision, &task->hints, task->tally);
    race_note_batch(task->run->race, task->point->index, &task->hints, task->tally);
    return false;
}

static Hash key_of(const Task *task, ResultRole role) {
    return results_key_of_trials(task->point, task->baseline, role, task->share);
}

static void add_results(Task *task, ResultRole role, ResultSet *results) {
    task->results[role] = results;
    task->keys[role] = key_of(task, role);
    journal_add(task->run->journal, (JournalEntry){ENTRY_RESULTS, task->keys[role], .results = results});
}

static void note_trials(Task *task, uint64_t trials) {
    RunResult *result = task->run->result;
    result->fewest_trials = result->most_trials ? MIN(result->fewest_trials, (int64_t)trials) : (int64_t)trials;
    result->most_trials = MAX(result->most_trials, (int64_t)trials);
    task->run->trials_spared += (double)(task->share.last - task->share.first - trials);
}

static bool is_sound(Task *task, const Tally *tally) {
    task->failure = (Failure){simulation_fault(&task->simulation, tally), task->reached - 1};
    return !task->failure.message;
}

// True if their mistakes are still to be named.
static bool make_means(Task *task) {
    const Experiment *experiment = task->run->experiment;
    Hash key = task->keys[RESULTS_SIMULATED] = key_of(task, RESULTS_SIMULATED);
    if (!experiment->prices_mistakes || store_has_results(task->run->store, &key)) {
        add_results(task, RESULTS_SIMULATED, hints_means(&task->hints, task->tally, experiment->wanted));
        return false;
    }
    g_autofree bool *wanted = wanted_with_mistakes(experiment->game, experiment->wanted);
    task->results[RESULTS_SIMULATED] = hints_means(&task->hints, task->tally, wanted);
    return true;
}

static void make_results(Task *task) {
    const bool *wanted = task->run->experiment->wanted;
    note_trials(task, task->reached - task->share.first);
    bool names_mistakes = make_means(task);
    if (task->baseline)
        add_results(task, RESULTS_SIMULATED_DIFFERENCE,
                    hints_differences(&task->hints, task->tally, wanted, task->results[RESULTS_SIMULATED]));
    if (names_mistakes) task_name_mistakes(task);
    g_clear_pointer(&task->tally, tally_free);
}

static void submit(Task *task) {
    if (task->run->stopping) return;
    task_accelerate(task);
    task->trials_job =
        (Job){JOB_TRIALS, task, .simulation = &task->simulation, .first = task->reached, .last = task->missing.last};
    if (race_in_rounds(task->run->race)) task->trials_job.resting = &task->resting;
    task->jobs_out++;
    pool_submit(task->run->pool, &task->trials_job);
}

// Kept trials are all counted, so precision is not judged before them.
static uint64_t goal_after(const Task *task) {
    if (race_in_rounds(task->run->race)) return race_batch_end(task->run->race, task->reached);
    if (!has_precision(task)) return task->share.last;
    uint64_t keep = (uint64_t)task->run->experiment->keep;
    return MIN(precision_next_rung(MAX(task->reached, keep - (keep > 0))), task->share.last);
}

static void merge_into(Tally **sum, Tally *part) {
    if (*sum) {
        tally_merge(*sum, part);
        tally_free(part);
    } else {
        *sum = part;
    }
}

// A race goes through its own spans again in each round, which is no news.
static void count_reused(const Task *task, Span span) {
    uint64_t seen = task->run->race ? race_trials_seen(task->run->race, task->point->index) : 0;
    if (span.last > seen) task->run->result->trials_reused += (double)(span.last - span.first);
}

// Adds a stored span to the task's tally. A damaged one is dropped from the store instead.
static bool reuse_span(Task *task, Span span) {
    Run *run = task->run;
    g_autoptr(GBytes) packed = store_load_span(run->store, &task->work, span);
    g_autoptr(Tally) part = tally_new(task->point->plan, task->baseline);
    if (!packed || !tally_unpack(part, packed) || part->trials != span.last - span.first) {
        journal_add(run->journal, (JournalEntry){ENTRY_DROPPED_SPAN, task->work, span});
        run->result->trials_damaged += (double)(span.last - span.first);
        return false;
    }
    merge_into(&task->tally, g_steal_pointer(&part));
    count_reused(task, span);
    task->reached = span.last;
    return true;
}

// A race's batches are only noted, until the last of its round.
static bool must_pause(Task *task) {
    bool needs_hints = task->reached == task->share.last ? is_whole(task) : has_precision(task);
    task->is_paused = task->reached == task->next_goal && needs_hints && !hints_are_in(task);
    return task->is_paused;
}

// The next stored span up to the goal; an empty one at the goal if there is none. One look can serve many goals.
static Span next_stored(Task *task) {
    Store *store = task->run->store;
    if (task->unstored_until >= task->next_goal) return (Span){task->next_goal, task->next_goal};
    Span stored = store_find_span(store, &task->work, (Span){task->reached, task->share.last});
    task->unstored_until = stored.first;
    return stored.last <= task->next_goal ? stored
                                          : store_find_span(store, &task->work, (Span){task->reached, task->next_goal});
}

// Goes on through stored spans, until the task is done or needs a job. The store must be held still.
static void advance(Task *task) {
    while (!must_pause(task) &&
           (task->reached < task->next_goal || (task->reached < task->share.last && !is_enough(task)))) {
        if (task->reached == task->next_goal) task->next_goal = goal_after(task);
        Span stored = next_stored(task);
        bool gap = stored.first > task->reached;
        if (!gap && reuse_span(task, stored)) continue;
        task->missing = gap ? (Span){task->reached, stored.first} : stored;
        submit(task);
        return;
    }
    if (task->is_paused || !is_whole(task) || !is_sound(task, task->tally)) return;
    if (race_in_rounds(task->run->race))
        race_note_batch(task->run->race, task->point->index, &task->hints, task->tally);
    else
        make_results(task);
}

// Rows in the store do not say how many observations they rest on. So a script's rows that are to be judged are worked
// out from its tally again, although their side trials can take longer than the trials did.
static bool needs_fresh_rows(const Task *task) {
    const Experiment *experiment = task->run->experiment;
    return experiment->game->kind == GAME_SCRIPT &&
           (experiment_solves(experiment) || experiment->expectations->len || has_precision(task) || task->run->race);
}

static bool reuse_results(Task *task) {
    Run *run = task->run;
    Hash key = key_of(task, RESULTS_SIMULATED);
    if (race_in_rounds(run->race) || needs_fresh_rows(task) || !store_has_results(run->store, &key)) return false;
    if (task->baseline) {
        Hash difference = key_of(task, RESULTS_SIMULATED_DIFFERENCE);
        task->results[RESULTS_SIMULATED_DIFFERENCE] =
            store_load_results(run->store, &difference, run->experiment->game);
        if (!task->results[RESULTS_SIMULATED_DIFFERENCE]) return false;
        task->keys[RESULTS_SIMULATED_DIFFERENCE] = difference;
    }
    task->keys[RESULTS_SIMULATED] = key;
    task->results[RESULTS_SIMULATED] = store_load_results(run->store, &key, run->experiment->game);
    const ResultSet *results = task->results[RESULTS_SIMULATED];
    uint64_t trials = results && results->rows->len ? (uint64_t)results_row(results, 0)->trials
                                                    : task->share.last - task->share.first;
    count_reused(task, (Span){task->share.first, task->share.first + trials});
    note_trials(task, trials);
    return true;
}

void trials_start(Task *task) {
    bool uses_kernel = task->simulation.kernel && task->run->experiment->keep < task->run->experiment->trials;
    *(uses_kernel ? &task->run->used_kernel : &task->run->used_rules) = true;
    task->work = work_key(task->point, task->baseline);
    task->share = share_of(task);
    task->simulation.sure_trials = has_precision(task) ? goal_after(task)
                                   : task->run->race   ? task->share.last - task->share.first
                                                       : (uint64_t)task->run->experiment->trials;
    task->reached = task->share.first;
    task->next_goal = goal_after(task);
    if (task->share.first == task->share.last || (!task->run->options->shard.count && reuse_results(task))) return;
    if (is_whole(task)) hints_start(task);
    advance(task);
}

static void go_on(Task *task) {
    store_hold_still(task->run->store);
    advance(task);
    store_let_go(task->run->store);
}

void trials_resume(Task *task) {
    if (task->is_paused) go_on(task);
}

void trials_collect(Task *task) {
    Run *run = task->run;
    Job *job = &task->trials_job;
    task->failure = job->failure;
    if (job->failure.message) g_clear_pointer(&job->tally, tally_free);
    if (!job->tally) return;

    if (task->missing_tally)
        journal_add(run->journal, (JournalEntry){ENTRY_DROPPED_SPAN, task->work, {task->missing.first, task->reached}});
    run->result->trials_played += (double)(job->last - job->first);
    task->reached = job->last;
    merge_into(&task->missing_tally, job->tally);
    if (!is_sound(task, task->missing_tally)) return;
    // The workers get the rest before this thread turns to saving.
    if (task->reached < task->missing.last) submit(task);
    journal_add(
        run->journal,
        (JournalEntry){ENTRY_SPAN, task->work, {task->missing.first, task->reached}, tally_pack(task->missing_tally)});
    if (task->reached < task->missing.last) return;
    merge_into(&task->tally, g_steal_pointer(&task->missing_tally));
    go_on(task);
}
