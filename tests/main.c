/* Runs every registered test. CK_RUN_SUITE=tests/unit/gp.c picks one file. */
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "harness.h"

enum { MOST_TESTS = 2000, SECONDS_ALLOWED = 300 };

static struct {
    const char *file;
    const TTest *const *test;
    int repeats;
} registered[MOST_TESTS];
static size_t registered_count;

void register_test(const char *file, const TTest *const *test, int repeats)
{
    if (registered_count == MOST_TESTS)
        abort();
    registered[registered_count].file = file;
    registered[registered_count].test = test;
    registered[registered_count++].repeats = repeats;
}

/* The program under test lies beside this one, and the tests run from the top of the tree. */
static void set_environment(const char *self)
{
    char *path = realpath(self, NULL);
    char *root = realpath(".", NULL);
    Buffer search = {0};
    buffer_format(&search, "%s:%s", dirname(path), getenv("PATH"));
    setenv("PATH", search.bytes, 1);
    setenv("ROOT", root, 1);
    buffer_release(&search);
    free(path);
    free(root);
}

int main(int argc, char **argv)
{
    (void)argc;
    set_environment(argv[0]);
    SRunner *runner = srunner_create(NULL);
    TCase *cases = NULL;
    for (size_t i = 0; i < registered_count; i++) {
        if (i == 0 || strcmp(registered[i].file, registered[i - 1].file) != 0) {
            Suite *suite = suite_create(registered[i].file);
            cases = tcase_create("test");
            tcase_set_timeout(cases, SECONDS_ALLOWED);
            tcase_add_checked_fixture(cases, harness_enter, harness_leave);
            suite_add_tcase(suite, cases);
            srunner_add_suite(runner, suite);
        }
        tcase_add_loop_test(cases, *registered[i].test, 0, registered[i].repeats);
    }
    srunner_run_all(runner, CK_NORMAL);
    const bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
