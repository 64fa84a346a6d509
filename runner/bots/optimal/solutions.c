#include "runner/bots/optimal/solutions.h"

#include "runner/base/crew.h"
#include "runner/bots/optimal/bots.h"
#include "runner/lua/sandbox/script.h"
#include "runner/solve/strategy/bare_strategy.h"

#include <pthread.h>

// Strategies that nobody is using are kept for later points, up to these limits. The latest is always kept.
enum { MOST_IDLE_BYTES = 500 << 20, MOST_IDLE = 1000 };

enum { WAITING_TIME = 2000 }; // microseconds

// Work goes on the shelf if it stands for this many transitions of steps or edges of a graph, or it took this many
// microseconds.
enum { LONG_WORK = 5000000, MANY_EDGES = 1000000, LONG_TIME = 1000000 };

// Where there are threads to spare, a solution is saved beside the first work that is done with it.
typedef struct {
    Shelf *shelf;
    char *key;
    const Strategy *strategy;
    bool has_hints;
    Jobs jobs;
} Saving;

typedef struct {
    char *key;
    bool is_done;
    Strategy *strategy; // or else:
    Halt halt;
    size_t bytes;
    int borrowers;
    Saving *saving; // or NULL
} Entry;

struct Solutions {
    pthread_mutex_t lock;
    GPtrArray *entries; // the last was given back latest
};

static void entry_free(gpointer data) {
    Entry *entry = data;
    g_clear_pointer(&entry->strategy, strategy_free);
    halt_clear(&entry->halt);
    g_free(entry->key);
    g_free(entry);
}

Solutions *solutions_new(void) {
    Solutions *solutions = g_new(Solutions, 1);
    pthread_mutex_init(&solutions->lock, NULL);
    solutions->entries = g_ptr_array_new_with_free_func(entry_free);
    return solutions;
}

void solutions_free(Solutions *solutions) {
    g_ptr_array_unref(solutions->entries);
    pthread_mutex_destroy(&solutions->lock);
    g_free(solutions);
}

// One that is still being solved may turn out not to depend on the gap.
static Entry *find(const Solutions *solutions, const char *key, double gap) {
    for (guint at = 0; at < solutions->entries->len; at++) {
        Entry *entry = solutions->entries->pdata[at];
        bool has_other_gap = entry->strategy && entry->strategy->wanted_gap > 0 && entry->strategy->wanted_gap != gap;
        if (!has_other_gap && strcmp(entry->key, key) == 0) return entry;
    }
    return NULL;
}

// The key names the plan within its experiment. The bytes of a position also depend on the scripts, on Lua and on this
// program, and a solution must not stand in where lower limits would refuse the game.
static char *key_on_shelf(const char *key, const Plan *plan) {
    const Limits *limits = &plan->limits;
    return g_strdup_printf("solution %s %d %d, %s, game %s %d, %d players, limits %lld %lld %lld %lld, %s",
                           ODDSMITH_VERSION, solved_family.revision, G_BYTE_ORDER, script_lua_release(),
                           plan->game->digest, plan->game->revision, plan->players, (long long)limits->states,
                           (long long)limits->steps, (long long)limits->instructions, (long long)limits->memory, key);
}

// The last bits of a graph's values, and so a mixed strategy, depend on the series that its edges tell apart.
static char *key_of_bare(const char *solution_key, const Request *request, const bool *wanted) {
    GString *key = g_string_new(request->advises ? "bare strategy for hints " : "bare strategy ");
    for (int series = 0; series < series_reported(request->plan->game); series++)
        g_string_append_c(key, wanted[series] ? '1' : '0');
    g_string_append_printf(key, " with a gap of %a, of %s", request->gap, solution_key);
    return g_string_free(key, false);
}

static bool is_large_solution(const Solution *solution) { return solution->facts.transitions >= LONG_WORK; }

static bool is_large(const Strategy *strategy) {
    return strategy->solution ? is_large_solution(strategy->solution)
                              : strategy->graph->chain->edges->len >= MANY_EDGES;
}

