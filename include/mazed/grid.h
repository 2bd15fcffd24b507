/* The cells of a maze. One thread fills a grid; after that it is read-only and may be shared. */
#ifndef MAZED_GRID_H
#define MAZED_GRID_H

#include <stddef.h>
#include <stdint.h>

#include "mazed/linkage.h"
#include "mazed/status.h"

MAZED_BEGIN_DECLS

/* The most cells a grid can hold, whatever a server's own limit is. */
#define MAZED_MAX_CELLS (1 << 29)

/* The costs a cell may have. Within these bounds no sum overflows or vanishes. */
#define MAZED_MIN_COST 1e-100
#define MAZED_MAX_COST 1e100

/* Counted from 0, with row 0 on top. */
typedef struct {
    int32_t row;
    int32_t col;
} MazedCell;

/* A rectangle, from its top left cell to its bottom right, both included. */
typedef struct {
    MazedCell low;
    MazedCell high;
} MazedArea;

typedef struct MazedGrid MazedGrid;

/* A grid of walls, of 1 to MAZED_MAX_CELLS cells. NULL for any other size, and when out of
 * memory. */
MazedGrid *mazed_grid_new(int32_t rows, int32_t cols);

/* A grid that starts as `grid` and may then be changed by itself. It shares what it has not
 * changed, so `grid` must outlive it. NULL when out of memory. */
MazedGrid *mazed_grid_overlay(const MazedGrid *grid);

void mazed_grid_free(MazedGrid *grid);

/* Opens a wall, giving the cost of entering it. */
MazedStatus mazed_grid_open(MazedGrid *grid, MazedCell cell, double cost);

/* Sets every cell from `rows * cols` costs, row by row, with 0 for a wall. It changes nothing if
 * one is out of range. */
MazedStatus mazed_grid_fill(MazedGrid *grid, const double *costs);

/* Gives every cell a value in place of a cost, from `rows * cols` of them, row by row. Each profile
 * of a map then says what the values cost it. */
MazedStatus mazed_grid_fill_values(MazedGrid *grid, const uint8_t *values);

/* What an edit gives as its cost to set a cell's value. mazed_grid_cost() returns it for such a
 * cell. */
double mazed_value(uint32_t value);

typedef struct {
    MazedArea area;
    double cost; /* 0 for walls, or a mazed_value(). A wall or a cost holds for every profile */
} MazedEdit;

/* Opens, closes and re-costs cells. A later edit wins over an earlier one. */
MazedStatus mazed_grid_edit(MazedGrid *grid, const MazedEdit *edits, size_t count);

/* The cost of entering a cell; 0 for a wall or a cell outside the grid. */
double mazed_grid_cost(const MazedGrid *grid, MazedCell cell);

int32_t mazed_grid_rows(const MazedGrid *grid);
int32_t mazed_grid_cols(const MazedGrid *grid);

MAZED_END_DECLS

#endif
