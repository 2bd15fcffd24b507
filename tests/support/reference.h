/* The rules and a plain Dijkstra, written from the API's text and sharing no code with the engine
 * but mazed_grid_cost(). Tests hold everything else against it. */
#ifndef MAZED_TESTS_REFERENCE_H
#define MAZED_TESTS_REFERENCE_H

#include "mazed/result.h"
#include "mazed/rules.h"

enum { REFERENCE_MOST_AREAS = 12, REFERENCE_MOST_LINKS = 12 };

/* A world as a request lists it. Sides and directions are the letters U, D, L and R. */
typedef struct {
    struct {
        MazedArea area;
        char side;
        MazedBlocks blocks;
    } fences[REFERENCE_MOST_AREAS];
    struct {
        MazedArea area;
        char direction;
    } one_way[REFERENCE_MOST_AREAS];
    MazedLink links[REFERENCE_MOST_LINKS];
    size_t fence_count;
    size_t one_way_count;
    size_t link_count;
    MazedWrap wrap;
    MazedHex hex;
} ReferenceWorld;

typedef struct {
    const MazedGrid *grid;
    MazedRules rules;
    MazedCells blocked;
    const ReferenceWorld *world; /* NULL for a plain grid */
    double turn_cost;            /* these two count only in reference_check_route() */
    char heading;
} Reference;

bool reference_can_stand(const Reference *reference, MazedCell cell);

/* The highest cost among the cells that the unit covers. */
double reference_cell_cost(const Reference *reference, MazedCell cell);

typedef struct {
    MazedCell to;
    double cost;
    char letter;
    int32_t link; /* or -1 */
} ReferenceMove;

enum { REFERENCE_MOST_MOVES = 8 + 2 * REFERENCE_MOST_LINKS };

/* Lists every move from a cell, and returns how many there are. */
size_t reference_moves(const Reference *reference, MazedCell from, ReferenceMove *moves);

/* A cell's centre in half cells, with its row or column shifted as `hex` says. */
MazedCell reference_half_cells(MazedHex hex, MazedCell cell);

/* The 45 degree steps between two move letters. 0 if either is 'J' or none. */
int reference_eighths_turned(char from, char to);

/* The cost of the cheapest move between two cells; INFINITY if it is not allowed. */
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
