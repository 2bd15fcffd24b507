#include "support/suite.h"

#include <stdlib.h>

#include "base/memory.h"

/* Catches a hang. It is no measure of speed. */
enum { TIMEOUT_SECONDS = 300 };

static void assert_no_leak(void) {
    ck_assert_msg(memory_in_use() == 0, "the test leaked %zu bytes", memory_in_use());
}

Suite *suite_of(const char *name, const TTest *const *tests) {
    TCase *all = tcase_create(name);
    tcase_set_timeout(all, TIMEOUT_SECONDS);
    tcase_add_checked_fixture(all, NULL, assert_no_leak);
    for (; *tests; tests++) {
        tcase_add_test(all, *tests);
    }
    Suite *suite = suite_create(name);
    suite_add_tcase(suite, all);
    return suite;
}

int main(void) {
    SRunner *runner = srunner_create(test_suite());
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
