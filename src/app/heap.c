#include "app/heap.h"

#include <malloc.h>

#include "budget/budget.h"

enum { LEAST_KEPT = 256 << 10, MOST_KEPT = 32 << 20, WORTH_TRIMMING = 16 << 20 };

/* Left alone, malloc learns to keep blocks of up to 32 MiB in each thread's arena, whatever the
 * budget. Returning every block would instead cost page faults on each request, more than the
 * search itself. So the arenas together keep up to an eighth of the budget. */
void heap_configure(uint64_t threads) {
    uint64_t kept = memory_budget() / 8 / threads;
    kept = kept < LEAST_KEPT ? LEAST_KEPT : kept > MOST_KEPT ? MOST_KEPT : kept;
    mallopt(M_TRIM_THRESHOLD, (int)kept);
    mallopt(M_MMAP_THRESHOLD, (int)kept / 2);
}

static int64_t uncounted_bytes(void) {
    return (int64_t)resident_bytes() - (int64_t)memory_in_use();
}

/* malloc returns only the end of an arena by itself. Connections are not in the budget, and leave
 * holes when they close, so every so often it is worth a try whatever the figures say. */
void heap_tidy(void) {
    enum { CALLS_PER_TRY = 40 };
    static int64_t after_last_trim;
    static unsigned calls;
    if (++calls % CALLS_PER_TRY == 0 || uncounted_bytes() > after_last_trim + WORTH_TRIMMING) {
        malloc_trim(0);
        after_last_trim = uncounted_bytes();
    }
}
