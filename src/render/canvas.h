/* A picture in the making: an Ink for each pixel, and `scale` pixels to the side of a cell. */
#ifndef MAZED_RENDER_CANVAS_H
#define MAZED_RENDER_CANVAS_H

#include "base/stop.h"
#include "render/figures.h"
#include "render/ink.h"
#include "render/render.h"

typedef struct {
    uint8_t *inks; /* row by row */
    int32_t width;
    int32_t height;
    int32_t scale;
    double farthest; /* the cost of the last shade of a heat map */
    StopMeter meter;
} Canvas;

/* Paints walls, terrain or heat, and blocked cells. Free the canvas, after a failure too. */
MazedStatus canvas_paint_ground(Canvas *canvas, const Scene *scene, int32_t scale, Ink wall,
                                const MazedStop *stop);
void canvas_free(Canvas *canvas);

void canvas_fill_cells(Canvas *canvas, MazedCells cells, Ink ink);
MazedStatus canvas_draw(Canvas *canvas, const Figure *figure);

MazedStatus canvas_write_png(Canvas *canvas, Buffer *out);

/* These write the whole picture from a canvas that holds the ground, a pixel per cell. */
MazedStatus canvas_write_svg(Canvas *canvas, const Scene *scene, Buffer *out);
MazedStatus canvas_write_text(Canvas *canvas, const Scene *scene, bool in_colour, Buffer *out);

#endif
