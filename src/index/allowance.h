/* What a build may still spend. Work is counted, never timed, so that every replica makes the same
 * index. The first failure sticks in `status`, and every later request is refused. */
#ifndef MAZED_INDEX_ALLOWANCE_H
#define MAZED_INDEX_ALLOWANCE_H

#include "base/memory.h"
#include "base/stop.h"

/* The status of a build that ran out: a lighter index may still fit. */
#define ALLOWANCE_SPENT MAZED_UNSUPPORTED

typedef struct {
    size_t bytes;
    int64_t work; /* a unit is about one link or label entry read */
    StopMeter meter;
    MazedStatus status;
} Allowance;

static inline bool allowance_ok(const Allowance *allowance) {
    return allowance->status == MAZED_OK;
}

/* Records a failure, if `status` is the first. Like the next few, returns whether to go on. */
static inline bool allowance_note(Allowance *allowance, MazedStatus status) {
    if (allowance_ok(allowance)) {
        allowance->status = status;
    }
    return allowance_ok(allowance);
}

static inline bool allowance_require(Allowance *allowance, bool fits) {
    return allowance_note(allowance, fits ? MAZED_OK : ALLOWANCE_SPENT);
}

/* For work that was paid for beforehand. */
static inline bool allowance_watch(Allowance *allowance, size_t work) {
    return allowance_note(allowance, stop_meter_add(&allowance->meter, work));
}

static inline bool allowance_spend(Allowance *allowance, size_t work) {
    allowance->work -= (int64_t)work;
    return allowance_require(allowance, allowance->work >= 0) && allowance_watch(allowance, work);
}

/* Lets a build that ran out go on with something lighter. */
static inline bool allowance_forgive(Allowance *allowance) {
    if (allowance->status == ALLOWANCE_SPENT) {
        allowance->status = MAZED_OK;
    }
    return allowance_ok(allowance);
}

/* A block of zeros, or NULL. */
void *allowance_take(Allowance *allowance, size_t count, size_t item_size);

/* Returns `block`, which may be NULL, grown if need be to hold `count` items. After a failure it
 * is returned as it was: ask allowance_ok(). */
void *allowance_grow(Allowance *allowance, void *block, size_t count, size_t item_size);

/* Returns `block` cut down to `count` items. */
void *allowance_trim(Allowance *allowance, void *block, size_t count, size_t item_size);
void allowance_return(Allowance *allowance, void *block);

#endif
