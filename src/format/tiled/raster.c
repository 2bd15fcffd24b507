/* Shapes are cut along scan lines through the centres. These are rows, or columns where those are
 * shifted; the code then swaps x and y, and goes on speaking of rows. */
#include "format/tiled/raster.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "grid/tolerance.h"

Vector affine_apply(Affine affine, Vector point) {
    return (Vector){affine.origin.x + point.x * affine.x_axis.x + point.y * affine.y_axis.x,
                    affine.origin.y + point.x * affine.x_axis.y + point.y * affine.y_axis.y};
}

Affine affine_then(Affine before, Affine after) {
    Affine linear = {after.x_axis, after.y_axis, {0, 0}};
    return (Affine){affine_apply(linear, before.x_axis), affine_apply(linear, before.y_axis),
                    affine_apply(after, before.origin)};
}

Affine affine_turn(double degrees) {
    double radians = fmod(degrees, 360) * M_PI / 180;
    return (Affine){{cos(radians), sin(radians)}, {-sin(radians), cos(radians)}, {0, 0}};
}

static bool swaps_axes(const Raster *raster) {
    return raster->is_staggered && raster->shifts_columns;
}

static Vector scanned(const Raster *raster, Vector point) {
    return swaps_axes(raster) ? (Vector){point.y, point.x} : point;
}

static Bounds scanned_bounds(const Raster *raster, Bounds bounds) {
    return swaps_axes(raster) ? (Bounds){bounds.top, bounds.left, bounds.bottom, bounds.right}
                              : bounds;
}

/* `end` lies outside. */
typedef struct {
    int64_t first;
    int64_t end;
} Range;

/* Of the cells from `first` to before `end`, those whose centres lie from `low` to `high`. */
static Range centres_between(double low, double high, int64_t first, int64_t end) {
    low = fmax(ceil(low - 0.5 - OUTLINE_TOLERANCE), (double)first);
    high = fmin(floor(high - 0.5 + OUTLINE_TOLERANCE) + 1, (double)end);
    return low < high ? (Range){(int64_t)low, (int64_t)high} : (Range){0};
}

static Range rows_between(const Raster *raster, double low, double high) {
    Bounds window = scanned_bounds(raster, raster->window);
    return centres_between(low, high, window.top, window.bottom);
}

static MazedStatus add_run(const Raster *raster, int64_t row, double low, double high) {
    Bounds window = scanned_bounds(raster, raster->window);
    double shift = raster->is_staggered && (row % 2 == 0) == raster->shifts_even ? 0.5 : 0;
    Range cols = centres_between(low - shift, high - shift, window.left, window.right);
    if (cols.first < cols.end) {
        Bounds run = scanned_bounds(raster, (Bounds){cols.first, row, cols.end, row + 1});
        buffer_append(raster->runs, &run, sizeof run);
    }
    return raster->runs->failed ? MAZED_NO_MEMORY : stop_meter_add(raster->meter, 8);
}

static int compare_numbers(const void *left, const void *right) {
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

/* `crossings` has room for `count` numbers. */
static MazedStatus cut_polygon(const Raster *raster, const Vector *points, size_t count,
                               int64_t row, double y, double *crossings) {
    size_t found = 0;
    Vector from = scanned(raster, points[count - 1]);
    for (size_t i = 0; i < count; i++) {
        Vector to = scanned(raster, points[i]);
        if ((from.y < y) != (to.y < y)) {
            /* Along a level edge, the line meets the polygon at the edge's own height. */
            double share = ((double)row + 0.5 - from.y) / (to.y - from.y);
            crossings[found++] = from.x + (to.x - from.x) * fmin(fmax(share, 0), 1);
        }
        from = to;
    }
    qsort(crossings, found, sizeof *crossings, compare_numbers);
    MazedStatus status = stop_meter_add(raster->meter, count);
    for (size_t i = 0; i + 1 < found && status == MAZED_OK; i += 2) {
        status = add_run(raster, row, crossings[i], crossings[i + 1]);
    }
    return status;
}

/* Each row is cut just above its centres and just below, to find edges that run through them. */
MazedStatus raster_polygon(const Raster *raster, const Vector *points, size_t count) {
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        low = fmin(low, scanned(raster, points[i]).y);
        high = fmax(high, scanned(raster, points[i]).y);
    }
    Range rows = rows_between(raster, low, high);
    double *crossings = memory_alloc(count + 1, sizeof *crossings);
    MazedStatus status = crossings ? MAZED_OK : MAZED_NO_MEMORY;
    for (int64_t row = rows.first; row < rows.end && status == MAZED_OK; row++) {
        for (int side = -1; side <= 1 && status == MAZED_OK; side += 2) {
            double y = (double)row + 0.5 + side * OUTLINE_TOLERANCE;
            status = cut_polygon(raster, points, count, row, y, crossings);
        }
    }
    memory_free(crossings);
    return status;
}

/* The chords of an ellipse have their middles on one line, and the lengths of a circle's. */
MazedStatus raster_ellipse(const Raster *raster, Affine ellipse) {
    Vector a = scanned(raster, ellipse.x_axis);
    Vector b = scanned(raster, ellipse.y_axis);
    Vector centre = scanned(raster, ellipse.origin);
    double half_height = hypot(a.y, b.y);
    if (half_height == 0) {
        return MAZED_OK;
    }
    double lean = (a.x * a.y + b.x * b.y) / half_height;
    double half_width = fabs(a.x * b.y - a.y * b.x) / half_height;
    Range rows = rows_between(raster, centre.y - half_height, centre.y + half_height);
    MazedStatus status = MAZED_OK;
    for (int64_t row = rows.first; row < rows.end && status == MAZED_OK; row++) {
        double height = ((double)row + 0.5 - centre.y) / half_height;
        double middle = centre.x + lean * height;
        double reach = half_width * sqrt(fmax(1 - height * height, 0));
        status = add_run(raster, row, middle - reach, middle + reach);
    }
    return status;
}

MazedStatus raster_point(const Raster *raster, Vector point) {
    point = scanned(raster, point);
    Range rows = rows_between(raster, floor(point.y), floor(point.y) + 1);
    /* Just under a cell wide, so that a point on a border takes the cell after it. */
    return rows.first == rows.end
               ? MAZED_OK
               : add_run(raster, rows.first, point.x - 0.5 + 4 * OUTLINE_TOLERANCE,
                         point.x + 0.5 + 2 * OUTLINE_TOLERANCE);
}
