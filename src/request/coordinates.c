#include "request/coordinates.h"

#include <float.h>

#include "grid/grid.h"
#include "grid/tolerance.h"

Coordinates coordinates_of(const MazedGrid *grid, Notation notation, Frame frame) {
    Coordinates coordinates = {.grid = grid, .notation = notation, .frame = frame, .unit = 1};
    if (notation == NOTATION_WORLD) {
        coordinates.unit = frame.resolution;
        for (coordinates.rounding = 1; coordinates.rounding * frame.resolution < 1e8;) {
            coordinates.rounding *= 10;
        }
    }
    return coordinates;
}

/* A far origin, such as UTM's, leaves the difference fewer digits than the tolerance has. */
static double cells_from(double origin, double number, double resolution) {
    double lost = (fabs(origin) + fabs(number)) * DBL_EPSILON;
    return floor((number - origin + lost) / resolution + EDGE_TOLERANCE);
}

void coordinates_locate(const Coordinates *coordinates, const double pair[2], double *row,
                        double *col) {
    const Frame *frame = &coordinates->frame;
    if (coordinates->notation == NOTATION_WORLD) {
        double steps = cells_from(frame->y, pair[1], frame->resolution);
        *row = frame->y_down ? steps : coordinates->grid->rows - 1 - steps;
        *col = cells_from(frame->x, pair[0], frame->resolution);
    } else {
        *row = pair[coordinates->notation == NOTATION_XY] - frame->offset.row;
        *col = pair[coordinates->notation != NOTATION_XY] - frame->offset.col;
    }
}

/* The rounding removes what cancellation leaves of a number near zero. */
/* It needs DECIMAL_ROOM bytes, and returns the new end. */
static char *put_world_number(char *at, const Coordinates *coordinates, double number) {
    number = round(number * coordinates->rounding) / coordinates->rounding;
    if (number < 0) {
        *at++ = '-';
    }
    return decimal_write_cost(at, fabs(number));
}

char *put_world_pair(char *at, const Coordinates *coordinates, MazedCell cell) {
    const Frame *frame = &coordinates->frame;
    double steps = frame->y_down ? cell.row + 0.5 : coordinates->grid->rows - cell.row - 0.5;
    at = put_world_number(at, coordinates, frame->x + (cell.col + 0.5) * frame->resolution);
    *at++ = ',';
    return put_world_number(at, coordinates, frame->y + steps * frame->resolution);
}

CellText cell_text(const Coordinates *coordinates, MazedCell cell) {
    CellText shown = {"["};
    memcpy(put_pair(shown.text + 1, coordinates, cell), "]", 2);
    return shown;
}
