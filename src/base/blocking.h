/* A thread says when it waits on something other than the CPU, such as a database, or when its
 * work could wait, so that a pool can give its place to another thread meanwhile. Outside a pool
 * these calls do nothing. */
#ifndef MAZED_BASE_BLOCKING_H
#define MAZED_BASE_BLOCKING_H

#include <stdbool.h>
#include <stdint.h>

/* Pairs may nest. The first allocates and the second may wait, so hold no mutex during either.
 * If too many jobs are waiting already, this job's MazedStop fires. */
void blocking_begin(void);
void blocking_end(void);

/* Optional work calls this about every millisecond, holding no mutex. If another job is waiting for
 * a worker, this one pauses until a worker is free again, its MazedStop fires, or `until_ns` comes.
 * Returns false if the optional work should end now. */
bool blocking_yield(uint64_t until_ns);

typedef struct BlockingHandler {
    void (*begin)(struct BlockingHandler *handler);
    void (*end)(struct BlockingHandler *handler);
    bool (*yield)(struct BlockingHandler *handler, uint64_t until_ns);
} BlockingHandler;

/* For the calling thread. */
void blocking_set_handler(BlockingHandler *handler);

#endif
