#include "runner/run/scripts.h"

#include "runner/bots/learned/course.h"
#include "runner/bots/register.h"
#include "runner/experiment/courses.h"

// Practice shares the code, and begins with games in which the teacher has every seat. NULL if no script teaches.
static Point *taught_point(const Experiment *experiment, int index) {
    const GPtrArray *courses = experiment_courses(experiment);
    for (guint at = 0; at < courses->len; at++) {
        const PracticeCourse *course = courses->pdata[at];
        if (course->game != experiment->game || !course->teacher || course->teacher->bot->kind != BOT_SCRIPT) continue;
        Point *point = point_new(experiment, index, false, NULL);
        if (!point) return NULL;
        Player *seats = plan_memory(point->plan, point->plan->players * sizeof *seats);
        for (int seat = 0; seat < point->plan->players; seat++) seats[seat] = *course->teacher;
        point->plan->seats = seats;
        return point;
    }
    return NULL;
}

// Fills `bots`, and gives the plans that the code is tuned to: those of a few points from all over the sweep, unless a
// bot needs general code. The points go to `samples`.
static GPtrArray *choose_samples(const Experiment *experiment, const Bot **bots, GPtrArray *samples) {
    enum { MOST_SAMPLES = 4 };
    GPtrArray *plans = g_ptr_array_new();
    bool is_general = false;
    for (int at = 0; at < (int)experiment->entrants->len; at++) {
        bots[at] = experiment_entrant(experiment, at)->bot;
        const BotFamily *family = family_of(bots[at]);
        is_general |= family && family->needs_general_code;
    }
    g_autoptr(GArray) own = g_array_new(false, false, sizeof(int));
    for (int index = 0; !is_general && index < experiment->points; index++)
        if (version_at(experiment, place_of(experiment, index)) == experiment) g_array_append_val(own, index);
    for (guint nth = 0, count = MIN(own->len, MOST_SAMPLES); nth < count; nth++) {
        Point *point =
            point_new(experiment, g_array_index(own, int, nth *(own->len - 1) / MAX(count - 1, 1)), false, NULL);
        if (point) g_ptr_array_add(samples, point);
    }
    Point *taught = own->len ? taught_point(experiment, g_array_index(own, int, 0)) : NULL;
    if (taught) g_ptr_array_add(samples, taught);
    for (guint at = 0; at < samples->len; at++) g_ptr_array_add(plans, ((Point *)samples->pdata[at])->plan);
    return plans;
}

static void start_compiling(Scripts *scripts, const Experiment *experiment) {
    scripts->samples = g_ptr_array_new_with_free_func((GDestroyNotify)point_free);
    g_autofree const Bot **bots = g_new(const Bot *, experiment->entrants->len);
    g_autoptr(GPtrArray) plans = choose_samples(experiment, bots, scripts->samples);
    scripts->compilation = compilation_new(experiment->game, bots, (int)experiment->entrants->len, plans);
}

static bool has_scripts(const Experiment *experiment) {
    for (guint at = 0; at < experiment->entrants->len; at++)
        if (experiment_entrant(experiment, (int)at)->bot->kind == BOT_SCRIPT) return true;
    return experiment->game->kind == GAME_SCRIPT;
}

char *scripts_as_c(const Experiment *experiment, bool is_tuned) {
    if (!has_scripts(experiment)) return NULL;
    g_autoptr(GPtrArray) samples = g_ptr_array_new_with_free_func((GDestroyNotify)point_free);
    g_autofree const Bot **bots = g_new(const Bot *, experiment->entrants->len);
    g_autoptr(GPtrArray) plans = choose_samples(experiment, bots, samples);
    return compilation_listing(experiment->game, bots, (int)experiment->entrants->len, is_tuned ? plans : NULL);
}

Scripts *scripts_start(Scripts *scripts, const Experiment *version) {
    if (!scripts->samples && has_scripts(version)) start_compiling(scripts, version);
    return scripts;
}

Accelerator *scripts_accelerator(Scripts *scripts) {
    scripts->has_played = scripts->samples != NULL;
    return scripts->compilation ? &scripts->compilation->accelerator : NULL;
}

void scripts_clear(Scripts *scripts) {
    g_clear_pointer(&scripts->compilation, compilation_free);
    g_clear_pointer(&scripts->samples, g_ptr_array_unref);
}
