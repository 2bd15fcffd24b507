#include "grid/route.h"

#include <string.h>

#include "base/memory.h"
#include "grid/links.h"

void route_free(MazedRoute *route) {
    cell_list_free(&route->corners);
    memory_free(route->jumps.jumps);
    *route = (MazedRoute){0};
}

MazedStatus jump_list_push(MazedJumpList *list, MazedJump jump) {
    if (list->count == list->capacity) {
        size_t capacity = 2 * list->capacity + 8;
        MazedJump *jumps = memory_resize(list->jumps, capacity, sizeof *jumps);
        if (!jumps) {
            return MAZED_NO_MEMORY;
        }
        list->jumps = jumps;
        list->capacity = capacity;
    }
    list->jumps[list->count++] = jump;
    return MAZED_OK;
}

static bool ends_with_run(const MazedRoute *route, Direction direction) {
    size_t last = route->corners.count - 1;
    const MazedCell *corners = route->corners.cells;
    const MazedJumpList *jumps = &route->jumps;
    return last > 0 && !(jumps->count && jumps->jumps[jumps->count - 1].landing == last) &&
           run_direction(route->hex, corners[last - 1], corners[last]) == direction;
}

MazedStatus route_add_run(MazedRoute *route, MazedCell to) {
    route->corners.count -= ends_with_run(route, run_direction(route->hex, route_end(route), to));
    return cell_list_push(&route->corners, to);
}

MazedStatus route_add_jump(MazedRoute *route, Way way, MazedCell to) {
    MazedJump jump = {route->corners.count, way >= WAY_LINK ? (int32_t)(way - WAY_LINK) : -1,
                      way_letter(way)};
    MazedStatus status = jump_list_push(&route->jumps, jump);
    if (status != MAZED_OK) {
        return status;
    }
    return cell_list_push(&route->corners, to);
}

MazedStatus route_add_move(MazedRoute *route, Way way, MazedCell to) {
    bool is_step =
        way < WAY_LINK && cell_equal(run_step(route->hex, route_end(route), (Direction)way), to);
    return is_step ? route_add_run(route, to) : route_add_jump(route, way, to);
}

void route_reverse(MazedRoute *route) {
    cell_list_reverse(&route->corners);
    MazedJump *jumps = route->jumps.jumps;
    size_t count = route->jumps.count;
    for (size_t i = 0; i < count / 2; i++) {
        MazedJump first = jumps[i];
        jumps[i] = jumps[count - 1 - i];
        jumps[count - 1 - i] = first;
    }
    for (size_t i = 0; i < count; i++) {
        jumps[i].landing = route->corners.count - jumps[i].landing;
    }
}

MazedStatus route_append(MazedRoute *route, const MazedRoute *more) {
    MazedCellList *corners = &route->corners;
    size_t added = more->corners.count - 1;
    MazedStatus status = cell_list_reserve(corners, added);
    for (size_t i = 0; i < more->jumps.count && status == MAZED_OK; i++) {
        MazedJump jump = more->jumps.jumps[i];
        jump.landing += corners->count - 1;
        status = jump_list_push(&route->jumps, jump);
    }
    if (status == MAZED_OK) {
        memcpy(corners->cells + corners->count, more->corners.cells + 1, added * sizeof(MazedCell));
        corners->count += added;
    }
    return status;
}

void mazed_route_steps(const MazedRoute *route, MazedCell *cells, char *moves) {
    size_t count = 0;
    for (RouteWalk walk = route_walk(route); route && route_walk_next(&walk); count++) {
        if (cells) {
            cells[count] = walk.cell;
        }
        if (moves && count > 0) {
            moves[count - 1] = way_letter(walk.way);
        }
    }
    if (moves) {
        moves[count ? count - 1 : 0] = '\0';
    }
}

static double way_cost(const MazedGrid *grid, const MazedRules *rules, Way way, Node entered) {
    if (way >= WAY_LINK) {
        return link_cost(grid, &grid->links->links[way - WAY_LINK], entered);
    }
    return grid->hex ? grid_node_cost(grid, entered)
                     : move_cost(grid, rules, (Direction)way, entered);
}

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

static void measure_terrain(MazedRoute *route, const MazedGrid *grid, const MazedRules *rules) {
    const MazedCell *corners = route->corners.cells;
    int64_t length = 0;
    double cost = 0;
    for (size_t i = 1; i < route->corners.count; i++) {
        Direction way = direction_between(corners[i - 1], corners[i]);
        Node step = direction_offset(grid, way);
        Node end = grid_node(grid, corners[i]);
        for (Node node = grid_node(grid, corners[i - 1]); node != end; length++) {
            cost += move_cost(grid, rules, way, node += step);
        }
    }
    route->length = length;
    route->cost = cost;
}

void route_measure(MazedRoute *route, const MazedGrid *grid, const MazedRules *rules) {
    if (route->jumps.count == 0 && !route->hex) {
        (grid_is_uniform(grid) ? measure_uniform : measure_terrain)(route, grid, rules);
        return;
    }
    route->length = 0;
    route->cost = 0;
    RouteWalk walk = route_walk(route);
    route_walk_next(&walk); /* the source is free */
    while (route_walk_next(&walk)) {
        route->length++;
        route->cost += way_cost(grid, rules, walk.way, grid_node(grid, walk.cell));
    }
}
