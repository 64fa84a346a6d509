#include "runner/cli/cli.h"

#include "runner/review/review.h"

typedef struct {
    ReviewRequest request;
    Invocation *call;
} Reviewing;

static bool run_study(const ReviewRequest *request, Experiment *experiment, const char *purpose, RunResult *result) {
    Invocation *call = ((const Reviewing *)request)->call;
    RunOptions options = {request->threads};
    if (!ready_to_run(call, &options) ||
        !store_accepts_name(request->store, experiment->name, experiment->file, &call->error))
        return false;
    if (options.show) say("%s", purpose);
    run_or_end(call, &options, request->store, experiment, result);
    return true;
}

static void note(const ReviewRequest *request G_GNUC_UNUSED, const char *text) {
    g_autofree char *shown = text_printable(text);
    say("note: %s", shown);
}

// The error speaks of a file that the user did not write.
static void advise(const GError *error) {
    if (strstr(error->message, "`guide`"))
        say("  A review takes them as --set learned.guide=METRIC and --set learned.teacher=BOT.lua.");
}

// The options of `learned` can be set only once the seats are, and only a game with players has those.
static Experiment *load_subject(Invocation *call) {
    GStrv sets = g_steal_pointer(&call->sets);
    g_autoptr(Experiment) bare = load_game(call, call->operands[0]);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, "seats=random");
    if (sets) g_strv_builder_addv(builder, (const char **)sets);
    call->sets = g_strv_builder_end(builder);
    g_strfreev(sets);
    if (!bare) return NULL;
    const Game *game = bare->game;
    g_autofree char *name = text_printable(game->name);
    if (game->kind != GAME_SCRIPT)
        return fail_null(
            &call->error, ERROR_INPUT,
            "oddsmith review: %s is built in, and a review is of a Lua game; `oddsmith new %s` prints an experiment",
            name, name);
    if (!game->bots)
        return fail_null(&call->error, ERROR_INPUT,
                         "oddsmith review: %s has no players, so it has no seats, skill or choices to review; declare "
                         "`players`, or get its odds from the experiment that `oddsmith new` prints",
                         name);
    return load_game(call, call->operands[0]);
}

static void print_review(const Review *review) {
    print_wrapped("", review->title);
    if (*review->subtitle) print_wrapped("", review->subtitle);
    printf("\n%s%s\n", review->verdict, review->flaws->len ? ":" : ".");
    for (guint at = 0; at < review->flaws->len; at++) {
        const Flaw *flaw = &g_array_index(review->flaws, Flaw, at);
        print_wrapped(digits_printf("%3u. ", at + 1).text, flaw->headline);
        print_wrapped("     ", flaw->evidence);
    }
    putchar('\n');
    FOR_EACH (const Answer, answer, review->answers) {
        puts(answer->question);
        print_wrapped("  ", answer->text);
    }
    putchar('\n');
    print_wrapped("", review->method);
    for (guint at = 0; at < review->caveats->len; at++)
        print_wrapped("Take care: ", arena_format(review->arena, "%s.", g_array_index(review->caveats, char *, at)));
}

static int review(Invocation *call) {
    g_autofree char *out = NULL, *threads_text = NULL;
    const GOptionEntry options[] = {
        SET_OPTION(call, "Set a parameter, or an option such as learned.practice (repeatable)"),
        TEXT_OPTION("out", &out, "The folder for the page and the experiments (default: reviews)", "DIR"),
        THREADS_OPTION(&threads_text),
        DB_OPTION(call),
        QUIET_OPTION(call),
        {0}};
    Reviewing reviewing = {{.run = run_study, .note = note}, call};
    ReviewRequest *request = &reviewing.request;
    if (!parse_options(call, 1, 1, options) || !option_threads(call, threads_text, &request->threads)) return 0;
    g_autoptr(Experiment) given = load_subject(call);
    g_autoptr(Store) store = given ? store_open(store_path(call), STORE_CREATE, &call->error) : NULL;
    if (!store) return 0;
    call->advise = advise;
    request->given = given;
    request->store = store;
    request->folder = out ? out : "reviews";
    g_autoptr(Arena) arena = arena_new();
    const Review *made = review_make(arena, request, &call->error);
    if (!made) return 0;
    print_review(made);
    const char *page = review_write_page(made, store, call->db, request->folder, &call->error);
    if (!page) return 0;
    g_autofree char *shown = text_printable(page);
    printf("The page is %s, and its experiments are beside it.\n", shown);
    return 0;
}

const Command review_command = {"review", "GAME.lua", "From the rules alone, say what is wrong with a game", review};
