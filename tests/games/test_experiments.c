// The bundled experiments meet their own expectations, and have reports.
#include "tests/support/harness.h"

// The store is left beside this test's program, for tests/browser.
TEST(every_bundled_experiment_passes_its_checks) {
    for (const char *const *path = project_files("experiments", ".yaml"); *path; path++) {
        assert_contains(read_file(*path), "\nexpect:");
        assert_contains(read_file(*path), "\nreport:");
        assert_contains(output_of("oddsmith run '%s' %s", *path, EFFORT("", "--trials 20")), " passed");
    }
    assert_string_equal(output_of("oddsmith report >/dev/null; grep -L '\\.svg)' reports/*.md; cp results.db \"$(dirname " EXAMPLES ")/experiments.db\""), "reports/index.md\n");
}

TESTS(CASE(every_bundled_experiment_passes_its_checks))
