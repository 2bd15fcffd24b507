/* How an engine call ended. "No path" is an answer, so it is MAZED_OK. */
#ifndef MAZED_STATUS_H
#define MAZED_STATUS_H

typedef enum {
    MAZED_OK,
    MAZED_NO_MEMORY,        /* the budget or the system refused an allocation */
    MAZED_TIMED_OUT,        /* the deadline passed */
    MAZED_ABANDONED,        /* nobody waits for the answer any more */
    MAZED_UNSUPPORTED,      /* the named algorithm cannot honour an option */
    MAZED_INVALID_ARGUMENT, /* a NULL, a cell outside the grid, or a value out of its range */
} MazedStatus;

#endif
