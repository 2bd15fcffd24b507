/* zlib and gzip data, inflated a piece at a time so that whoever takes it can set a limit. */
#ifndef MAZED_BASE_INFLATE_H
#define MAZED_BASE_INFLATE_H

#include "base/problem.h"
#include "mazed/context.h"

typedef struct {
    bool (*take)(void *taker, const char *bytes, size_t size, Problem *problem);
    void *taker;
    const char *what; /* opens the detail of unreadable_file: "The body" */
    const MazedStop *stop;
} InflateTarget;

/* Takes either wrapping, and gzip files that were joined end to end. */
bool inflate_into(const InflateTarget *target, const char *bytes, size_t size, Problem *problem);

#endif
