/* What a question borrows from its caller: scratch memory, a reason to stop, and idle threads. */
#ifndef MAZED_CONTEXT_H
#define MAZED_CONTEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#include <atomic>
typedef std::atomic<bool> MazedFlag;
#else
#include <stdatomic.h>
typedef atomic_bool MazedFlag;
#endif

#include "mazed/linkage.h"
#include "mazed/status.h"

MAZED_BEGIN_DECLS

/* Scratch memory kept between searches. One thread uses it at a time. */
typedef struct MazedWorkspace MazedWorkspace;

MazedWorkspace *mazed_workspace_new(void);
void mazed_workspace_free(MazedWorkspace *workspace);
size_t mazed_workspace_bytes(const MazedWorkspace *workspace);

/* Gives the scratch back. The workspace stays usable. */
void mazed_workspace_trim(MazedWorkspace *workspace);

/* Searches look at this about every millisecond. All zeros means "never stop". */
typedef struct {
    uint64_t deadline_ns; /* on CLOCK_MONOTONIC; 0 for none */
    MazedFlag abandoned;  /* any thread may set it */
} MazedStop;

typedef struct MazedContext MazedContext;

/* One part of a larger job. `context` belongs to the thread that runs it, and has no team. */
typedef MazedStatus MazedTask(void *job, size_t part, const MazedContext *context);

/* Runs parts 0 to count - 1 once each, in any order, on the calling thread and on idle ones.
 * After a failure no further part starts. Returns that failure, once no part is running. */
typedef struct MazedTeam {
    MazedStatus (*run)(const struct MazedTeam *team, MazedTask *task, void *job, size_t count,
                       const MazedContext *caller);
} MazedTeam;

struct MazedContext {
    MazedWorkspace *workspace;
    const MazedStop *stop; /* may be NULL */
    const MazedTeam *team; /* may be NULL: the caller then does every part itself */
};

MAZED_END_DECLS

#endif
