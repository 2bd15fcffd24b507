/* How one request and its answer write points and lengths: the `coordinates` field. Inside, a point
 * is always a MazedCell and a length is in cells. points.h converts on the way in, and
 * write.h on the way out. */
#ifndef MAZED_REQUEST_COORDINATES_H
#define MAZED_REQUEST_COORDINATES_H

#include "base/decimal.h"
#include "grid/frame.h"
#include "mazed/query.h"

typedef enum { NOTATION_ROW_COL, NOTATION_XY, NOTATION_WORLD, NOTATION_COUNT } Notation;

/* Signs that a request which counts cells by default was meant in the units of the map's frame. */
typedef struct {
    bool has_short_distance;
    bool has_point_inside; /* the map, had it been a world point */
    bool has_point_outside;
} UnitClues;

typedef struct {
    const MazedGrid *grid;
    Notation notation;
    Frame frame;      /* the map's, whatever the notation */
    double unit;      /* the length of a cell's side */
    double rounding;  /* world points are written as multiples of its inverse */
    UnitClues *clues; /* NULL unless the map has a frame and the request chose no notation */
} Coordinates;

/* NOTATION_WORLD needs a frame. */
Coordinates coordinates_of(const MazedGrid *grid, Notation notation, Frame frame);

/* The cell under a pair of numbers, in whole numbers that may lie far outside the grid. */
void coordinates_locate(const Coordinates *coordinates, const double pair[2], double *row,
                        double *col);

char *put_world_pair(char *at, const Coordinates *coordinates, MazedCell cell);

enum { CELL_ROOM = 2 * DECIMAL_ROOM };

/* Writes a cell's two numbers with a comma between, and returns their end. */
static inline char *put_pair(char *at, const Coordinates *coordinates, MazedCell cell) {
    if (coordinates->notation == NOTATION_WORLD) {
        return put_world_pair(at, coordinates, cell);
    }
    bool is_xy = coordinates->notation == NOTATION_XY;
    cell.row += coordinates->frame.offset.row;
    cell.col += coordinates->frame.offset.col;
    at = decimal_write_int(at, is_xy ? cell.col : cell.row);
    *at++ = ',';
    return decimal_write_int(at, is_xy ? cell.row : cell.col);
}

/* A cell as the request would write it, such as `[3,4]`, for errors and hints. */
typedef struct {
    char text[CELL_ROOM];
} CellText;

CellText cell_text(const Coordinates *coordinates, MazedCell cell);

#endif
