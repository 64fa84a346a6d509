// The manual's examples run. A yaml, lua or csv block whose first line is a comment with a file's name is saved under
// it, and each sh block is run. A text block right after one has lines of its output. Blocks marked bash need more than
// a test has, and are left alone.
#include "tests/support/harness.h"

static void assert_printed(const char *page, const char *sample, const char *output) {
    g_auto(GStrv) lines = g_strsplit(sample, "\n", -1);
    for (char **line = lines; *line; line++)
        if (strcmp(*line, "...") != 0 && !strstr(output, *line))
            fail_msg("%s shows\n%s\nbut the output is\n%s", page, *line, output);
}

static int follow(const char *page) {
    g_autoptr(GRegex) blocks =
        g_regex_new("^```(yaml|lua|csv|sh)\\n((?:(?:#|--) (\\S+\\.(?:yaml|lua|csv))\\n)?.*?)^```$"
                    "(?:\\n\\n```text\\n(.*?)^```$)?",
                    G_REGEX_MULTILINE | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) block = NULL;
    int commands = 0;
    output_of("rm -rf ./*; ln -s \"$ROOT/experiments\" \"$ROOT/scripts\" .");
    for (g_regex_match(blocks, read_file(page), 0, &block); g_match_info_matches(block);
         g_match_info_next(block, NULL)) {
        g_autofree char *language = g_match_info_fetch(block, 1), *body = g_match_info_fetch(block, 2),
                        *file = g_match_info_fetch(block, 3), *sample = g_match_info_fetch(block, 4);
        if (file && *file) write_file(file, body);
        if (strcmp(language, "sh") != 0) continue;
        const char *output = output_of(
            "set -e\n%s%s",
            EFFORT("",
                   "oddsmith() { if [ $1 = run ]; then set -- \"$@\" --trials 50; fi; command oddsmith \"$@\"; }\n"),
            body);
        if (sample && EFFORT(true, false)) assert_printed(page, sample, output);
        commands++;
    }
    return commands;
}

TEST(every_example_runs) {
    int commands = follow(project_file("README.md"));
    for (const char *const *folder = (const char *const[]){"docs", "docs/games", NULL}; *folder; folder++)
        for (const char *const *page = project_files(*folder, ".md"); *page; page++) commands += follow(*page);
    assert_true(commands >= 10);
}

TEST(the_generated_pages_are_current) {
    output_of("\"$ROOT/tools/make-reference\" . && diff reference.md \"$ROOT/docs\" >&2 && diff experiment.schema.json "
              "\"$ROOT/docs\" >&2");
}

TEST(every_command_is_in_the_manuals) {
    output_of(
        "for command in $(oddsmith --help | sed -n 's/^  \\([a-z][a-z]*\\) .*/\\1/p'); do grep -q \"^| .$command\" "
        "\"$ROOT/docs/commands.md\" &&"
        " grep -q \"^\\.B[IR]* $command\" \"$ROOT/packaging/oddsmith.1\" || { echo $command >&2; exit 1; }; done");
}

TESTS(CASE(every_example_runs), CASE(the_generated_pages_are_current), CASE(every_command_is_in_the_manuals))
