// Writes a study as an experiment file, and runs it.
#include "runner/review/inquiry.h"

#include "runner/base/file.h"
#include "runner/base/limits.h"
#include "runner/present/report/files.h"
#include "runner/store/history.h"

#include <errno.h>
#include <glib/gstdio.h>

// The rest of the file's first line is a checksum of the other lines, by which an edit is noticed.
#define STAMP "# Written by oddsmith review: "
enum { STAMP_DIGITS = 12 };

static void add_seating(Study *study, Seating seating) { g_array_append_val(study->seatings, seating); }

// One practice serves all the points of a file, so every file needs the same numbers of players to share it.
Study study_new(const Inquiry *inquiry, const char *suffix, const char *question, int practices) {
    Study study = {suffix, question, "", 1, 1, arena_array(inquiry->arena, sizeof(Seating))};
    for (int practice = 0; practice < practices; practice++)
        FOR_EACH (const int, players, inquiry->subject.counts) add_seating(&study, (Seating){practice, *players});
    return study;
}

void study_test_seats(const Inquiry *inquiry, Study *study, const Action *ban, int practices) {
    const Subject *subject = &inquiry->subject;
    for (int practice = 0; practice < practices; practice++)
        for (int at = 0; at < subject->tested_count; at++)
            add_seating(study, (Seating){practice, subject->players, subject->tested_seats[at], ban});
}

// Round numbers read well, and seldom change with an edit to the game.
void study_spend(const Inquiry *inquiry, Study *study, double decisions, int64_t fewest, int64_t most) {
    static const int64_t round[] = {200, 500, 1000, 2000, 5000, 10000, 20000};
    double afforded = decisions / fmax(inquiry->subject.decisions, 1) / study->seatings->len;
    study->trials = fewest;
    for (size_t at = 0; at < G_N_ELEMENTS(round); at++)
        if (round[at] > fewest && round[at] <= most && (double)round[at] <= afforded) study->trials = round[at];
}

// --- The file

// Labels must differ by more than letter case, and actions need not. `used` has those so far.
static const char *label_of(const Inquiry *inquiry, const Seating *seating, GHashTable *used) {
    GString *label = arena_string(inquiry->arena);
    const Action *ban = seating->ban;
    if (!seating->seat) g_string_append(label, players_text(inquiry, seating->players));
    if (seating->seat) g_string_printf(label, "seat %d %s", seating->seat, ban ? "without " : "at random");
    if (ban) g_string_append(label, action_label(inquiry, ban, true));
    if (seating->practice) g_string_append(label, ", second practice");
    while (!g_hash_table_add(used, arena_own(inquiry->arena, text_fold(label->str)))) g_string_append_c(label, '*');
    return yaml_text(inquiry, label->str);
}

static const char *yaml_item(const Inquiry *inquiry, int64_t item) {
    return item_is_name(item) ? yaml_text(inquiry, item_name(item)) : item_text(inquiry, item);
}

static void append_case(GString *out, const Inquiry *inquiry, const Seating *seating) {
    const Subject *subject = &inquiry->subject;
    const Action *ban = seating->ban;
    if (subject->counts->len > 1) g_string_append_printf(out, "players: %d, ", seating->players);
    g_string_append(out, seating->seat ? "seats: [" : "seats: player");
    for (int seat = 1; seating->seat && seat <= seating->players; seat++)
        g_string_append_printf(out, "%s%s",
                               seat != seating->seat ? "player"
                               : ban                 ? "limited"
                                                     : "random",
                               seat < seating->players ? ", " : "]");
    if (ban && ban->ask == NO_ITEM) g_string_append_printf(out, ", limited.never: %s", yaml_item(inquiry, ban->action));
    if (ban && ban->ask != NO_ITEM)
        g_string_append_printf(out, ", limited.never: {ask: %s, action: %s}", yaml_item(inquiry, ban->ask),
                               yaml_item(inquiry, ban->action));
    int64_t seed = subject->first_seed + seating->practice;
    if (seating->practice) g_string_append_printf(out, ", player.seed: %" G_GINT64_FORMAT, seed);
    if (seating->practice && ban) g_string_append_printf(out, ", limited.seed: %" G_GINT64_FORMAT, seed);
}

static void append_bot(GString *out, const Subject *subject, const char *name) {
    static const char *const bots[] = {[PLAYER_RANDOM] = "random", "optimal", "learned"};
    g_string_append_printf(out, "  %s: {use: %s%s", name, bots[subject->player], subject->options);
    if (subject->player == PLAYER_LEARNED)
        g_string_append_printf(out, ", seed: %" G_GINT64_FORMAT, subject->first_seed);
    g_string_append(out, "}\n");
}

