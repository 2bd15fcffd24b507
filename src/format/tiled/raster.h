/* Finds the cells whose centres a shape covers. A centre on the outline is covered, so a shape and
 * its mirror image cover alike. */
#ifndef MAZED_FORMAT_TILED_RASTER_H
#define MAZED_FORMAT_TILED_RASTER_H

#include "base/buffer.h"
#include "base/stop.h"

typedef struct {
    double x;
    double y;
} Vector;

/* Takes (x, y) to origin + x * x_axis + y * y_axis. */
typedef struct {
    Vector x_axis;
    Vector y_axis;
    Vector origin;
} Affine;

Vector affine_apply(Affine affine, Vector point);

/* First `before`, and then `after`. */
Affine affine_then(Affine before, Affine after);

static inline Affine affine_shift(double x, double y) {
    return (Affine){{1, 0}, {0, 1}, {x, y}};
}

static inline Affine affine_scale(double x, double y) {
    return (Affine){{x, 0}, {0, y}, {0, 0}};
}

/* Clockwise on a screen, round the origin. */
Affine affine_turn(double degrees);

/* Cells by the editor's numbers. `right` and `bottom` lie outside. */
typedef struct {
    int64_t left;
    int64_t top;
    int64_t right;
    int64_t bottom;
} Bounds;

/* Shapes are given in cells: the centre of cell (x, y) is at (x + 0.5, y + 0.5), and half a cell
 * further along in a shifted row or column of hexagons. */
typedef struct {
    Bounds window; /* cells outside it are left out */
    bool is_staggered;
    bool shifts_columns; /* else rows */
    bool shifts_even;    /* else the odd ones */
    StopMeter *meter;
    Buffer *runs; /* receives Bounds, each one cell thick; they may overlap */
} Raster;

/* The last point joins the first. Where the outline crosses itself, the even-odd rule holds. */
MazedStatus raster_polygon(const Raster *raster, const Vector *points, size_t count);

/* The image under `ellipse` of the circle of radius 1 round the origin. */
MazedStatus raster_ellipse(const Raster *raster, Affine ellipse);

/* The cell in which a point lies. */
MazedStatus raster_point(const Raster *raster, Vector point);

#endif
