// A prize draw with real dice: the lottery's own rules, with the host in place of the generator.
#include "runner/cli/cli.h"

#include "games/lottery/lottery.h"
#include "runner/base/file.h"
#include "runner/base/limits.h"
#include "runner/cli/draw.h"
#include "runner/cli/terminal.h"
#include "runner/experiment/value.h"
#include "runner/table/plan.h"

typedef struct {
    ChanceSource base;
    Table *table;
    const GArray *faces; // of int; NULL to ask for them
    int thrown;
    int ticket;
} Host;

// 0 if the text is not a face.
static int read_face(const char *text, int sides) {
    guint64 face = 0;
    return g_ascii_string_to_unsigned(text, 10, 1, sides, &face, NULL) ? (int)face : 0;
}

// 0 if the host leaves.
static int ask_face(int nth, int sides) {
    for (;;) {
        printf("Throw %d (1 to %d)? ", nth, sides);
        g_autofree char *line = NULL;
        if (terminal_read(INFINITY, &line) != INPUT_LINE || g_ascii_strcasecmp(line, "quit") == 0) return 0;
        int face = read_face(line, sides);
        if (face) return face;
        printf("That is not a face of the die. Type one number from 1 to %d, or quit.\n", sides);
    }
}

static int pick(ChanceSource *source, int sides, const uint64_t *weights G_GNUC_UNUSED) {
    Host *host = (Host *)source;
    int face = !host->faces                           ? ask_face(host->thrown + 1, sides)
               : host->thrown < (int)host->faces->len ? g_array_index(host->faces, int, host->thrown)
                                                      : 0;
    if (!face) {
        table_stop(host->table);
        return 0;
    }
    host->thrown++;
    return face - 1;
}

static void add(ChanceSource *source, Key key, Ratio amount G_GNUC_UNUSED) {
    if (key.series == WIN) ((Host *)source)->ticket = (int)key.item;
}

static GArray *read_faces(Invocation *call, const char *text, int sides) {
    g_autofree char *valid = g_utf8_make_valid(text, -1), *narrow = text_narrow(valid);
    g_auto(GStrv) words = g_strsplit_set(narrow, ", ", -1);
    g_autoptr(GArray) faces = g_array_new(false, false, sizeof(int));
    for (char **word = words; *word; word++) {
        if (!**word) continue;
        int face = read_face(*word, sides);
        if (!face) {
            g_autofree char *shown = text_excerpt(*word);
            return fail_null(&call->error, ERROR_INPUT, "--dice: throw %u must be a face from 1 to %d, not '%s'",
                             faces->len + 1, sides, shown);
        }
        g_array_append_val(faces, face);
    }
    return g_steal_pointer(&faces);
}

static int hold_draw(Invocation *call, const Plan *plan, const GPtrArray *names, const char *dice) {
    const Lottery *game = plan->config;
    g_autoptr(GArray) faces = dice ? read_faces(call, dice, game->sides) : NULL;
    if (dice && !faces) return 0;
    terms_announce(plan, names);

    g_autoptr(Table) table = table_new(plan);
    Host host = {{SOURCE_REAL_DICE, pick, add}, table, faces};
    table->source = &host.base;
    table->narrator = &terminal_narrator;
    if (!faces) stopping_catch();
    if (!table_play(table, 0, 0)) {
        Digits needed =
            game->encoding == ENCODING_FAIR ? (Digits){"at least one more"} : digits_printf("%d", game->throws);
        if (!stop_signal)
            return fail(&call->error, ERROR_INPUT,
                        "%s: too few throws, so there is no winner: the draw got %d and needs %s",
                        faces ? "--dice" : "oddsmith draw", host.thrown, needed.text);
        say("The draw is left unfinished.");
        return EXIT_SIGNALLED + stop_signal;
    }
    if (faces && host.thrown < (int)faces->len)
        say("note: the draw took %d of the %u throws in --dice, and ignored the rest", host.thrown, faces->len);
    if (names)
        printf("winner: %s\n", (const char *)names->pdata[host.ticket]);
    else
        printf("winner: %d\n", host.ticket);
    return 0;
}

