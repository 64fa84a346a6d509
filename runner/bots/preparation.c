#include "runner/bots/preparation.h"

#include "runner/bots/register.h"
#include "runner/bots/suspense.h"
#include "runner/solve/answers/answers.h"

#include <pthread.h>

typedef struct {
    const BotFamily *family;
    void *work;
} Part;

struct Preparation {
    Brief brief;   // its keys are its own
    GArray *parts; // of the families that have work
    Monitor *monitor, unwatched;
    pthread_mutex_t lock;
    bool has_tried;
    Halt halt;

    // For `suspense`. The first of the families that can forecast the game does so.
    Brief forecast_brief;
    GArray *forecasts; // of Part
    const Part *forecast;
};

void **preparation_caches_new(Arena *arena) {
    GArray *caches = arena_array(arena, sizeof(void *));
    for (const BotFamily *const *family = bot_families; *family; family++)
        g_array_append_vals(caches, &(void *){(*family)->open_cache ? (*family)->open_cache(arena) : NULL}, 1);
    return &g_array_index(caches, void *, 0);
}

// A forecast is work for no seats.
static GArray *open_parts(void *const *caches, const Brief *brief, bool is_forecast) {
    GArray *parts = g_array_new(false, false, sizeof(Part));
    for (int at = 0; bot_families[at]; at++) {
        Part part = {bot_families[at]};
        if (part.family->open && (!is_forecast || (brief->forecasts && part.family->open_forecaster)))
            part.work = part.family->open(caches[at], brief, is_forecast ? 0 : family_seats(part.family, brief->plan));
        if (part.work) g_array_append_val(parts, part);
    }
    return parts;
}

static void close_parts(GArray *parts) {
    FOR_EACH (const Part, part, parts) part->family->close(part->work);
    g_array_unref(parts);
}

Preparation *preparation_new(void *const *caches, const Brief *brief) {
    g_autoptr(Preparation) preparation = g_new(Preparation, 1);
    *preparation = (Preparation){*brief, .monitor = &preparation->unwatched};
    preparation->brief.game_key = g_strdup(brief->game_key);
    preparation->brief.table_key = g_strdup(brief->table_key);
    preparation->forecast_brief = preparation->brief;
    preparation->forecast_brief.judges = true;
    preparation->brief.forecasting = NULL;
    pthread_mutex_init(&preparation->lock, NULL);
    preparation->parts = open_parts(caches, &preparation->brief, false);
    preparation->forecasts = open_parts(caches, &preparation->forecast_brief, true);
    return preparation->parts->len || brief->forecasts ? g_steal_pointer(&preparation) : NULL;
}

void preparation_free(Preparation *preparation) {
    close_parts(preparation->parts);
    close_parts(preparation->forecasts);
    g_free((char *)preparation->brief.game_key);
    g_free((char *)preparation->brief.table_key);
    halt_clear(&preparation->halt);
    pthread_mutex_destroy(&preparation->lock);
    g_free(preparation);
}

// The first part speaks for the table, so a family that can judge or solve it comes first in the register. It is
// prepared last, since it may need the other bots to play.
static const Part *leader(const Preparation *preparation) {
    return preparation->parts->len ? &g_array_index(preparation->parts, Part, 0) : NULL;
}

static Onlooker *open_onlooker(Table *table) {
    const Preparation *preparation = table->plan->preparation;
    Onlooker *judge = preparation->brief.judges ? leader(preparation)->family->open_onlooker(table) : NULL;
    return preparation->brief.forecasts ? suspense_new(table, judge) : judge;
}

void preparation_attach(Preparation *preparation, Plan *plan) {
    plan->preparation = preparation;
    if (preparation && (preparation->brief.judges || preparation->brief.forecasts)) plan->open_onlooker = open_onlooker;
}

void preparation_set_monitor(Preparation *preparation, Monitor *monitor) { preparation->monitor = monitor; }

static void prepare(Preparation *preparation) {
    Halt *halt = &preparation->halt;
    for (guint at = preparation->parts->len; !halt->kind && at-- > 0;) {
        const Part *part = &g_array_index(preparation->parts, Part, at);
        part->family->prepare(part->work, preparation->monitor, halt);
    }
    if (halt->kind || !preparation->brief.forecasts || !suspense_has_meaning(preparation->brief.plan)) return;
    FOR_EACH (Part, part, preparation->forecasts) {
        halt_clear(halt);
        *halt = (Halt){0};
        part->family->prepare(part->work, preparation->monitor, halt);
        preparation->forecast = part;
        if (halt->kind != HALT_DECLINED) return;
    }
}

bool preparation_complete(Preparation *preparation, Halt *halt) {
    pthread_mutex_lock(&preparation->lock);
    if (!preparation->has_tried) prepare(preparation);
    preparation->has_tried = true;
    pthread_mutex_unlock(&preparation->lock);
    if (preparation->halt.kind) *halt = (Halt){preparation->halt.kind, g_strdup(preparation->halt.message)};
    return !preparation->halt.kind;
}

void *preparation_work(const Preparation *preparation, const BotFamily *family) {
    FOR_EACH (const Part, part, preparation->parts)
        if (part->family == family) return part->work;
    return NULL;
}

static ResultSet *answer_plainly(const Brief *brief, Monitor *monitor) {
    return brief->solves ? exact_solve(brief->plan, brief->wanted, monitor) : results_new(brief->plan->game);
}

Forecaster *preparation_open_forecaster(Table *table) {
    Preparation *preparation = table->plan->preparation;
    g_auto(Halt) halt = {0};
    if (!preparation_complete(preparation, &halt))
        table_fail(table, "%s", halt.message ? halt.message : "the forecast was stopped");
    const Part *part = halt.kind ? NULL : preparation->forecast;
    return part ? part->family->open_forecaster(part->work, table) : NULL;
}

static ResultSet *note_forecast(const Preparation *preparation, ResultSet *results) {
    const Part *part = preparation->forecast;
    if (!results || !preparation->brief.forecasts) return results;
    if (!part)
        results_add_caveat(results, (Caveat){CAVEAT_NOTE, "no suspense"},
                           "suspense has no rows, since the seats do not play to win against each other");
    else if (part->family != bot_families[0])
        results_add_caveat(results, (Caveat){CAVEAT_NOTE, "suspense"},
                           "the game could not be solved, so %s judges suspense", part->family->bots[0]->name);
    return results;
}

ResultSet *preparation_answer(Preparation *preparation) {
    g_auto(Halt) halt = {0};
    const BotFamily *family = leader(preparation) ? leader(preparation)->family : NULL;
    if (preparation_complete(preparation, &halt))
        return note_forecast(preparation, (family && family->answer ? family->answer : answer_plainly)(
                                              &preparation->brief, preparation->monitor));
    ResultSet *refusal = halt.message ? results_new(preparation->brief.plan->game) : NULL;
    if (refusal) refusal->fault = g_steal_pointer(&halt.message);
    return refusal;
}

void preparation_list_mistakes(Preparation *preparation, ResultSet *simulated) {
    g_auto(Halt) halt = {0};
    if (preparation_complete(preparation, &halt))
        leader(preparation)->family->list_mistakes(leader(preparation)->work, simulated);
    else
        simulated->fault = g_strdup(halt.message ? halt.message : "it was cancelled");
}
