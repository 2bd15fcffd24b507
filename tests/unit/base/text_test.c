#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/cpu.h"
#include "base/decimal.h"
#include "base/problem.h"
#include "support/random.h"
#include "support/suite.h"

START_TEST(integers_read_as_printf_writes_them) {
    Random random = {1};
    for (int64_t i = -100; i < 30000; i++) {
        int64_t value = i < 20000 ? i : (int64_t)random_next(&random) >> (i % 64);
        char ours[DECIMAL_ROOM + 1];
        char theirs[DECIMAL_ROOM];
        *decimal_write_int(ours, value) = '\0';
        snprintf(theirs, sizeof theirs, "%" PRId64, value);
        REQUIRE(strcmp(ours, theirs) == 0, "%s for %s", ours, theirs);
    }
}
END_TEST

static const char *cost_text(double cost) {
    static char text[DECIMAL_ROOM + 1];
    *decimal_write_cost(text, cost) = '\0';
    return text;
}

START_TEST(costs_keep_twelve_digits) {
    ck_assert_str_eq(cost_text(1.4 * 3 + 1), "5.2");
    ck_assert_str_eq(cost_text(M_SQRT2), "1.41421356237");
    ck_assert_str_eq(cost_text(9.9999999999999), "10");
    ck_assert_str_eq(cost_text(100.0625), "100.0625");
    ck_assert_str_eq(cost_text(0.1 + 0.2), "0.3");
    ck_assert_str_eq(cost_text(M_SQRT2 / 1e4), "0.000141421356237");
    ck_assert_str_eq(cost_text(0.0099999999999999), "0.01");
    ck_assert_str_eq(cost_text(0.99999999999999), "1");
    ck_assert_str_eq(cost_text(5e-5), "5e-05");
    ck_assert_str_eq(cost_text(1e100), "1e+100");
    Random random = {2};
    for (int i = 0; i < 50000; i++) {
        double cost = ldexp((double)random_next(&random), random_between(&random, -80, 0));
        REQUIRE(fabs(strtod(cost_text(cost), NULL) - cost) <= 1e-11 * cost, "%.17g", cost);
    }
}
END_TEST

START_TEST(a_list_of_costs_reads_as_each_does_alone) {
    Random random = {3};
    CostWriter writer = {.unit = 0.5};
    for (int i = 0; i < 20000; i++) {
        double digits = (double)(random_next(&random) >> random_between(&random, 0, 63));
        double costs[] = {INFINITY, ldexp(digits, random_between(&random, -60, 0))};
        if (i % 3) { /* few fractions, among them one that rounds up */
            static const double FRACTIONS[] = {0, 1, 2 * M_SQRT2, 0.2, 2 - 1e-13};
            costs[1] = 2 * floor(fmod(costs[1], 3e6)) + FRACTIONS[random_next(&random) % 5];
        }
        char text[2 * DECIMAL_ROOM + 1];
        cpu_force_portable(i % 2);
        *decimal_write_costs(text, costs, 2, &writer) = '\0';
        char wanted[2 * DECIMAL_ROOM];
        snprintf(wanted, sizeof wanted, "null,%s,", cost_text(costs[1] / 2));
        REQUIRE(strcmp(text, wanted) == 0, "%s is not %s", text, wanted);
    }
}
END_TEST

START_TEST(excerpts_are_short_clean_text) {
    ck_assert_str_eq(excerpt_of("a\n\xff█", 6).text, "a\ufffd\ufffd█");
    const char *walls = "██████████████████████████████";
    ck_assert_str_eq(excerpt_of(walls, strlen(walls)).text, "████████████████████...");
}
END_TEST

SUITE("text", integers_read_as_printf_writes_them, costs_keep_twelve_digits,
      a_list_of_costs_reads_as_each_does_alone, excerpts_are_short_clean_text)
