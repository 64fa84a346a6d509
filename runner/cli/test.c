#include "runner/cli/cli.h"

#include "runner/base/file.h"
#include "runner/base/order.h"
#include "runner/base/text.h"
#include "runner/experiment/point.h"
#include "runner/lua/testing/suite.h"

#include <stdio.h>

typedef struct {
    Invocation *call;
    const char *only;
    int64_t counts[TEST_REFUSED + 1]; // by verdict
    int64_t bad_files;

    // Tests that follow each other mostly have the same game and parameters.
    char *loaded; // what the next two were made from; they are NULL if that failed
    Experiment *experiment;
    Point *point;
} Testing;

static void unload(Testing *testing) {
    g_clear_pointer(&testing->point, point_free);
    g_clear_pointer(&testing->experiment, experiment_free);
    g_clear_pointer(&testing->loaded, g_free);
}

static void tell_error(Testing *testing) {
    say("%s", testing->call->error->message);
    g_clear_error(&testing->call->error);
}

static bool check_game(Testing *testing, const Suite *suite, const RuleTest *test) {
    g_autofree char *path = file_beside(suite->file.path, test->game), *game = g_canonicalize_filename(path, NULL),
                    *own = g_canonicalize_filename(suite->file.path, NULL);
    const char *fault = strcmp(game, own) == 0       ? "that is this very file; the path starts from the test's folder"
                        : !strpbrk(test->game, "./") ? "a test is of a game in Lua; give the path of its script"
                                                     : NULL;
    return !fault || fail(&testing->call->error, ERROR_INPUT, "%s:%d: %s", suite->file.path, test->params_line, fault);
}

// An experiment that stands in the test's own file, so that paths start from there.
static const Plan *load_plan(Testing *testing, const Suite *suite, const RuleTest *test) {
    Invocation *call = testing->call;
    g_autoptr(GString) text = g_string_new("{name: test, game: ");
    text_append_json(text, test->game);
    g_string_append_printf(text, ", params: %s}", test->params);
    g_autofree char *key = g_strconcat(suite->file.path, text->str, NULL);
    if (g_strcmp0(key, testing->loaded) == 0) return testing->point ? testing->point->plan : NULL;
    unload(testing);
    testing->loaded = g_steal_pointer(&key);
    if (check_game(testing, suite, test)) testing->experiment = load_experiment(call, suite->file.path, text->str);
    if (testing->experiment) testing->point = point_new(testing->experiment, 0, false, &call->error);
    if (testing->point) return testing->point->plan;
    replace_place(call->error, suite->file.path, test->params_line);
    tell_error(testing);
    return NULL;
}

static void append_lines(GString *out, const char *first_indent, const char *indent, const char *text) {
    g_auto(GStrv) lines = g_strsplit(*text ? text : " ", "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *printable = text_printable(g_strdelimit(*line, "\t", ' '));
        g_string_append_printf(out, "%s%s\n", line == lines ? first_indent : indent, printable);
    }
}

static void tell_result(const RuleTest *test, const TestResult *result) {
    g_autoptr(GString) out = g_string_new(NULL);
    append_lines(out, "", "  ", result->message);
    if (result->source) append_lines(out, "  at:   ", "", result->source);
    append_lines(out, "  test: ", "        ", test->name);
    if (result->lines) g_string_append(out, "  The game so far:\n");
    int64_t left_out = result->lines - result->narration->len;
    if (left_out) g_string_append_printf(out, "    ... %s line%s\n", digits_grouped(left_out).text, plural(left_out));
    for (guint at = 0; at < result->narration->len; at++)
        append_lines(out, "    ", "    ", result->narration->pdata[at]);
    if (result->verdict == TEST_FAILED)
        puts(out->str);
    else
        say("%s", out->str);
}

// A folder may also hold modules, which have no tests.
static void run_file(Testing *testing, const char *path, bool must_have_tests) {
    g_autoptr(Arena) arena = arena_new();
    const Suite *suite = suite_read(arena, path, &testing->call->error);
    if (suite && suite->tests->len == 0 && must_have_tests)
        fail(&testing->call->error, ERROR_INPUT,
             "%s: this file has no tests; they go in a file of their own, which starts with a line such as game "
             "\"../pig.lua\", and then has test(\"what it shows\", function(g) ... end)",
             path);
    if (!suite || testing->call->error) {
        testing->bad_files++;
        tell_error(testing);
        return;
    }
    for (guint nth = 0; nth < suite->tests->len; nth++) {
        const RuleTest *test = &g_array_index(suite->tests, RuleTest, nth);
        if (testing->only && !strstr(test->name, testing->only)) continue;
        g_autoptr(Arena) own = arena_new();
        const Plan *plan = load_plan(testing, suite, test);
        TestResult result = plan ? suite_run(own, suite, nth, plan) : (TestResult){TEST_REFUSED};
        testing->counts[result.verdict]++;
        if (result.message) tell_result(test, &result);
    }
}

static void run_operand(Testing *testing, const char *operand) {
    g_autoptr(GDir) folder = g_dir_open(operand, 0, NULL);
    if (!folder) {
        run_file(testing, operand, true);
        return;
    }
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(folder));)
        if (*name != '.' && g_str_has_suffix(name, ".lua"))
            g_ptr_array_add(paths, g_build_filename(operand, name, NULL));
    g_ptr_array_sort(paths, compare_texts);
    for (guint at = 0; at < paths->len; at++) run_file(testing, paths->pdata[at], false);
}

static int run_tests(Invocation *call) {
    g_autofree char *only = NULL;
    const GOptionEntry options[] = {TEXT_OPTION("only", &only, "Run the tests whose names have this text", "TEXT"),
                                    {0}};
    if (!parse_options(call, 1, INT_MAX, options)) return 0;
    Testing testing = {call, only};
    for (char **operand = call->operands; *operand; operand++) run_operand(&testing, *operand);
    unload(&testing);
    int64_t passed = testing.counts[TEST_PASSED], failed = testing.counts[TEST_FAILED],
            refused = testing.counts[TEST_REFUSED];
    if (passed + failed + refused == 0)
        return testing.bad_files ? ERROR_INPUT
                                 : fail(&call->error, ERROR_INPUT, "oddsmith test: %s",
                                        only ? "no test has that text in its name" : "no file there has a test");
    printf("%s test%s passed", digits_grouped(passed).text, plural(passed));
    if (failed) printf(", %s FAILED", digits_grouped(failed).text);
    if (refused) printf(", %s could not be played", digits_grouped(refused).text);
    if (testing.bad_files)
        printf(", %s file%s could not be read", digits_grouped(testing.bad_files).text, plural(testing.bad_files));
    putchar('\n');
    return refused || testing.bad_files ? ERROR_INPUT : failed ? EXIT_MISSED : 0;
}

const Command test_command = {"test", "FILE.lua...", "Run tests of a game's rules, or a folder of them", run_tests};
