/* Maps in use share three quarters of the budget. An index gets only a part of what is left of
 * that, so there is always memory for the next, and maps in use do not evict each other. */
#include "store/index_queue.h"

#include "base/clock.h"

enum {
    USUAL_LIMIT_BYTES = 256 * 1000 * 1000,
    LARGE_MAP_BYTES_PER_CELL = 128,
    AMPLE_BYTES_PER_CELL = 512,
    FIRST_PAUSE_MS = 250, /* before a map is queued again; it doubles each time */
    MAX_PAUSE_DOUBLINGS = 8,
    REBUILD_GAIN = 4, /* a reduced index is built again for this many times the memory */
};

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static size_t bytes_for(IndexDemand demand, size_t budget) {
    size_t left = budget / 4 * 3 - smaller(budget / 4 * 3, demand.taken_bytes);
    size_t usual = smaller(USUAL_LIMIT_BYTES, left / 3);
    size_t large = smaller(demand.cells * LARGE_MAP_BYTES_PER_CELL, left / 3 * 2);
    size_t share = left / (demand.cells + demand.waiting_cells) * demand.cells;
    return smaller(usual > large ? usual : large, demand.waiting_cells ? share : left);
}

IndexLimit index_limit_for(IndexDemand demand, size_t budget) {
    size_t bytes = bytes_for(demand, budget);
    size_t alone = bytes_for((IndexDemand){.cells = demand.cells}, budget);
    return (IndexLimit){bytes, bytes < smaller(alone / 2, demand.cells * AMPLE_BYTES_PER_CELL)};
}

bool index_queue_note_use(IndexQueue *queue, IndexTask *task, uint64_t now_ns) {
    if (task->state == TASK_QUEUED) {
        TAILQ_REMOVE(queue, task, link);
        TAILQ_INSERT_HEAD(queue, task, link);
        return false;
    }
    bool wants_index =
        task->state == TASK_UNBUILT || (task->state == TASK_BUILT && task->reduced_to);
    if (!wants_index || now_ns < task->retry_ns) {
        return false;
    }
    task->state = TASK_QUEUED;
    TAILQ_INSERT_HEAD(queue, task, link);
    return true;
}

void index_queue_remove(IndexQueue *queue, IndexTask *task) {
    if (task->state == TASK_QUEUED) {
        TAILQ_REMOVE(queue, task, link);
        task->state = TASK_UNBUILT;
    }
}

static void postpone(IndexTask *task, uint64_t now_ns) {
    task->retry_ns = now_ns + (FIRST_PAUSE_MS * NS_PER_MS << task->attempts);
    task->attempts += task->attempts < MAX_PAUSE_DOUBLINGS;
}

static size_t waiting_cells(const IndexQueue *queue) {
    size_t cells = 0;
    const IndexTask *task;
    TAILQ_FOREACH(task, queue, link) {
        cells += task->reduced_to ? 0 : task->cells;
    }
    return cells;
}

IndexTask *index_queue_take(IndexQueue *queue, size_t taken_bytes, size_t budget, uint64_t now_ns) {
    for (IndexTask *task; (task = TAILQ_FIRST(queue));) {
        TAILQ_REMOVE(queue, task, link);
        task->limit =
            index_limit_for((IndexDemand){task->cells, waiting_cells(queue), taken_bytes}, budget);
        if (task->limit.bytes / REBUILD_GAIN >= task->reduced_to) {
            task->state = TASK_BUILDING;
            return task;
        }
        task->state = TASK_BUILT;
        postpone(task, now_ns);
    }
    return NULL;
}

bool index_task_finish(IndexTask *task, bool built, uint64_t now_ns) {
    bool is_reduced = built && task->limit.is_reduced && !task->reduced_to; /* rebuilt only once */
    if (built) {
        task->reduced_to = is_reduced ? task->limit.bytes + 1 : 0;
    }
    task->state = built ? TASK_BUILT : TASK_UNBUILT;
    postpone(task, now_ns);
    return is_reduced;
}
