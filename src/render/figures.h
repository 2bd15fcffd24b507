/* What is drawn over the ground, in one description for PNG and SVG. Each kind of thing has a
 * shape of its own, so that colour is never the only clue. */
#ifndef MAZED_RENDER_FIGURES_H
#define MAZED_RENDER_FIGURES_H

#include "base/stop.h"
#include "render/ink.h"
#include "render/layout.h"
#include "render/render.h"

typedef enum {
    SHAPE_LINE,   /* from point to point */
    SHAPE_DASHES, /* likewise */
    SHAPE_DISC,   /* this and the rest stand on each point */
    SHAPE_SQUARE,
    SHAPE_DIAMOND,
    SHAPE_CROSS,
    SHAPE_CELL, /* the cell itself is filled */
} Shape;

static inline bool shape_is_line(Shape shape) {
    return shape == SHAPE_LINE || shape == SHAPE_DASHES;
}

/* Takes a figure's points as they are made, so that a million fences need no list. Once `status` is
 * not MAZED_OK it takes no more. */
typedef struct Pen {
    void (*put)(struct Pen *pen, Point point, bool joins_last);
    StopMeter *meter;
    MazedStatus status;
} Pen;

static inline bool pen_go_on(Pen *pen, uint64_t work) {
    if (pen->status == MAZED_OK) {
        pen->status = stop_meter_add(pen->meter, work);
    }
    return pen->status == MAZED_OK;
}

static inline void pen_move(Pen *pen, Point point) {
    if (pen_go_on(pen, 1)) {
        pen->put(pen, point, false);
    }
}

static inline void pen_draw(Pen *pen, Point point) {
    if (pen_go_on(pen, 1)) {
        pen->put(pen, point, true);
    }
}

typedef struct Figure {
    const char *name;
    Shape shape;
    void (*trace)(const struct Figure *figure, Pen *pen);
    size_t points; /* roughly; a figure of none is left out */
    double size;   /* the width of a line or a mark, in cells */
    Ink ink;
    Ink rim_ink;
    double rim; /* its width on either side, in cells; 0 for none */
    /* For `trace`: */
    const Scene *scene;
    MazedCells cells;
    MazedJumpList jumps;
    const Point *line;
} Figure;

/* Proportions, in units of a figure's size. */
#define DASH_LENGTH 3.0
#define DASH_PERIOD 5.5
#define DIAMOND_REACH 0.6
#define CROSS_STROKE 0.2

enum { SMALLEST_DETAILED_SCALE = 10 };

typedef struct {
    const Scene *scene;
    int32_t scale;   /* pixels to the side of a cell */
    Figure each[16]; /* in the order of drawing */
    size_t count;
    Buffer centre_line;
} Figures;

/* Free them, after a failure too. */
MazedStatus figures_of(const Scene *scene, const MazedStop *stop, Figures *figures);
void figures_free(Figures *figures);

static inline void figures_add(Figures *figures, Figure figure) {
    figure.scene = figures->scene;
    if (figure.points > 0) {
        figures->each[figures->count++] = figure;
    }
}

/* Adds the edges of hexagons, one-way arrows, fences, wrapped edges and links. */
void figures_add_world(Figures *figures);

/* A link is a bow, which no line between cells can be taken for. */
void trace_bow(Pen *pen, Point from, Point to, double arrow_size);

#endif