// Each option is the parameter of its name, and errors name the option.
static Plan *plan_draw(Invocation *call, Arena *arena, const char *const *given) {
    const Param *params = dice_lottery_game.params;
    Value *values = arena_zeros(arena, Value, LOTTERY_PARAMS);
    for (int at = 0; at < LOTTERY_PARAMS; at++) {
        g_autofree char *origin = g_strconcat("--", params[at].name, NULL);
        const Node *node = document_scalar(arena, origin, given[at] ? given[at] : params[at].preset);
        if (!value_read(arena, &params[at], params[at].name, node, &values[at], &call->error)) return NULL;
    }
    Refusal refusal = {0};
    Plan *plan = plan_new(&(Plan){&dice_lottery_game, values, DEFAULT_LIMITS}, NULL, 0, &refusal);
    g_autofree char *reason = refusal.message;
    if (!plan) fail(&call->error, ERROR_INPUT, "--%s: %s", params[refusal.param].name, reason);
    if (plan && given[THROWS] && values[ENCODING].word == ENCODING_FAIR)
        say("note: the fair encoding takes the throws that it needs, and ignores --throws");
    return plan;
}

// With a file of names, a wrong --encoding may have been meant for either.
static bool check_encoding(Invocation *call, const char *of_throws, const char *file) {
    if (!file || text_find(of_throws, dice_lottery_game.params[ENCODING].words) >= 0) return true;
    g_autofree char *shown = text_excerpt(of_throws);
    return fail(&call->error, ERROR_INPUT,
                "--encoding: unknown encoding '%s'; that of the throws is fair, base, decimal or sum, and that of the "
                "names is one such as " ENCODING_EXAMPLES,
                shown);
}

static int draw(Invocation *call) {
    g_autofree char *people = NULL, *file = NULL, *throws = NULL, *sides = NULL, *dice = NULL;
    g_auto(GStrv) encodings = NULL;
    const GOptionEntry options[] = {
        TEXT_OPTION("people", &people, "How many hold a ticket; the first is ticket 0", "N"),
        TEXT_OPTION("names", &file, "Or their names, one on each line", "FILE"),
        LIST_OPTION("encoding", &encodings,
                    "How throws pick a ticket: fair (default), base, decimal or sum. Also the text encoding of "
                    "--names, such as shift_jis",
                    "ENCODING"),
        TEXT_OPTION("throws", &throws, "Throws for any encoding but fair, or auto (default: 6)", "N"),
        TEXT_OPTION("sides", &sides, "Sides of the die (default: 6)", "N"),
        TEXT_OPTION("dice", &dice, "The faces thrown (default: ask for each)", "1,3,4"),
        {0},
    };
    if (!parse_options(call, 0, 0, options)) return 0;
    if (!people == !file)
        return fail(&call->error, ERROR_INPUT, "oddsmith draw: say who takes part with --people N or --names FILE%s",
                    file ? ", not both" : "");
    // No encoding of text shares a name with one of throws.
    const char *of_throws = "fair", *of_names = NULL;
    for (char **name = encodings; name && *name; name++) *(encoding_is_known(*name) ? &of_names : &of_throws) = *name;
    if (!check_encoding(call, of_throws, file)) return 0;
    g_autoptr(GPtrArray) names = file ? names_read(file, of_names, MAX_PEOPLE, &call->error) : NULL;
    if (file && !names) return 0;
    if (names) people = g_strdup_printf("%u", names->len);

    const char *given[LOTTERY_PARAMS] = {[PEOPLE] = people, [SIDES] = sides, [THROWS] = throws, [ENCODING] = of_throws};
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Plan) plan = plan_draw(call, arena, given);
    return plan ? hold_draw(call, plan, names, dice) : 0;
}

const Command draw_command = {"draw", "", "Pick a winner with real dice", draw};
