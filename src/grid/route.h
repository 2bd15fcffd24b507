/* Building and measuring a MazedRoute. */
#ifndef MAZED_GRID_ROUTE_H
#define MAZED_GRID_ROUTE_H

#include "grid/cell_list.h"
#include "grid/moves.h"

/* Makes it "no route", keeping its memory. */
static inline void route_clear(MazedRoute *route) {
    route->length = -1;
    route->cost = 0;
    route->corners.count = 0;
}

static inline bool route_exists(const MazedRoute *route) {
    return route->length >= 0;
}

/* Adds the first cell, or a straight run from the last corner to `cell`. A run that goes on in
 * the same direction moves that corner instead. The length and cost are left to route_measure(). */
static inline MazedStatus route_extend(MazedRoute *route, MazedCell cell) {
    MazedCellList *corners = &route->corners;
    if (corners->count > 0) {
        MazedCell *last = &corners->cells[corners->count - 1];
        if (cell_equal(*last, cell)) {
            return MAZED_OK;
        }
        if (corners->count > 1 &&
            direction_between(last[-1], *last) == direction_between(*last, cell)) {
            *last = cell;
            return MAZED_OK;
        }
    }
    return cell_list_push(corners, cell);
}

/* Sets the length and cost from the corners, so that one path has one cost, whoever found it. */
void route_measure(MazedRoute *route, const MazedGrid *grid, const MazedRules *rules);

/* The same for a route on a uniform grid whose moves were counted. */
static inline void route_set_moves(MazedRoute *route, const MazedGrid *grid,
                                   const MazedRules *rules, int64_t straight, int64_t diagonal) {
    route->length = straight + diagonal;
    route->cost = grid->min_cost * ((double)straight + (double)diagonal * rules->diagonal_cost);
}

/* Visits every cell of a route:
 *     for (RouteWalk walk = route_walk(route); route_walk_next(&walk);) use(walk.cell); */
typedef struct {
    MazedCell cell;
    Direction direction; /* the move that entered `cell`, unless it is the first */
    const MazedCellList *corners;
    size_t next_corner;
    int32_t moves_left;
} RouteWalk;

static inline RouteWalk route_walk(const MazedRoute *route) {
    return (RouteWalk){.corners = &route->corners};
}

static inline bool route_walk_next(RouteWalk *walk) {
    if (walk->moves_left == 0) {
        if (walk->next_corner == walk->corners->count) {
            return false;
        }
        MazedCell corner = walk->corners->cells[walk->next_corner++];
        if (walk->next_corner == 1) {
            walk->cell = corner;
            return true;
        }
        walk->direction = direction_between(walk->cell, corner);
        walk->moves_left = moves_between(walk->cell, corner);
    }
    walk->cell = cell_step(walk->cell, walk->direction);
    walk->moves_left--;
    return true;
}

#endif
