/* Long loops ask here whether they should go on. */
#ifndef MAZED_BASE_STOP_H
#define MAZED_BASE_STOP_H

#include "base/clock.h"
#include "mazed/context.h"

/* Nothing signals a MazedStop, so whoever waits looks at it this often. */
enum { STOP_POLL_MS = 10 };

static inline MazedStatus stop_check(const MazedStop *stop) {
    if (!stop) {
        return MAZED_OK;
    }
    if (atomic_load_explicit(&stop->abandoned, memory_order_relaxed)) {
        return MAZED_ABANDONED;
    }
    return stop->deadline_ns && clock_now_ns() >= stop->deadline_ns ? MAZED_TIMED_OUT : MAZED_OK;
}

/* Reads the clock only once per STOP_METER_WORK units of work, each about one cell's worth. */
typedef struct {
    const MazedStop *stop;
    uint64_t work;
} StopMeter;

enum { STOP_METER_WORK = 8192 };

static inline MazedStatus stop_meter_add(StopMeter *meter, uint64_t work) {
    meter->work += work;
    if (meter->work < STOP_METER_WORK) {
        return MAZED_OK;
    }
    meter->work = 0;
    return stop_check(meter->stop);
}

/* The deadline of one piece of work. Once `status` is not MAZED_OK, it stays so. */
typedef struct {
    StopMeter meter;
    MazedStatus status;
} Deadline;

static inline bool deadline_allows(Deadline *deadline, size_t work) {
    if (deadline->status == MAZED_OK) {
        deadline->status = stop_meter_add(&deadline->meter, work);
    }
    return deadline->status == MAZED_OK;
}

#endif
