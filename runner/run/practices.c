#include "runner/run/practices.h"

#include "runner/base/estimate.h"
#include "runner/base/text.h"
#include "runner/bots/learned/course.h"
#include "runner/experiment/courses.h"

enum { POLL_TIME = 20000, POLLS_FOR_A_PICTURE = 5 };

typedef struct {
    Run *run;
    PracticeCourse *course;
    Monitor monitor;
    Halt halt;
} Taking;

// The run's own thread is waiting meanwhile.
static Compilation *lend_compilation(void *lender, const Game *game) {
    Run *run = lender;
    for (int version = 0; version < (int)run->experiment->versions->len; version++)
        if (experiment_version(run->experiment, version)->game == game)
            return run_scripts(run, experiment_version(run->experiment, version))->compilation;
    return NULL;
}

static void take(void *owner) {
    Taking *taking = owner;
    PracticeCourse *course = taking->course;
    course->borrow_compilation = lend_compilation;
    course->lender = taking->run;
    if (course_borrow(course, taking->run->experiment->shelf, &taking->monitor, &taking->halt))
        course_give_back(course);
    course->lender = NULL;
    FOR_EACH (Scripts, scripts, taking->run->scripts)
        if (scripts->compilation) compilation_forget_trials(scripts->compilation);
}

bool practices_take(Run *run, GError **error) {
    const GPtrArray *courses = experiment_courses(run->experiment);
    int64_t started = g_get_monotonic_time();
    for (guint at = 0; at < courses->len && !run->stopping; at++) {
        Taking taking = {run, courses->pdata[at], {.threads = run->options->threads}};
        Job job = {JOB_CALL, &taking, take};
        pool_submit(run->pool, &job);
        for (int polls = 1; !pool_collect(run->pool, POLL_TIME); polls++) {
            taking.monitor.cancelled = run->options->stop && *run->options->stop;
            if (run->options->show && polls % POLLS_FOR_A_PICTURE == 0)
                run->options->show(&(Progress){at, courses->len,
                                               .seconds = (double)(g_get_monotonic_time() - started) / G_USEC_PER_SEC,
                                               .positions = taking.monitor.positions, .solver = &taking.monitor});
        }
        g_auto(Halt) halt = taking.halt;
        if (halt.message)
            return fail(error, halt.kind == HALT_DECLINED ? ERROR_INPUT : ERROR_FAILED, "%s", halt.message);
        run->stopping = halt.kind == HALT_CANCELLED || taking.monitor.cancelled;
        run->result->practices_reused += taking.course->was_shelved;
    }
    return true;
}

#define NO_FACT "so these numbers tell how it plays, and not the odds of the game"

// Why the bot should not be relied on, to free; or NULL.
static char *doubt_of(const PracticeCourse *course) {
    const PracticeReport *report = &course->report;
    const char *aim = course->game->metrics[course->game->aim.metric].name;
    if (course_was_short(course))
        return g_strdup_printf("%s had only %s decisions of practice, in %s games, " NO_FACT "; raise `practice`",
                               course->name, digits_grouped(report->decisions).text,
                               digits_grouped(report->games).text);
    if (report->late_endless > report->late_games / 100)
        return g_strdup_printf(
            "%s of the last %s games in the practice of %s did not end, " NO_FACT "; limit the rounds",
            digits_grouped(report->late_endless).text, digits_grouped(report->late_games).text, course->name);
    if (!report->is_improving) return NULL;
    g_autofree char *gain = estimate_text(report->late_gain.value, report->late_gain.ci_low, report->late_gain.ci_high);
    return g_strdup_printf(
        "%s was still improving when its practice ended, by %s in %s over the last three tenths, " NO_FACT
        "; raise `practice`",
        course->name, gain, aim);
}

void practices_conclude(Run *run) {
    const GPtrArray *courses = run->result->summary.courses = experiment_courses(run->experiment);
    for (guint at = 0; at < courses->len; at++) {
        g_autofree char *doubt = doubt_of(courses->pdata[at]);
        if (doubt) checks_warn(run->checks, doubt);
    }
}
