#include <stdint.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "base/problem.h"
#include "support/suite.h"

START_TEST(a_busy_budget_differs_from_one_too_small) {
    memory_set_budget(1000);
    void *others = memory_alloc(600, 1);
    Problem problem;

    memory_job_begin(0);
    ck_assert_ptr_null(memory_alloc(600, 1));
    problem_no_memory(&problem);
    ck_assert_int_eq(problem.code, PROBLEM_OVERLOADED);

    memory_job_begin(600);
    ck_assert_ptr_null(memory_alloc(600, 1));
    problem_no_memory(&problem);
    ck_assert_int_eq(problem.code, PROBLEM_TOO_LARGE);
    memory_free(others);
}
END_TEST

static bool drop_cache(void *owner, size_t bytes_wanted) {
    void **cache = owner;
    bool held = *cache && bytes_wanted > 0;
    memory_free(*cache);
    *cache = NULL;
    return held;
}

START_TEST(a_short_budget_is_reclaimed) {
    memory_set_budget(1000);
    void *cache = memory_alloc(600, 1);
    MemoryReclaimer reclaimer = {.reclaim = drop_cache, .owner = &cache};
    memory_add_reclaimer(&reclaimer);
    memory_job_begin(0);
    void *block = memory_alloc(600, 1);
    ck_assert(block && !cache);
    memory_remove_reclaimer(&reclaimer);
    memory_free(block);
}
END_TEST

START_TEST(resizing_keeps_the_count_and_overflow_fails) {
    char *block = memory_zeroed(100, 1);
    size_t at_100 = memory_in_use();
    block = memory_resize(block, 300, 1);
    ck_assert_uint_eq(memory_in_use(), at_100 + 200);
    block = memory_resize(block, 50, 1);
    ck_assert_uint_eq(memory_in_use(), at_100 - 50);
    ck_assert_ptr_null(memory_resize(block, SIZE_MAX / 2, 4));
    ck_assert_ptr_null(memory_alloc(SIZE_MAX, 1));
    memory_free(block);
}
END_TEST

START_TEST(a_failed_buffer_stays_failed) {
    memory_set_budget(1000);
    Buffer buffer = {0};
    buffer_printf(&buffer, "%s-%d", "a", 7);
    ck_assert_str_eq(buffer_text(&buffer), "a-7");
    ck_assert_ptr_null(buffer_reserve(&buffer, 2000));
    buffer_append_text(&buffer, "b");
    ck_assert(buffer.failed && buffer.size == 3 && !buffer_text(&buffer));
    buffer_free(&buffer);
}
END_TEST

SUITE("memory", a_busy_budget_differs_from_one_too_small, a_short_budget_is_reclaimed,
      resizing_keeps_the_count_and_overflow_fails, a_failed_buffer_stays_failed)
