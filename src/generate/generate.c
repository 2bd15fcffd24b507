/* mazed_generate(): has a maze drawn, solves it, and measures how hard it is. */
#include "mazed/generate.h"

#include "engine/map.h"
#include "generate/kinds.h"
#include "grid/links.h"
#include "grid/world.h"
#include "solver/expansion/expansion.h"

static bool def_is_valid(const MazedPuzzleDef *def) {
    if (!def || (unsigned)def->kind >= KIND_COUNT || (unsigned)def->style > MAZED_STYLE_FENCES) {
        return false;
    }
    if (def->kind == MAZED_KIND_WILSON &&
        (def->rows > MAZED_MAX_WILSON_SIDE || def->cols > MAZED_MAX_WILSON_SIDE)) {
        return false;
    }
    int32_t side = def->rows < def->cols ? def->rows : def->cols;
    bool suits_kind = kind_is_perfect(def->kind)
                          ? side >= 1 && def->loops >= 0 && def->loops <= 1
                          : side >= MAZED_MIN_MAP_SIDE && def->loops == 0 && !def->style;
    return suits_kind &&
           puzzle_side(def, def->rows) <= MAZED_MAX_CELLS / puzzle_side(def, def->cols);
}

/* Of 64 nodes, the open ones with exactly one neighbour that can be stepped to or from. */
static uint64_t one_neighbour_bits(const MazedGrid *grid, Node first) {
    uint64_t some = 0;
    uint64_t several = 0;
    for (Direction side = DOWN; side <= LEFT; side++) {
        Node other = first + direction_offset(grid, side);
        uint64_t joined = grid_bits(grid, other);
        if (grid->barred) {
            joined &= ~(plane_bits(barred_plane(grid, side), first) &
                        plane_bits(barred_plane(grid, direction_opposite(side)), other));
        }
        several |= some & joined;
        some |= joined;
    }
    return grid_bits(grid, first) & some & ~several;
}

static bool has_one_neighbour(const MazedGrid *grid, MazedCell cell) {
    return one_neighbour_bits(grid, grid_node(grid, cell)) & 1;
}

/* Neither an end nor the foot of a stair is a dead end. */
static int64_t count_dead_ends(const MazedPuzzle *puzzle) {
    const MazedGrid *grid = puzzle->grid;
    int64_t count = 0;
    Node last = grid_node(grid, puzzle->destination);
    for (Node node = grid_node(grid, puzzle->source) + 1; node < last; node += 64) {
        count += __builtin_popcountll(one_neighbour_bits(grid, node) & bits_up_to(node + 1, last));
    }
    for (size_t i = 0; i < grid_link_count(grid); i++) {
        const MazedLink *link = &grid->links->links[i];
        count -= !cell_equal(link->from, puzzle->source) && has_one_neighbour(grid, link->from);
        count -= !cell_equal(link->to, puzzle->destination) && has_one_neighbour(grid, link->to);
    }
    return count;
}

static MazedStatus count_decisions(const Board *board, const MazedStop *stop, MazedPuzzle *puzzle) {
    const MazedRoute *route = &puzzle->solution.route;
    StopMeter meter = {.stop = stop};
    MazedStatus status = MAZED_OK;
    RouteWalk walk = route_walk(route);
    Node last = 0;
    for (int64_t step = 0; step < route->length && status == MAZED_OK; step++) {
        route_walk_next(&walk);
        Node node = grid_node(board->grid, walk.cell);
        int ways_on = 0;
        Expansion moves;
        for (const Move *move = successors(&moves, board, node); move; move = next_move(&moves)) {
            ways_on += move->node != last;
        }
        puzzle->decisions += ways_on > 1;
        last = node;
        status = stop_meter_add(&meter, 2);
    }
    return status;
}

static MazedStatus solve_and_measure(const MazedContext *context, MazedPuzzle *puzzle) {
    MazedMap *map = mazed_map_new(puzzle->grid, mazed_default_rules(), (MazedCells){0});
    if (!map) {
        return MAZED_NO_MEMORY;
    }
    MazedQuery query = {puzzle->source, {&puzzle->destination, 1}, .want_path = true};
    MazedStatus status = mazed_solve(map, &query, context, &puzzle->solution);
    if (status == MAZED_OK) {
        puzzle->dead_ends = count_dead_ends(puzzle);
        status = count_decisions(map->board, context->stop, puzzle);
    }
    mazed_map_free(map);
    return status;
}

MazedStatus mazed_generate(const MazedPuzzleDef *def, const MazedContext *context,
                           MazedPuzzle *puzzle) {
    if (!puzzle) {
        return MAZED_INVALID_ARGUMENT;
    }
    *puzzle = (MazedPuzzle){0};
    if (!def_is_valid(def) || !context || !context->workspace) {
        return MAZED_INVALID_ARGUMENT;
    }
    puzzle->grid =
        mazed_grid_new((int32_t)puzzle_side(def, def->rows), (int32_t)puzzle_side(def, def->cols));
    MazedStatus status = puzzle->grid ? kind_draw(def, context, puzzle) : MAZED_NO_MEMORY;
    if (status == MAZED_OK) {
        status = solve_and_measure(context, puzzle);
    }
    if (status != MAZED_OK) {
        mazed_puzzle_free(puzzle);
    }
    return status;
}

void mazed_puzzle_free(MazedPuzzle *puzzle) {
    if (puzzle) {
        mazed_grid_free(puzzle->grid);
        mazed_result_free(&puzzle->solution);
        *puzzle = (MazedPuzzle){0};
    }
}
