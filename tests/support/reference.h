/* The rules and a plain Dijkstra, written from the API's text and sharing no code with the engine
 * but mazed_grid_cost(). Tests hold everything else against it. */
#ifndef MAZED_TESTS_REFERENCE_H
#define MAZED_TESTS_REFERENCE_H

#include "mazed/result.h"
#include "mazed/rules.h"

typedef struct {
    const MazedGrid *grid;
    MazedRules rules;
    MazedCells blocked;
} Reference;

bool reference_can_stand(const Reference *reference, MazedCell cell);

/* The cost of one move between neighbours; INFINITY if it is not allowed. */
double reference_move_cost(const Reference *reference, MazedCell from, MazedCell to);

/* The cost from `source` to each cell, row by row, or INFINITY. The caller calls free(). */
double *reference_costs(const Reference *reference, MazedCell source);

double reference_cost(const Reference *reference, MazedCell source, MazedCell destination);

/* Equal within 1e-9 relative, or both infinite. */
bool costs_equal(double a, double b);

/* Fails the test unless each move is legal, the ends are these, the length and cost are those of
 * the moves, and the route turns at every inner corner that is not one of `stops`. */
void reference_check_route(const Reference *reference, const MazedRoute *route, MazedCell source,
                           MazedCell destination, MazedCells stops);

#endif
