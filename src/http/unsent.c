#include "http/unsent.h"

#include <stdatomic.h>

#include "base/memory.h"

/* An answer in a block of up to this size goes straight into the socket's buffer. */
enum { SMALL_ANSWER = 16 * 1024 };

/* Like the budget, these are the process's. */
static atomic_size_t total;
static atomic_size_t charged;

static size_t share(void) {
    return memory_budget() / 3;
}

/* However large an answer is, it leaves half of the share to smaller ones. */
static size_t charge_for(size_t size) {
    return size < share() / 2 ? size : share() / 2;
}

/* An answer takes at most half of what is left. One that is nearly alone may be of any size. */
static bool take_share(size_t size) {
    size_t others = atomic_fetch_add(&charged, charge_for(size));
    bool fits = others + 2 * size <= share() || others <= share() / 8;
    charged -= fits ? 0 : charge_for(size);
    total += fits ? size : 0;
    return fits;
}

bool unsent_admit(Buffer *answer, Problem *problem) {
    if (answer->capacity <= SMALL_ANSWER) {
        return true;
    }
    char *data = memory_resize(answer->data, answer->size, 1);
    if (data) {
        answer->data = data;
        answer->capacity = answer->size;
    }
    return answer->capacity <= SMALL_ANSWER || take_share(answer->capacity) ||
           problem_fail(problem, PROBLEM_OVERLOADED,
                        "Answers that clients have not yet read fill their share of the memory "
                        "budget (--memory). Try again shortly.");
}

void unsent_free(void *data) {
    if (memory_size(data) > SMALL_ANSWER) {
        total -= memory_size(data);
        charged -= charge_for(memory_size(data));
    }
    memory_free(data);
}

size_t unsent_bytes(void) {
    return total;
}
