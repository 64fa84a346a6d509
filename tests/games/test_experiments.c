// The bundled experiments meet their own expectations.
#include "tests/support/harness.h"

TEST(every_bundled_experiment_passes_its_checks) {
    for (const char *const *path = project_files("experiments", ".yaml"); *path; path++) {
        assert_contains(read_file(*path), "\nexpect:");
        assert_contains(output_of("oddsmith run '%s' %s", *path, EFFORT("", "--trials 20")), " passed");
    }
}

TESTS(CASE(every_bundled_experiment_passes_its_checks))
