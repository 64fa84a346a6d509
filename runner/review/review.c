#include "runner/review/inquiry.h"

#include "runner/store/history.h"
#include "runner/table/endings.h"

#include <errno.h>

enum { PLAY_DECISIONS = 4000000, FEWEST_TRIALS = 5000, MOST_TRIALS = 20000 };

// It starts the names of experiments, which cannot start as the store's own do.
static const char *name_for(Arena *arena, const char *game) {
    enum { LONGEST = 40 };
    char *stem = arena_own(arena, g_filename_display_basename(game)), *dot = strrchr(stem, '.');
    if (dot) *dot = '\0';
    if (g_utf8_strlen(stem, -1) > LONGEST) *g_utf8_offset_to_pointer(stem, LONGEST) = '\0';
    g_autofree char *folded = text_fold(stem);
    bool is_kept =
        !*folded || *folded == '_' || g_str_has_prefix(folded, "sqlite") || g_str_has_prefix(folded, "pragma");
    return is_kept ? arena_format(arena, "game_%s", stem) : stem;
}

static bool is_one_line(const Seating *seating) {
    FOR_EACH (const StoredRow, stored, seating->rows)
        if (strcmp(stored->metric, "choices.count") == 0 && stored->row.error > 0) return false;
    return true;
}

static bool study_play(Inquiry *inquiry, GError **error) {
    Subject *subject = &inquiry->subject;
    Study *play = &inquiry->play;
    *play = study_new(inquiry, "", "How does it go between good players?", subject->practices);
    bool has_contest = plays_to_win(subject->game) && subject->players > 1;
    bool has_suspense = has_contest && subject->player != PLAYER_RANDOM;
    for (const Metric *metric = subject->game->metrics; metric->name; metric++)
        if (has_suspense && text_same(metric->name, "suspense")) {
            add_caveat(inquiry, "the game has a metric named suspense, so how early it is decided was not judged");
            has_suspense = false;
        }
    play->keys = phrase(inquiry, "choices: true\n%s%s", has_contest ? "draws: true\n" : "",
                        has_suspense ? "suspense: true\n" : "");
    study_spend(inquiry, play, PLAY_DECISIONS, FEWEST_TRIALS, MOST_TRIALS);
    if (!study_run(inquiry, play, false, error)) return false;
    worth_settle(inquiry);
    inquiry->is_one_line = is_one_line(play_seating(inquiry, 0, subject->players));
    subject->decisions = measure_value(play_measure(inquiry, subject->players, "choices.made", NO_ITEM, NO_ITEM));
    return true;
}

static int64_t games_played(const Review *review) {
    int64_t games = 0;
    FOR_EACH (const ReviewFile, file, review->files) games += file->games;
    return games;
}

static const char *method_of(const Inquiry *inquiry) {
    static const char *const players[] = {
        [PLAYER_RANDOM] = "",
        [PLAYER_OPTIMAL] = "The game was solved, and the bots played its best strategy. ",
        [PLAYER_LEARNED] = "The bots taught themselves the game twice over, and a finding must hold both times. "};
    const Subject *subject = &inquiry->subject;
    GString *text = g_string_append(arena_string(inquiry->arena), players[subject->player]);
    if (play_worth(inquiry, subject->players, 1).runs[0].kind == ROW_EXACT)
        g_string_append_printf(text, "%s without brackets are exact. ",
                               plays_to_win(subject->game) ? "Wins" : "Scores");
    g_string_append_printf(text, "Brackets %s, from %s games in all.",
                           subject->player == PLAYER_LEARNED ? "take in the 95% intervals of both"
                                                             : "hold 95% intervals",
                           digits_grouped(games_played(inquiry->review)).text);
    if (inquiry->relation == SEATS_RIVALS && plays_to_win(subject->game) &&
        measure_value(play_measure(inquiry, subject->players, "win.drawn", NO_ITEM, NO_ITEM)) > 0)
        g_string_append(text, subject->game->aim.no_winner == NO_WINNER_LOSS ? " A shared win counts in part."
                                                                             : " A draw counts as a share of a win.");
    if (subject->counts->len > 1 && subject->player != PLAYER_RANDOM)
        g_string_append_printf(text, " Skill, suspense and actions were judged with %s.",
                               players_text(inquiry, subject->players));
    return text->str;
}

static gint gravest_first(gconstpointer a, gconstpointer b) {
    double one = ((const Flaw *)a)->gravity, other = ((const Flaw *)b)->gravity;
    return (one < other) - (one > other);
}

static const char *subtitle_of(const Inquiry *inquiry) {
    GString *text = g_string_append(arena_string(inquiry->arena), inquiry->subject.game->help);
    if (*inquiry->subject.settings)
        g_string_append_printf(text, "%sSettings: %s.", text->len ? " " : "", inquiry->subject.settings);
    return text->str;
}

const Review *review_make(Arena *arena, const ReviewRequest *request, GError **error) {
    const char *game = request->given->game->name;
    Review *review =
        arena_copy(arena, Review, arena, name_for(arena, game),
                   arena_format(arena, "Review of %s", (char *)arena_own(arena, g_filename_display_basename(game))),
                   .flaws = arena_array(arena, sizeof(Flaw)), arena_array(arena, sizeof(Answer)),
                   arena_array(arena, sizeof(char *)), arena_array(arena, sizeof(ReviewFile)));
    Inquiry inquiry = {review, arena, request};
    if (g_mkdir_with_parents(request->folder, 0777) != 0)
        return fail_null(error, ERROR_FAILED, "%s: %s", request->folder, g_strerror(errno));
    if (!subject_examine(&inquiry, error) || !study_play(&inquiry, error)) return NULL;
    ask_fairness(&inquiry);
    ask_length(&inquiry);
    if (!ask_skill(&inquiry, error)) return NULL;
    ask_suspense(&inquiry);
    if (!ask_actions(&inquiry, error)) return NULL;

    g_array_sort(review->flaws, gravest_first);
    guint flaws = review->flaws->len;
    review->verdict = flaws == 0   ? "No flaw was found"
                      : flaws == 1 ? "One finding"
                                   : arena_format(arena, "%u findings, the gravest first", flaws);
    review->subtitle = subtitle_of(&inquiry);
    review->method = method_of(&inquiry);
    return review;
}
