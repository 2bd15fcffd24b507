#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "support/suite.h"

static const size_t MB = 1000000;

START_TEST(a_buffer_may_fill_nearly_all_of_the_budget) {
    memory_set_budget(MB);
    Buffer buffer = {0};
    while (!buffer.failed) {
        buffer_append_text(&buffer, "0123456789");
    }
    ck_assert_uint_gt(buffer.size, MB / 100 * 95);
    buffer_free(&buffer);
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

/* `held` counts the bytes that are out. Blocks come dirty, and never of a megabyte. */
static void *allocate_counted(size_t size, void *held) {
    void *block = size < MB ? malloc(size) : NULL;
    *(size_t *)held += block ? size : 0;
    return block ? memset(block, 'x', size) : NULL;
}

static void release_counted(void *block, size_t size, void *held) {
    *(size_t *)held -= size;
    free(block);
}

START_TEST(a_custom_allocator_supplies_every_block) {
    size_t held = 0;
    ck_assert(memory_set_allocator(&(MemoryAllocator){allocate_counted, release_counted, &held}));
    char *block = memory_zeroed(100, 1);
    block[0] = 'a';
    block = memory_resize(block, 5000, 1);
    ck_assert_ptr_null(memory_resize(block, MB, 1));
    block = memory_resize(block, 10, 1);
    ck_assert_str_eq(block, "a");
    ck_assert_uint_eq(held, memory_in_use());
    ck_assert(!memory_set_allocator(NULL));
    memory_free(block);
    ck_assert_uint_eq(held, 0);
    ck_assert(memory_set_allocator(NULL));
}
END_TEST

SUITE("memory", a_buffer_may_fill_nearly_all_of_the_budget,
      resizing_keeps_the_count_and_overflow_fails, a_failed_buffer_stays_failed,
      a_custom_allocator_supplies_every_block)
