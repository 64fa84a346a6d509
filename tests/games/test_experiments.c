// The bundled experiments meet their own expectations, and have reports.
#include "tests/support/harness.h"

// The store is left beside this test's program, for tests/browser.
TEST(every_bundled_experiment_passes_its_checks) {
    for (const char *const *path = project_files("experiments", ".yaml"); *path; path++) {
        assert_contains(read_file(*path), "\nexpect:");
        assert_contains(read_file(*path), "\nreport:");
        // Solving the race takes as long under a sanitizer as all the others together.
        bool is_slow = EFFORT(false, g_str_has_suffix(*path, "snakes_and_ladders_race.yaml"));
        assert_contains(
            output_of("oddsmith run '%s' %s %s", *path, EFFORT("", "--trials 20"), is_slow ? "--method simulate" : ""),
            " passed");
    }
    assert_string_equal(
        output_of("oddsmith report >/dev/null; grep -L '\\.svg)' reports/*.md; cp results.db \"$(dirname " EXAMPLES
                  ")/experiments.db\""),
        "reports/index.md\n");
}

TESTS(CASE(every_bundled_experiment_passes_its_checks))