static bool is_worth_keeping(const Shelf *shelf, bool is_much_work, int64_t start) {
    return shelf && (is_much_work || g_get_monotonic_time() - start >= LONG_TIME);
}

// Takes over the bytes.
static void save(Shelf *shelf, const char *key, GString *bytes) {
    g_autoptr(GBytes) stored = g_string_free_to_bytes(bytes);
    shelf_save(shelf, key, stored, 0);
}

static void save_solution(void *context, int worker G_GNUC_UNUSED, int job G_GNUC_UNUSED) {
    const Saving *saving = context;
    GString *bytes = g_string_new(NULL);
    if (saving->strategy->solution)
        solution_write(saving->strategy->solution, bytes);
    else
        bare_strategy_write(saving->strategy, saving->has_hints, bytes);
    save(saving->shelf, saving->key, bytes);
}

static void finish_saving(Saving *saving) {
    crew_finish(&saving->jobs);
    g_free(saving->key);
    g_free(saving);
}

// NULL if it is done already.
static Saving *start_saving(Shelf *shelf, const char *key, const Strategy *strategy, const Request *request) {
    int threads = request->monitor->threads;
    Saving *saving = g_new(Saving, 1);
    *saving = (Saving){shelf, g_strdup(key), strategy, request->advises, {threads, 1, save_solution, saving}};
    crew_start(&saving->jobs);
    if (threads <= 1) g_clear_pointer(&saving, finish_saving);
    return saving;
}

static Strategy *load_bare(Shelf *shelf, const char *key, const Plan *plan) {
    g_autoptr(GBytes) stored = shelf_load(shelf, key);
    return stored ? bare_strategy_read(plan, stored) : NULL;
}

// Extras look for the very position, in every trial.
static bool can_be_played_bare(Usage usage) { return !usage.extras.losses && !usage.extras.forecasts; }

static bool needs_graph(Usage usage) { return usage.is_exact || usage.is_listed || !can_be_played_bare(usage); }

// The last bit of an exact answer may depend on whether there is a log, and a stored solution has none. So one that had
// is found anew for those, which would need its steps again anyway.
static Strategy *load_or_solve(Shelf *shelf, const char *key, Request request, Usage usage, Saving **saving,
                               Halt *halt) {
    g_autofree char *bare_key = key_of_bare(key, &request, usage.wanted);
    Strategy *strategy = needs_graph(usage) ? NULL : load_bare(shelf, bare_key, request.plan);
    if (strategy) return strategy;
    g_autoptr(GBytes) stored = shelf_load(shelf, key);
    if (stored) request.known = solution_read(stored);
    g_clear_pointer(&stored, g_bytes_unref);
    bool was_kept = request.known;
    if (was_kept && request.known->is_logged && usage.is_exact) g_clear_pointer(&request.known, solution_free);
    int64_t start = g_get_monotonic_time();
    strategy = strategy_solve(&request, halt);
    bool keeps_bare = usage.trials > 0 && can_be_played_bare(usage);
    if (strategy && !was_kept && (strategy->solution || keeps_bare) &&
        is_worth_keeping(shelf, is_large(strategy), start))
        *saving = start_saving(shelf, strategy->solution ? key : bare_key, strategy, &request);
    return strategy;
}

// NULL if it fails. The trials then go by their oracles.
static Playbook *load_or_survey(Shelf *shelf, const char *solution_key, Survey survey, Extras extras) {
    g_autofree char *key = g_strconcat("playbook ", extras.losses ? "with losses " : "",
                                       extras.forecasts ? "with forecasts " : "", "of ", solution_key, NULL);
    g_autoptr(GBytes) stored = shelf_load(shelf, key);
    Playbook *playbook = stored ? playbook_read(stored) : NULL;
    if (playbook) return playbook;
    int64_t start = g_get_monotonic_time();
    playbook = playbook_new(survey, extras);
    if (playbook && playbook_is_whole(playbook) && is_worth_keeping(shelf, is_large_solution(survey.solution), start)) {
        GString *bytes = g_string_new(NULL);
        playbook_write(playbook, bytes);
        save(shelf, key, bytes);
    }
    return playbook;
}

