/* The library as a whole: its version, and where its memory comes from. */
#ifndef MAZED_LIBRARY_H
#define MAZED_LIBRARY_H

#include <stddef.h>

#include "mazed/linkage.h"
#include "mazed/status.h"

MAZED_BEGIN_DECLS

/* Of these headers, as MAJOR.MINOR.PATCH. */
#define MAZED_VERSION "2.0.0"

/* Of the library that is running. */
const char *mazed_version(void);

/* Any thread that calls the library may call these. */
typedef struct {
    /* Returns a block that is aligned as malloc's are, or NULL, which ends in MAZED_NO_MEMORY. */
    void *(*allocate)(size_t size, void *user);
    void (*release)(void *block, size_t size, void *user);
    void *user;
} MazedAllocator;

/* Makes every allocation go through a copy of `allocator`, or with NULL through malloc again. Call
 * it while no other thread uses the library. MAZED_INVALID_ARGUMENT if a function is missing, or
 * while anything that the library made has not been freed. */
MazedStatus mazed_set_allocator(const MazedAllocator *allocator);

MAZED_END_DECLS

#endif
