/* The head of a read-only object that counts its holders. Thread-safe. */
#ifndef MAZED_BASE_SHARED_H
#define MAZED_BASE_SHARED_H

#include <stdatomic.h>

typedef struct Shared {
    atomic_size_t holders;
    void (*destroy)(struct Shared *shared);
} Shared;

/* Both take NULL too. */

static inline Shared *shared_hold(Shared *shared) {
    if (shared) {
        shared->holders++;
    }
    return shared;
}

static inline void shared_release(Shared *shared) {
    if (shared && --shared->holders == 0) {
        shared->destroy(shared);
    }
}

#endif
