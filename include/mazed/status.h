/* How an engine call ended. "No path" is an answer, so it is MAZED_OK. */
#ifndef MAZED_STATUS_H
#define MAZED_STATUS_H

#include "mazed/linkage.h"

MAZED_BEGIN_DECLS

typedef enum {
    MAZED_OK,
    MAZED_NO_MEMORY,        /* the budget or the system refused an allocation */
    MAZED_TIMED_OUT,        /* the deadline passed */
    MAZED_ABANDONED,        /* nobody waits for the answer any more */
    MAZED_UNSUPPORTED,      /* the named algorithm cannot honour an option */
    MAZED_INVALID_ARGUMENT, /* a NULL, a cell outside the grid, or a value out of its range */
} MazedStatus;

/* A short phrase in English, such as "out of memory". Never NULL. */
const char *mazed_status_text(MazedStatus status);

MAZED_END_DECLS

#endif
