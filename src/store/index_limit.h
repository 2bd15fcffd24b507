/* How much memory the building of a map's index may take, given the other maps in use. */
#ifndef MAZED_STORE_INDEX_LIMIT_H
#define MAZED_STORE_INDEX_LIMIT_H

#include <stdbool.h>
#include <stddef.h>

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

#endif
