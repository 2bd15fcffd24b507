/* A thread says when it waits on something other than the CPU, such as a database, so that a pool
 * can give its place to another thread meanwhile. Elsewhere these calls do nothing. */
#ifndef MAZED_BASE_BLOCKING_H
#define MAZED_BASE_BLOCKING_H

/* Pairs may nest. The first allocates and the second may wait, so hold no mutex during either.
 * If too many jobs are waiting already, this job's MazedStop fires. */
void blocking_begin(void);
void blocking_end(void);

typedef struct BlockingHandler {
    void (*begin)(struct BlockingHandler *handler);
    void (*end)(struct BlockingHandler *handler);
} BlockingHandler;

/* For the calling thread. */
void blocking_set_handler(BlockingHandler *handler);

#endif
