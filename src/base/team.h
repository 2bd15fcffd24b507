#ifndef MAZED_BASE_TEAM_H
#define MAZED_BASE_TEAM_H

#include "base/stop.h"
#include "mazed/context.h"

/* Runs the parts of a job on the context's team, or in order when it has none. */
static inline MazedStatus team_run(const MazedContext *context, MazedTask *task, void *job,
                                   size_t count) {
    if (context->team && count > 1) {
        return context->team->run(context->team, task, job, count, context);
    }
    MazedContext alone = {.workspace = context->workspace, .stop = context->stop};
    MazedStatus status = MAZED_OK;
    for (size_t part = 0; part < count && status == MAZED_OK; part++) {
        status = stop_check(context->stop);
        if (status == MAZED_OK) {
            status = task(job, part, &alone);
        }
    }
    return status;
}

#endif
