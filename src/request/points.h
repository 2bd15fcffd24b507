/* Points, areas and lengths in a request. A point lies inside the grid, and is a pair in the
 * request's notation, {"x": x, "y": y}, or {"row": r, "col": c}, which always counts cells.
 * Each reader leaves the result alone if the value is absent. */
#ifndef MAZED_REQUEST_POINTS_H
#define MAZED_REQUEST_POINTS_H

#include "grid/box.h"
#include "request/coordinates.h"
#include "json/read.h"

bool read_cell(const Value *value, const Coordinates *coordinates, MazedCell *cell,
               Problem *problem);

/* Appends to `list`. */
bool read_cells(const Value *value, const Coordinates *coordinates, ListLimit limit,
                MazedCellList *list, Problem *problem);

/* The same for a list that may not be empty. */
bool read_some_cells(const Value *value, const Coordinates *coordinates, ListLimit limit,
                     MazedCellList *list, Problem *problem);

/* The `cell` or the `rect` of an object, which must have one of the two. */
bool read_area(const Value *object, const Coordinates *coordinates, Box *area, Problem *problem);

/* A distance or the cost of a route, as the request writes it, in cells and at most `most`. What a
 * cell costs to enter is a rate, and is not converted. */
double length_in_cells(const Coordinates *coordinates, double length, double most);

/* The same for what a link or a turn adds to a route, which must be 0 or a cost that a cell could
 * have. A refusal names `value`. */
bool convert_added_cost(const Value *value, const Coordinates *coordinates, double *cost,
                        Problem *problem);

#endif
