/* Building and measuring a MazedRoute. */
#ifndef MAZED_GRID_ROUTE_H
#define MAZED_GRID_ROUTE_H

#include "grid/cell_list.h"
#include "grid/hex.h"

/* Makes it "no route", keeping its memory. */
static inline void route_clear(MazedRoute *route) {
    route->length = -1;
    route->cost = 0;
    route->corners.count = 0;
    route->jumps.count = 0;
    route->hex = MAZED_HEX_NONE;
}

void route_free(MazedRoute *route);

MazedStatus jump_list_push(MazedJumpList *list, MazedJump jump);

static inline MazedCell route_end(const MazedRoute *route) {
    return route->corners.cells[route->corners.count - 1];
}

/* Makes it a route of no moves, on this grid. */
static inline MazedStatus route_start(MazedRoute *route, const MazedGrid *grid, MazedCell cell) {
    route_clear(route);
    route->length = 0;
    route->hex = grid->hex;
    return cell_list_push(&route->corners, cell);
}

/* Adds any one move to a started route. The length and cost are left to route_measure(). */
MazedStatus route_add_move(MazedRoute *route, Way way, MazedCell to);

/* Adds a link, or a move across a wrapped edge. */
MazedStatus route_add_jump(MazedRoute *route, Way way, MazedCell to);

/* Adds a straight run from its end to another cell. */
MazedStatus route_add_run(MazedRoute *route, MazedCell to);

/* Turns a route that was traced from its last cell into the one from its first. Jumps keep their
 * letters. */
void route_reverse(MazedRoute *route);

/* Adds a route that starts where this one ends, and keeps a corner there. */
MazedStatus route_append(MazedRoute *route, const MazedRoute *more);

static inline bool route_exists(const MazedRoute *route) {
    return route->length >= 0;
}

/* On a plain grid: adds the first cell, or a straight run from the last corner to `cell`. A run
 * that goes on in the same direction moves that corner instead. The length and cost are left to
 * route_measure(). */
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
    /* Of the move that entered `cell`, unless that is the first: */
    Way way;
    Direction direction; /* void for a link */
    bool jumped;         /* by a link, or across a wrapped edge */
    const MazedRoute *route;
    size_t next_corner;
    size_t next_jump;
    int32_t moves_left;
} RouteWalk;

static inline RouteWalk route_walk(const MazedRoute *route) {
    return (RouteWalk){.route = route};
}

/* Goes to the next corner if one move or none leads there, and otherwise faces it. */
static inline void route_walk_turn(RouteWalk *walk) {
    const MazedRoute *route = walk->route;
    size_t place = walk->next_corner++;
    MazedCell corner = route->corners.cells[place];
    walk->jumped = walk->next_jump < route->jumps.count &&
                   route->jumps.jumps[walk->next_jump].landing == place;
    if (walk->jumped) {
        MazedJump jump = route->jumps.jumps[walk->next_jump++];
        walk->way = jump.link < 0 ? way_of_letter(jump.move) : WAY_LINK + (Way)jump.link;
    }
    if (walk->jumped || place == 0) {
        walk->cell = corner;
    } else {
        walk->way = run_direction(route->hex, walk->cell, corner);
        walk->moves_left = moves_between(walk->cell, corner);
    }
    walk->direction = (Direction)(walk->way % ALL_DIRECTIONS);
}

static inline bool route_walk_next(RouteWalk *walk) {
    if (walk->moves_left == 0) {
        if (walk->next_corner == walk->route->corners.count) {
            return false;
        }
        route_walk_turn(walk);
        if (walk->moves_left == 0) {
            return true;
        }
    }
    walk->cell = run_step(walk->route->hex, walk->cell, walk->direction);
    walk->moves_left--;
    return true;
}

#endif
