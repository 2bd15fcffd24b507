/* A picture in the making: an Ink for each pixel, and `scale` pixels to the side of a cell. */
#ifndef MAZED_RENDER_CANVAS_H
#define MAZED_RENDER_CANVAS_H

#include "render/figures.h"

typedef struct {
    uint8_t *inks; /* row by row */
    int32_t width;
    int32_t height;
    int32_t scale;
    double farthest;       /* the cost of the last shade of a heat map */
    const Image *backdrop; /* it shows where the ink is INK_BACKDROP */
    bool backdrop_is_pale;
    StopMeter meter;
} Canvas;

/* Paints walls, terrain or heat, and blocked cells, a pixel to a cell. Free the canvas, after a
 * failure too. */
MazedStatus canvas_paint_ground(Canvas *canvas, const Scene *scene, Ink wall,
                                const MazedStop *stop);
void canvas_free(Canvas *canvas);

/* Gives the cells of that ground their shapes, at a scale. */
MazedStatus canvas_enlarge(Canvas *canvas, const MazedGrid *grid, int32_t scale);

MazedStatus canvas_draw(Canvas *canvas, const Figure *figure);

MazedStatus canvas_write_png(Canvas *canvas, Buffer *out);

/* These write the whole picture from a canvas that holds the ground. */
MazedStatus canvas_write_svg(Canvas *canvas, const Figures *figures, Buffer *out);
MazedStatus canvas_write_text(Canvas *canvas, const Scene *scene, bool in_colour, Buffer *out);

#endif