static Strategy *prepare(Shelf *shelf, const char *key, const Request *request, Usage usage, Saving **saving,
                         Halt *halt) {
    g_autofree char *whole_key = key_on_shelf(key, request->plan);
    Strategy *strategy = load_or_solve(shelf, whole_key, *request, usage, saving, halt);
    if (!strategy || !strategy->solution || !playbook_pays(strategy->solution, usage.trials)) return strategy;
    strategy->playbook =
        load_or_survey(shelf, whole_key,
                       survey_of(strategy->solution, request->plan, request->stepper, request->monitor), usage.extras);
    if (monitor_going(request->monitor)) return strategy;
    g_clear_pointer(saving, finish_saving);
    strategy_free(strategy);
    *halt = (Halt){HALT_CANCELLED};
    return NULL;
}

// Called and returns with the lock held. NULL if it was cancelled.
static Entry *solve(Solutions *solutions, Shelf *shelf, const char *key, const Request *request, Usage usage) {
    Entry *entry = g_new0(Entry, 1);
    entry->key = g_strdup(key);
    g_ptr_array_add(solutions->entries, entry);
    pthread_mutex_unlock(&solutions->lock);
    Halt halt = {0};
    int64_t solved = request->monitor->positions;
    Saving *saving = NULL;
    Strategy *strategy = prepare(shelf, key, request, usage, &saving, &halt);
    if (!strategy) request->monitor->positions = solved;
    monitor_set_phase(request->monitor, PHASE_NONE);
    pthread_mutex_lock(&solutions->lock);
    *entry = (Entry){entry->key, true, strategy, halt, strategy ? strategy_memory(strategy) : 0, .saving = saving};
    if (halt.kind != HALT_CANCELLED) return entry;
    g_ptr_array_remove(solutions->entries, entry);
    return NULL;
}

const Strategy *solutions_borrow(Solutions *solutions, Shelf *shelf, const char *key, const Request *request,
                                 Usage usage, Halt *halt) {
    pthread_mutex_lock(&solutions->lock);
    Entry *entry;
    // It polls, since it must notice being cancelled too.
    while ((entry = find(solutions, key, request->gap)) && !entry->is_done && monitor_going(request->monitor)) {
        pthread_mutex_unlock(&solutions->lock);
        g_usleep(WAITING_TIME);
        pthread_mutex_lock(&solutions->lock);
    }
    if (!entry) entry = solve(solutions, shelf, key, request, usage);
    const Strategy *strategy = entry ? entry->strategy : NULL;
    if (strategy)
        entry->borrowers++;
    else
        *halt =
            entry && entry->is_done ? (Halt){entry->halt.kind, g_strdup(entry->halt.message)} : (Halt){HALT_CANCELLED};
    pthread_mutex_unlock(&solutions->lock);
    return strategy;
}

void solutions_give_back(Solutions *solutions, const Strategy *strategy) {
    GPtrArray *entries = solutions->entries;
    pthread_mutex_lock(&solutions->lock);
    guint place = 0;
    while (((Entry *)entries->pdata[place])->strategy != strategy) place++;
    Entry *latest = entries->pdata[place];
    Saving *saving = g_steal_pointer(&latest->saving);
    pthread_mutex_unlock(&solutions->lock);
    if (saving) finish_saving(saving);
    pthread_mutex_lock(&solutions->lock);
    g_ptr_array_find(entries, latest, &place);
    g_ptr_array_steal_index(entries, place);
    latest->borrowers--;
    g_ptr_array_add(entries, latest);
    size_t bytes = latest->bytes, idle = 0;
    for (guint at = entries->len - 1; at-- > 0;) {
        const Entry *entry = entries->pdata[at];
        if (!entry->is_done || entry->borrowers) continue;
        bytes += entry->bytes;
        if (bytes > MOST_IDLE_BYTES || ++idle > MOST_IDLE) g_ptr_array_remove_index(entries, at);
    }
    pthread_mutex_unlock(&solutions->lock);
}
