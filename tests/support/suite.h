/* Each unit test file ends with SUITE("name", first_test, second_test, ...). The shared main()
 * runs it, and fails any test that leaves memory counted against the budget. */
#ifndef MAZED_TESTS_SUITE_H
#define MAZED_TESTS_SUITE_H

#include <check.h>

Suite *test_suite(void);

/* `tests` ends with NULL. */
Suite *suite_of(const char *name, const TTest *const *tests);

#define SUITE(name, ...)                                                                           \
    Suite *test_suite(void) {                                                                      \
        return suite_of(name, (const TTest *const[]){__VA_ARGS__, NULL});                          \
    }

/* For inner loops: unlike ck_assert_msg(), it costs no system call when it passes. */
#define REQUIRE(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            ck_abort_msg(__VA_ARGS__);                                                             \
        }                                                                                          \
    } while (0)

#endif