static const char *body_of(const Inquiry *inquiry, const Study *study) {
    const Subject *subject = &inquiry->subject;
    GString *out = arena_string(inquiry->arena);
    g_string_printf(out,
                    "# It is an ordinary experiment. If you edit it, the next review keeps yours under another name.\n"
                    "description: %s\ngame: %s\n",
                    yaml_text(inquiry, study->question), subject->path);
    if (*subject->params) g_string_append_printf(out, "params:\n%s", subject->params);
    append_bot(g_string_append(out, "bots:\n"), subject, "player");
    if (g_array_index(study->seatings, Seating, study->seatings->len - 1).ban) append_bot(out, subject, "limited");
    g_string_append(out, "cases:\n");
    GHashTable *labels = arena_table(inquiry->arena, g_str_hash, g_str_equal);
    FOR_EACH (const Seating, seating, study->seatings) {
        g_string_append_printf(out, "  %s: {", label_of(inquiry, seating, labels));
        append_case(out, inquiry, seating);
        g_string_append(out, "}\n");
    }
    if (*study->keys)
        g_string_append(out, study->keys);
    else
        g_string_append_printf(out, "metrics: [%s]\n",
                               yaml_text(inquiry, subject->game->metrics[subject->game->aim.metric].name));
    g_string_append_printf(out, "trials: %" G_GINT64_FORMAT "\nseed: %" G_GINT64_FORMAT "\n", study->trials,
                           study->seed);
    if (subject->player != PLAYER_LEARNED) g_string_append(out, "method: both\n");
    if (!subject->must_solve) g_string_append_printf(out, "limits: {states: %d}\n", MOST_SOLVED_POSITIONS);
    return out->str;
}

static char *with_stamp(const char *body) {
    g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, body, -1);
    return g_strdup_printf(STAMP "%.*s\n%s", STAMP_DIGITS, checksum, body);
}

static const char *stamped(const Inquiry *inquiry, const char *body) {
    return arena_own(inquiry->arena, with_stamp(body));
}

bool review_wrote(const char *source) {
    const char *first_end = strchr(source, '\n');
    g_autofree char *written = first_end ? with_stamp(first_end + 1) : NULL;
    return g_strcmp0(source, written) == 0;
}

static const char *path_of(const Inquiry *inquiry, const char *name) {
    return arena_own(inquiry->arena,
                     g_build_filename(inquiry->request->folder, phrase(inquiry, "%s.yaml", name), NULL));
}

static bool set_aside_if_edited(const Inquiry *inquiry, const char *name, GError **error) {
    const char *path = path_of(inquiry, name);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) return true;
    g_autofree char *text = file_read_text(path, MAX_FILE_BYTES, NULL);
    if (text && review_wrote(text)) return true;
    const char *aside = path_of(inquiry, phrase(inquiry, "%s_edited", name));
    for (int number = 2; g_file_test(aside, G_FILE_TEST_EXISTS); number++)
        aside = path_of(inquiry, phrase(inquiry, "%s_edited_%d", name, number));
    if (g_rename(path, aside) != 0) return fail(error, ERROR_FAILED, "%s: %s", aside, g_strerror(errno));
    inquiry->request->note(inquiry->request, phrase(inquiry, "%s was edited, so it is kept as %s", path, aside));
    return true;
}

static const char *name_of(const Inquiry *inquiry, const Study *study) {
    return phrase(inquiry, "%s_review%s", inquiry->review->name, study->suffix);
}

Experiment *study_load(const Inquiry *inquiry, const Study *study, GError **error) {
    return experiment_load(
        &(Source){path_of(inquiry, name_of(inquiry, study)), .text = stamped(inquiry, body_of(inquiry, study))}, error);
}

// --- Running it

static bool write_file(const Inquiry *inquiry, const Study *study, GError **error) {
    const char *name = name_of(inquiry, study);
    Files *files = files_new(inquiry->arena, inquiry->request->folder);
    return files_stage(files, phrase(inquiry, "%s.yaml", name), stamped(inquiry, body_of(inquiry, study)), error) &&
           set_aside_if_edited(inquiry, name, error) && files_commit(files, error);
}

bool study_run(Inquiry *inquiry, Study *study, bool may_fail, GError **error) {
    const ReviewRequest *request = inquiry->request;
    g_autoptr(Experiment) experiment = write_file(inquiry, study, error) ? study_load(inquiry, study, error) : NULL;
    g_auto(RunResult) result = {0};
    if (!experiment || !request->run(request, experiment, study->question, &result)) return false;
    FOR_EACH (const Finding, finding, result.summary.findings) {
        if (finding->kind == FINDING_FAILURE && !may_fail) return fail(error, ERROR_FAILED, "%s", finding->text);
        if (finding->kind == FINDING_WARNING && study == &inquiry->play)
            add_caveat(inquiry, arena_text(inquiry->arena, finding->text));
    }
    for (int at = 0; at < (int)study->seatings->len; at++) {
        Seating *seating = &g_array_index(study->seatings, Seating, at);
        seating->rows = store_point_rows(request->store, inquiry->arena, result.id, at, true);
        seating->has_failed = !store_point_has_simulated_rows(request->store, result.id, at);
    }
    study->run = result.id;
    ReviewFile file = {path_of(inquiry, name_of(inquiry, study)), study->question,
                       study->trials * study->seatings->len};
    g_array_append_val(inquiry->review->files, file);
    return store_check(request->store, error);
}
