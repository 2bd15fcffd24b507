/* Pictures of a maze, with a route or a field of costs on it. */
#ifndef MAZED_RENDER_RENDER_H
#define MAZED_RENDER_RENDER_H

#include "base/buffer.h"
#include "format/picture/image.h"
#include "grid/maze.h"
#include "mazed/context.h"
#include "mazed/result.h"

typedef enum { PICTURE_TEXT, PICTURE_COLOUR_TEXT, PICTURE_SVG, PICTURE_PNG } PictureFormat;

/* Everything is borrowed, and all but the grid may be left at zero. */
typedef struct {
    const MazedGrid *grid;
    MazedCells blocked;
    MazedCells occupied; /* shown as blocked */
    MazedCells sources;
    MazedCells destinations;
    MazedCells stops;
    const MazedRoute *route;
    MazedCells smooth;
    MazedJumpList smooth_jumps;
    LineStyle lines;     /* for fences in text */
    const double *field; /* row by row, INFINITY where not reached: makes it a heat map */
    /* The picture that the maze was seen in, to be shown in place of its cells, and the width of
     * its corridors in pixels. */
    const Image *backdrop;
    int32_t corridor;
    bool is_puzzle; /* it has no route because the reader is to find one, so its walls are dark */
} Scene;

/* Appends the picture to `out`. */
MazedStatus render_scene(const Scene *scene, PictureFormat format, const MazedStop *stop,
                         Buffer *out);

#endif
