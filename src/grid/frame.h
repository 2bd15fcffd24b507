/* Where a grid lies: how its cells are numbered, and its place in the world. With {0}, cells count
 * from zero and there are no world coordinates. */
#ifndef MAZED_GRID_FRAME_H
#define MAZED_GRID_FRAME_H

#include <math.h>
#include <stdbool.h>

#include "mazed/grid.h"

typedef struct {
    double resolution; /* a cell's side; 0 if the grid has no place in the world */
    double x;          /* of the grid's bottom left corner, or with `y_down` its top left */
    double y;
    bool y_down;
    MazedCell offset; /* the row and column that users call the top left cell */
} Frame;

/* Either way. Added to any row or column, it still fits 32 bits. */
enum { FRAME_MAX_OFFSET = 1000000000 };

#define FRAME_MIN_RESOLUTION 1e-9
#define FRAME_MAX_RESOLUTION 1e9
/* Any farther from zero, and the 12 digits of an answer would not tell two cells apart. */
#define FRAME_MAX_ORIGIN_CELLS 1e10

static inline bool frame_has_offset(Frame frame) {
    return frame.offset.row != 0 || frame.offset.col != 0;
}

static inline bool frame_is_valid(Frame frame) {
    double farthest = FRAME_MAX_ORIGIN_CELLS * frame.resolution;
    return frame.resolution >= FRAME_MIN_RESOLUTION && frame.resolution <= FRAME_MAX_RESOLUTION &&
           fabs(frame.x) <= farthest && fabs(frame.y) <= farthest;
}

#endif
