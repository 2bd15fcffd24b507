/* The maps that await an index: which comes next, and how much memory its build may take. It has no
 * lock, and reads no clock. */
#ifndef MAZED_STORE_INDEX_QUEUE_H
#define MAZED_STORE_INDEX_QUEUE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/queue.h>

typedef struct {
    size_t cells;
    size_t waiting_cells; /* of the other maps that await an index */
    size_t taken_bytes;   /* by the maps in recent use */
} IndexDemand;

typedef struct {
    size_t bytes;
    bool is_reduced; /* with the cache to itself, the map might have got a faster index */
} IndexLimit;

IndexLimit index_limit_for(IndexDemand demand, size_t budget);

/* One map's index. Start it as {.cells = ...}. */
typedef struct IndexTask {
    size_t cells;
    enum { TASK_UNBUILT, TASK_QUEUED, TASK_BUILDING, TASK_BUILT } state;
    unsigned attempts;
    IndexLimit limit;  /* of the build under way */
    size_t reduced_to; /* the limit of its index, plus one, if that was reduced; else 0 */
    uint64_t retry_ns;
    TAILQ_ENTRY(IndexTask) link;
} IndexTask;

/* Most recently used first. Start it with TAILQ_INIT(). */
typedef TAILQ_HEAD(IndexQueue, IndexTask) IndexQueue;

/* Hears that the map was used, and returns whether that has added it to the queue. A failed build
 * is queued again after a pause, and so is a reduced index. */
bool index_queue_note_use(IndexQueue *queue, IndexTask *task, uint64_t now_ns);

void index_queue_remove(IndexQueue *queue, IndexTask *task);

/* Takes the next task that is worth building, and sets its limit. NULL if there is none. */
IndexTask *index_queue_take(IndexQueue *queue, size_t taken_bytes, size_t budget, uint64_t now_ns);

/* Returns whether the map now has a reduced index. */
bool index_task_finish(IndexTask *task, bool built, uint64_t now_ns);

#endif
