/* What a build may still spend. Work is counted, never timed, so that every replica makes the same
 * index. The first failure sticks, and every later request is refused. */
#ifndef MAZED_INDEX_BUDGET_H
#define MAZED_INDEX_BUDGET_H

#include "base/memory.h"
#include "base/stop.h"

typedef struct {
    size_t bytes;
    int64_t work; /* a unit is about one link or label entry read */
    StopMeter meter;
    MazedStatus status;
    bool is_spent; /* which is no error: a lighter index may still fit */
} BuildBudget;

static inline bool budget_ok(const BuildBudget *budget) {
    return budget->status == MAZED_OK && !budget->is_spent;
}

/* Records a failure, if `status` is the first. Like the next few, returns whether to go on. */
static inline bool budget_note(BuildBudget *budget, MazedStatus status) {
    if (budget_ok(budget)) {
        budget->status = status;
    }
    return budget_ok(budget);
}

static inline bool budget_require(BuildBudget *budget, bool fits) {
    budget->is_spent |= !fits;
    return budget_ok(budget);
}

/* For work that was paid for beforehand. */
static inline bool budget_watch(BuildBudget *budget, size_t work) {
    return budget_note(budget, stop_meter_add(&budget->meter, work));
}

static inline bool budget_spend(BuildBudget *budget, size_t work) {
    budget->work -= (int64_t)work;
    return budget_require(budget, budget->work >= 0) && budget_watch(budget, work);
}

/* Lets a build that ran out go on with something lighter. */
static inline bool budget_resume(BuildBudget *budget) {
    budget->is_spent = false;
    return budget_ok(budget);
}

/* A block of zeros, or NULL. */
void *budget_take(BuildBudget *budget, size_t count, size_t item_size);

/* Returns `block`, which may be NULL, grown if need be to hold `count` items. After a failure it
 * is returned as it was: ask budget_ok(). */
void *budget_grow(BuildBudget *budget, void *block, size_t count, size_t item_size);

/* Returns `block` cut down to `count` items. */
void *budget_trim(BuildBudget *budget, void *block, size_t count, size_t item_size);
void budget_return(BuildBudget *budget, void *block);

#endif
