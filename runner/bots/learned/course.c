// On the shelf, a course has a byte that says whether it is over. After that comes the state of its practice, or else
// its report and its policy.
#include "runner/bots/learned/course.h"

#include "runner/base/text.h"

enum { MARK_GOING = 'g', MARK_OVER = 'o' };
enum { STAGES = 1000000000 };

// Saves come soon at first, and then every few seconds, unless that would be much of the work.
enum { FIRST_INTERVAL = G_USEC_PER_SEC / 10, LAST_INTERVAL = 3 * G_USEC_PER_SEC, PRACTICE_FOR_A_SAVE = 50 };

void course_init(PracticeCourse *course) { pthread_mutex_init(&course->lock, NULL); }

void course_clear(PracticeCourse *course) {
    g_clear_pointer(&course->policy, policy_free);
    halt_clear(&course->refusal);
    pthread_mutex_destroy(&course->lock);
}

// The report is NULL while it goes on.
static void shelve(const PracticeCourse *course, Shelf *shelf, const PracticeReport *report, GBytes *body,
                   int64_t stage) {
    GString *whole = g_string_append_c(g_string_new(NULL), report ? MARK_OVER : MARK_GOING);
    if (report) g_string_append_len(whole, (const char *)report, sizeof *report);
    g_string_append_len(whole, g_bytes_get_data(body, NULL), (gssize)g_bytes_get_size(body));
    g_autoptr(GBytes) bytes = g_string_free_to_bytes(whole);
    shelf_save(shelf, course->key, bytes, stage);
}

// What follows the mark and so many more bytes; NULL if there are none with that mark.
static GBytes *body_of(GBytes *shelved, char mark, size_t skipped) {
    gsize size = 0;
    const char *bytes = shelved ? g_bytes_get_data(shelved, &size) : NULL;
    return size > skipped && *bytes == mark ? g_bytes_new_from_bytes(shelved, 1 + skipped, size - 1 - skipped) : NULL;
}

static void save_state(const PracticeCourse *course, Shelf *shelf, const Practice *practice) {
    g_autoptr(GBytes) state = shelf ? practice_save(practice) : NULL;
    if (state) shelve(course, shelf, NULL, state, (int64_t)(practice_share(practice) * STAGES));
}

static void go_through(const PracticeCourse *course, Shelf *shelf, Practice *practice, Monitor *monitor, Halt *halt) {
    int64_t started = g_get_monotonic_time(), next_save = started + FIRST_INTERVAL;
    double first_share = practice_share(practice);
    monitor_set_phase(monitor, PHASE_PRACTICE);
    while (monitor_going(monitor) && practice_advance(practice, halt)) {
        int64_t now = g_get_monotonic_time();
        double share = practice_share(practice);
        monitor->share = share;
        monitor->seconds_left =
            share > first_share ? (double)(now - started) / G_USEC_PER_SEC * (1 - share) / (share - first_share) : 0;
        if (now < next_save || practice_is_over(practice)) continue;
        save_state(course, shelf, practice);
        int64_t saved = g_get_monotonic_time();
        next_save = saved + MAX(MIN(saved - started, LAST_INTERVAL), (saved - now) * PRACTICE_FOR_A_SAVE);
    }
    monitor_set_phase(monitor, PHASE_NONE);
    if (halt->kind || practice_is_over(practice)) return;
    save_state(course, shelf, practice);
    halt->kind = HALT_CANCELLED;
}

static void practise(PracticeCourse *course, Shelf *shelf, GBytes *shelved, Monitor *monitor, Halt *halt) {
    g_autoptr(Arena) arena = arena_new();
    const GArray *points = course->list_points(course, arena, monitor, halt);
    if (!points) return;
    g_autoptr(Practice) practice = practice_new(&g_array_index(points, PracticePoint, 0), (int)points->len,
                                                course->options, MAX(monitor->threads, 1));
    if (course->lender) practice_lend_compilation(practice, course->borrow_compilation(course->lender, course->game));
    g_autoptr(GBytes) state = body_of(shelved, MARK_GOING, 0);
    if (state) practice_restore(practice, state);
    go_through(course, shelf, practice, monitor, halt);
    if (halt->kind) return;
    course->policy = practice_policy(practice);
    course->report = *practice_report(practice);
    g_autoptr(GBytes) policy = policy_save(course->policy);
    shelve(course, shelf, &course->report, policy, STAGES + 1);
}

static Halt explain(const PracticeCourse *course, const Halt *halt) {
    return (Halt){halt->kind, g_strdup_printf(halt->kind == HALT_FAULT ? "%s: a game failed in the practice of %s: %s"
                                                                       : "%s: %s cannot practise: %s",
                                              course->place, course->name, halt->message)};
}

static Halt refuse_winless(const PracticeCourse *course) {
    const PracticeReport *report = &course->report;
    bool has_help = course->teacher || course->options.guide_sign;
    return (Halt){
        HALT_FAULT,
        g_strdup_printf("%s: %s all but never met a win: %s of the last %s games of its practice. So it has not "
                        "learnt the game, and how it fares would say nothing of the odds.\n"
                        "  Give it %s `guide`, a metric that rises on the way to a win, or %s `teacher`, a bot "
                        "to copy at first%s.",
                        course->place, course->name, digits_grouped(report->late_wins).text,
                        digits_grouped(report->late_games).text, course->options.guide_sign ? "another" : "a",
                        course->teacher ? "a better" : "a", has_help ? ", or more `practice`" : "")};
}

// Gives it a policy or a refusal, and false if it was cancelled.
static bool take(PracticeCourse *course, Shelf *shelf, Monitor *monitor) {
    g_autoptr(GBytes) shelved = shelf_load(shelf, course->key);
    g_autoptr(GBytes) policy = body_of(shelved, MARK_OVER, sizeof course->report);
    g_auto(Halt) halt = {0};
    if (policy && (course->policy = policy_load(policy))) {
        course->was_shelved |= course->report.curve_count == 0;
        memcpy(&course->report, (const char *)g_bytes_get_data(shelved, NULL) + 1, sizeof course->report);
    } else {
        practise(course, shelf, shelved, monitor, &halt);
    }
    if (halt.kind == HALT_CANCELLED) return false;
    if (halt.kind || course->report.lacks_wins)
        course->refusal = halt.kind ? explain(course, &halt) : refuse_winless(course);
    return true;
}

const Policy *course_borrow(PracticeCourse *course, Shelf *shelf, Monitor *monitor, Halt *halt) {
    pthread_mutex_lock(&course->lock);
    bool is_taken = course->policy || course->refusal.kind || take(course, shelf, monitor);
    const Policy *policy = course->refusal.kind ? NULL : course->policy;
    if (policy)
        course->borrowers++;
    else
        *halt = is_taken ? (Halt){course->refusal.kind, g_strdup(course->refusal.message)} : (Halt){HALT_CANCELLED};
    pthread_mutex_unlock(&course->lock);
    return policy;
}

void course_give_back(PracticeCourse *course) {
    pthread_mutex_lock(&course->lock);
    if (--course->borrowers == 0 && course->is_one_of_many) g_clear_pointer(&course->policy, policy_free);
    pthread_mutex_unlock(&course->lock);
}
