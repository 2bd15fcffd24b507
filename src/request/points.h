/* Points, areas and lengths in a request. A point lies inside the grid, and is a pair in the
 * request's notation, {"x": x, "y": y}, or {"row": r, "col": c}, which always counts cells.
 * Each reader leaves the result alone if the value is absent. */
#ifndef MAZED_REQUEST_POINTS_H
#define MAZED_REQUEST_POINTS_H

#include "base/buffer.h"
#include "grid/box.h"
#include "grid/cell_list.h"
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

/* Destinations and stops, each a cell or an area. */
typedef struct {
    MazedCellList cells;
    Buffer extents; /* a MazedExtent for each cell, up to the end of the last list with an area */
} GoalList;

/* A stretch of a GoalList, which may move while it grows. */
typedef struct {
    size_t first;
    size_t count;
    bool has_areas;
} GoalSpan;

/* These append to `list`, and set `span` to what they added. */
bool read_one_goal(const Value *value, const Coordinates *coordinates, GoalList *list,
                   GoalSpan *span, Problem *problem);
bool read_goal_list(const Value *value, const Coordinates *coordinates, ListLimit limit,
                    GoalList *list, GoalSpan *span, Problem *problem);

/* The same for a list that may not be empty. */
bool read_some_goals(const Value *value, const Coordinates *coordinates, ListLimit limit,
                     GoalList *list, GoalSpan *span, Problem *problem);

static inline MazedCells goal_cells(const GoalList *list, GoalSpan span) {
    return (MazedCells){span.count ? list->cells.cells + span.first : NULL, span.count};
}

static inline MazedExtent *goal_extents(const GoalList *list, GoalSpan span) {
    return span.has_areas ? (MazedExtent *)list->extents.data + span.first : NULL;
}

void goal_list_free(GoalList *list);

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
