#include "support/faults.h"

#include <stdatomic.h>
#include <stddef.h>

/* The linker's --wrap gives these names. */
void *real_malloc(size_t size) __asm__("__real_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__real_calloc");
void *real_realloc(void *block, size_t size) __asm__("__real_realloc");
void *faulty_malloc(size_t size) __asm__("__wrap_malloc");
void *faulty_calloc(size_t count, size_t size) __asm__("__wrap_calloc");
void *faulty_realloc(void *block, size_t size) __asm__("__wrap_realloc");

static atomic_long successes_left = -1;

void faults_fail_allocation(long successes) {
    atomic_store(&successes_left, successes);
}

bool faults_disarm(void) {
    return atomic_exchange(&successes_left, -1) < 0;
}

static bool must_fail(void) {
    return atomic_load(&successes_left) >= 0 && atomic_fetch_sub(&successes_left, 1) == 0;
}

void *faulty_malloc(size_t size) {
    return must_fail() ? NULL : real_malloc(size);
}

void *faulty_calloc(size_t count, size_t size) {
    return must_fail() ? NULL : real_calloc(count, size);
}

void *faulty_realloc(void *block, size_t size) {
    return must_fail() ? NULL : real_realloc(block, size);
}
