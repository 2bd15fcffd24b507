/* The `data` of a flat maze as an array in memory, which a caller may pass beside the JSON. */
#ifndef MAZED_FORMAT_TYPED_CELLS_H
#define MAZED_FORMAT_TYPED_CELLS_H

#include <stddef.h>
#include <stdint.h>

/* One of the pointers is set, or neither if there is no such array. */
typedef struct {
    size_t count;
    const uint8_t *bytes;
    const double *numbers;
} TypedCells;

#endif
