#ifndef MAZED_ENGINE_RESULT_H
#define MAZED_ENGINE_RESULT_H

#include "base/memory.h"
#include "mazed/result.h"

/* Leaves it no route, and nothing that goes with one. It keeps its memory. */
void result_clear_route(MazedResult *result, MazedCell source);

/* An answer's array, reused if it is large enough and otherwise freed and replaced. NULL when out
 * of memory. */
static inline void *result_array(void *array, size_t count, size_t item_size) {
    if (array && memory_size(array) / item_size >= count) {
        return array;
    }
    memory_free(array);
    return memory_alloc(count, item_size);
}

#endif
