/* Where a grid lies in the world, whose y grows upward. {0} is no frame. */
#ifndef MAZED_GRID_FRAME_H
#define MAZED_GRID_FRAME_H

#include <math.h>
#include <stdbool.h>

typedef struct {
    double resolution; /* a cell's side */
    double x;          /* of the grid's bottom left corner */
    double y;
} Frame;

#define FRAME_MIN_RESOLUTION 1e-9
#define FRAME_MAX_RESOLUTION 1e9
/* Any farther from zero, and the 12 digits of an answer would not tell two cells apart. */
#define FRAME_MAX_ORIGIN_CELLS 1e10

static inline bool frame_is_valid(Frame frame) {
    double farthest = FRAME_MAX_ORIGIN_CELLS * frame.resolution;
    return frame.resolution >= FRAME_MIN_RESOLUTION && frame.resolution <= FRAME_MAX_RESOLUTION &&
           fabs(frame.x) <= farthest && fabs(frame.y) <= farthest;
}

#endif
