/* Where cells lie in a picture. The unit is the distance between two neighbours. */
#ifndef MAZED_RENDER_LAYOUT_H
#define MAZED_RENDER_LAYOUT_H

#include <math.h>

#include "grid/hex.h"

/* From the top left corner, so the middle of the first square is (0.5, 0.5). */
typedef struct {
    double x;
    double y;
} Point;

#define HEX_RADIUS 0.57735026918962576 /* from the middle to a corner */
#define HEX_SPACING (1.5 * HEX_RADIUS) /* from one shifted row, or column, to the next */

static inline Point point_along(Point from, Point way, double times) {
    return (Point){from.x + way.x * times, from.y + way.y * times};
}

static inline Point point_way(Point from, Point to) {
    return (Point){to.x - from.x, to.y - from.y};
}

static inline double point_length(Point way) {
    return sqrt(way.x * way.x + way.y * way.y);
}

static inline Point point_of_direction(Direction direction) {
    return (Point){DIRECTION_COL[direction], DIRECTION_ROW[direction]};
}

static inline Point layout_centre(const MazedGrid *grid, MazedCell cell) {
    if (!grid->hex) {
        return (Point){cell.col + 0.5, cell.row + 0.5};
    }
    double shift = 0.5 + 0.5 * hex_shift(grid->hex, cell);
    return hex_shifts_rows(grid->hex)
               ? (Point){cell.col + shift, cell.row * HEX_SPACING + HEX_RADIUS}
               : (Point){cell.col * HEX_SPACING + HEX_RADIUS, cell.row + shift};
}

/* The bottom right corner of the picture. */
static inline Point layout_size(const MazedGrid *grid) {
    if (!grid->hex) {
        return (Point){grid->cols, grid->rows};
    }
    return hex_shifts_rows(grid->hex)
               ? (Point){grid->cols + 0.5, grid->rows * HEX_SPACING + HEX_RADIUS / 2}
               : (Point){grid->cols * HEX_SPACING + HEX_RADIUS / 2, grid->rows + 0.5};
}

/* Corner 0 to 5 of a hexagon, going round it. */
static inline Point layout_hex_corner(const MazedGrid *grid, MazedCell cell, int corner) {
    static const Point CORNERS[] = {{0, -2}, {1, -1}, {1, 1}, {0, 2}, {-1, 1}, {-1, -1}};
    Point way = {CORNERS[corner].x / 2, CORNERS[corner].y * HEX_RADIUS / 2};
    return point_along(layout_centre(grid, cell),
                       hex_shifts_rows(grid->hex) ? way : (Point){way.y, way.x}, 1);
}

/* The hexagon under a point. It may lie outside the grid. */
static inline MazedCell layout_hex_at(const MazedGrid *grid, Point point) {
    bool by_rows = hex_shifts_rows(grid->hex);
    int32_t first_line = (int32_t)floor(((by_rows ? point.y : point.x) - HEX_RADIUS) / HEX_SPACING);
    MazedCell cells[2];
    double squares[2];
    for (int i = 0; i < 2; i++) {
        int32_t line = first_line + i;
        double shift = 0.5 * hex_shift(grid->hex, (MazedCell){line, line});
        int32_t place = (int32_t)((by_rows ? point.x : point.y) - shift + 1) - 1;
        cells[i] = by_rows ? (MazedCell){line, place} : (MazedCell){place, line};
        Point way = point_way(point, layout_centre(grid, cells[i]));
        squares[i] = way.x * way.x + way.y * way.y;
    }
    return cells[squares[1] < squares[0]];
}

#endif
