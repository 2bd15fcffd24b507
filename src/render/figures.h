/* What is drawn over the ground, in one description for PNG and SVG. Each kind of thing has a
 * shape of its own, so that colour is never the only clue. */
#ifndef MAZED_RENDER_FIGURES_H
#define MAZED_RENDER_FIGURES_H

#include "render/ink.h"
#include "render/render.h"

typedef enum {
    SHAPE_LINE,   /* through the cells' centres */
    SHAPE_DASHES, /* likewise */
    SHAPE_DISC,   /* this and the rest stand on each cell */
    SHAPE_SQUARE,
    SHAPE_DIAMOND,
    SHAPE_CROSS,
    SHAPE_CELL, /* the cell itself is filled */
} Shape;

typedef struct {
    const char *name;
    Shape shape;
    MazedCells cells;
    double size; /* the width of a line or a mark, in cells */
    Ink ink;
    Ink rim_ink;
    double rim; /* its width on either side, in cells; 0 for none */
} Figure;

/* Proportions, in units of a figure's size. */
#define DASH_LENGTH 3.0
#define DASH_PERIOD 5.5
#define DIAMOND_REACH 0.6
#define CROSS_STROKE 0.2

/* In the order of drawing. */
typedef struct {
    Figure each[6];
    size_t count;
} Figures;

Figures figures_of(const Scene *scene);

/* The pixels to the side of a cell at which the scene is shown. */
int32_t figures_scale(const Scene *scene);

#endif
