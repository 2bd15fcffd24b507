#include "grid/route.h"

static void measure_uniform(MazedRoute *route, const MazedGrid *grid, const MazedRules *rules) {
    const MazedCell *corners = route->corners.cells;
    int64_t moves = 0;
    int64_t diagonal = 0;
    for (size_t i = 1; i < route->corners.count; i++) {
        int32_t rows = abs(corners[i].row - corners[i - 1].row);
        int32_t cols = abs(corners[i].col - corners[i - 1].col);
        moves += rows > cols ? rows : cols;
        diagonal += rows > cols ? cols : rows;
    }
    route_set_moves(route, grid, rules, moves - diagonal, diagonal);
}

void route_measure(MazedRoute *route, const MazedGrid *grid, const MazedRules *rules) {
    if (grid_is_uniform(grid)) {
        measure_uniform(route, grid, rules);
        return;
    }
    route->length = 0;
    route->cost = 0;
    RouteWalk walk = route_walk(route);
    route_walk_next(&walk); /* the source is free */
    while (route_walk_next(&walk)) {
        route->length++;
        route->cost += move_cost(grid, rules, walk.direction, grid_node(grid, walk.cell));
    }
}
