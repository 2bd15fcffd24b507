/* A map that is kept in memory and changed in place, as a live map is in the server's store. */
#ifndef MAZED_JS_MEMORY_MAP_H
#define MAZED_JS_MEMORY_MAP_H

#include "request/request.h"

typedef struct MemoryMap MemoryMap;

/* An empty one, which OP_PUT_LIVE fills. NULL when out of memory. */
MemoryMap *memory_map_new(void);
void memory_map_free(MemoryMap *map);

/* Makes any name in `map` stand for this map. OP_PATCH_LIVE then changes it, and OP_GET_LIVE
 * prepares it. */
void memory_map_attach(MemoryMap *map, FrontEnd *front_end);

#endif
