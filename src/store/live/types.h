/* The types that the parts of live maps share with each other, and with their users. */
#ifndef MAZED_STORE_LIVE_TYPES_H
#define MAZED_STORE_LIVE_TYPES_H

#include "base/problem.h"
#include "grid/overlays.h"
#include "store/types.h"

/* Shorter than an id, so that no name is one. */
typedef struct {
    char text[NAME_MAX_LENGTH + 1];
} LiveName;

/* Fails if `text` does not have the form of a name. */
bool live_name_parse(const char *text, LiveName *name);

typedef struct {
    LiveName name;
    int64_t version; /* from 1 */
    int32_t rows;
    int32_t cols;
    bool prepared; /* in this process, an index serves this version */
} LiveFacts;

/* What a write asks of the version that it replaces, which is 0 if there is none. */
typedef struct {
    bool (*check)(const void *owner, int64_t version, Problem *problem); /* NULL for nothing */
    const void *owner;
} Precondition;

/* The caller gives the name in `facts`, and a write that succeeds fills in the rest. */
typedef struct {
    LiveFacts facts;
    Precondition precondition;
    const MazedStop *stop;
    Problem *problem;
} LiveWrite;

typedef struct LiveMaps LiveMaps;

#endif
