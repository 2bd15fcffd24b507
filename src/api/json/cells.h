/* Cells in a request: [row, col], {"row": r, "col": c} or {"x": c, "y": r}, inside the grid. */
#ifndef MAZED_API_JSON_CELLS_H
#define MAZED_API_JSON_CELLS_H

#include "api/json/read.h"

/* Both leave the result alone if the value is absent. */
bool read_cell(const Value *value, const MazedGrid *grid, MazedCell *cell, Problem *problem);

/* Appends to `list`. */
bool read_cells(const Value *value, const MazedGrid *grid, ListLimit limit, MazedCellList *list,
                Problem *problem);

/* The same for a list that may not be empty. */
bool read_some_cells(const Value *value, const MazedGrid *grid, ListLimit limit,
                     MazedCellList *list, Problem *problem);

/* A cell from two nodes, either of which may be NULL. A refusal names `value`. */
bool read_coordinates(const Value *value, const cJSON *row, const cJSON *col, const MazedGrid *grid,
                      MazedCell *cell, Problem *problem);

#endif
