#include "grid/world.h"

#include "base/array.h"
#include "base/memory.h"
#include "grid/clearance.h"

const char *const WRAP_NAMES[] = {NULL, "horizontal", "vertical", "both"};
const char *const HEX_NAMES[] = {NULL, "odd_r", "even_r", "odd_q", "even_q"};

enum { ALL_SIDES = MAZED_DOWN | MAZED_RIGHT | MAZED_UP | MAZED_LEFT };

MazedStatus grid_make_planes(MazedGrid *grid, GridPart part) {
    uint64_t **block = part == GRID_BARRED ? &grid->barred : &grid->one_way;
    MazedStatus status = grid->borrowed & part ? grid_own(grid, part) : MAZED_OK;
    if (!*block) {
        *block =
            memory_zeroed(world_plane_start(grid, (Direction)STRAIGHT_DIRECTIONS), sizeof **block);
    }
    return *block ? status : MAZED_NO_MEMORY;
}

static void bar_exits(MazedGrid *grid, Node first, uint64_t cells, Direction side) {
    plane_set_bits(grid->barred + world_plane_start(grid, side), first, cells);
}

static void bar_entries(MazedGrid *grid, Node first, uint64_t cells, Direction side) {
    bar_exits(grid, first + direction_offset(grid, side), cells, direction_opposite(side));
}

MazedStatus grid_fence_bits(MazedGrid *grid, Node first, uint64_t cells, Direction side,
                            MazedBlocks blocks) {
    MazedStatus status = cells ? grid_make_planes(grid, GRID_BARRED) : MAZED_OK;
    if (!cells || status != MAZED_OK) {
        return status;
    }
    grid->has_fences = true;
    bar_exits(grid, first, blocks == MAZED_BLOCKS_IN ? 0 : cells, side);
    bar_entries(grid, first, blocks == MAZED_BLOCKS_OUT ? 0 : cells, side);
    return MAZED_OK;
}

void grid_unfence(MazedGrid *grid, Node node, Direction side) {
    plane_clear_bits(grid->barred + world_plane_start(grid, side), node, 1);
    plane_clear_bits(grid->barred + world_plane_start(grid, direction_opposite(side)),
                     node + direction_offset(grid, side), 1);
}

/* It takes its cells as grid_fence_bits() does. */
static MazedStatus add_one_way_bits(MazedGrid *grid, Node first, uint64_t cells,
                                    Direction direction) {
    if (!cells) {
        return MAZED_OK;
    }
    MazedStatus status = grid_make_planes(grid, GRID_BARRED);
    if (status == MAZED_OK) {
        status = grid_make_planes(grid, GRID_ONE_WAY);
    }
    if (status != MAZED_OK) {
        return status;
    }
    plane_set_bits(grid->one_way + world_plane_start(grid, direction), first, cells);
    bar_exits(grid, first, cells, direction_opposite(direction));
    bar_entries(grid, first, cells, direction);
    return MAZED_OK;
}

/* Fences one side of each cell, or with no `blocks` makes it the cell's one way. */
static MazedStatus mark_area(MazedGrid *grid, MazedArea area, Direction side,
                             const MazedBlocks *blocks) {
    MazedStatus status = MAZED_OK;
    for (int32_t row = area.low.row; row <= area.high.row; row++) {
        Node node = grid_node(grid, (MazedCell){row, area.low.col});
        Node last = node + area.high.col - area.low.col;
        for (; node <= last && status == MAZED_OK; node += 64) {
            uint64_t cells = bits_up_to(node, last);
            status = blocks ? grid_fence_bits(grid, node, cells, side, *blocks)
                            : add_one_way_bits(grid, node, cells, side);
        }
    }
    return status;
}

MazedStatus mazed_grid_fence(MazedGrid *grid, MazedArea area, unsigned sides, MazedBlocks blocks) {
    if (!grid || !grid_contains_area(grid, area) || sides > ALL_SIDES ||
        (unsigned)blocks > MAZED_BLOCKS_OUT) {
        return MAZED_INVALID_ARGUMENT;
    }
    MazedStatus status = MAZED_OK;
    for (; sides && status == MAZED_OK; sides &= sides - 1) {
        status = mark_area(grid, area, (Direction)__builtin_ctz(sides), &blocks);
    }
    return status;
}

MazedStatus mazed_grid_one_way(MazedGrid *grid, MazedArea area, MazedSide direction) {
    if (!grid || !grid_contains_area(grid, area) || (unsigned)direction > MAZED_LEFT ||
        __builtin_popcount(direction) != 1) {
        return MAZED_INVALID_ARGUMENT;
    }
    return mark_area(grid, area, (Direction)__builtin_ctz(direction), NULL);
}

MazedStatus mazed_grid_set_wrap(MazedGrid *grid, MazedWrap wrap) {
    if (!grid || (unsigned)wrap > MAZED_WRAP_BOTH) {
        return MAZED_INVALID_ARGUMENT;
    }
    grid->wrap = wrap;
    return MAZED_OK;
}

MazedStatus mazed_grid_set_hex(MazedGrid *grid, MazedHex hex) {
    if (!grid || (unsigned)hex > MAZED_HEX_EVEN_Q) {
        return MAZED_INVALID_ARGUMENT;
    }
    grid->hex = hex;
    return MAZED_OK;
}

MazedStatus mazed_grid_set_clearance(MazedGrid *grid, MazedClearance clearance) {
    if (!grid || !(clearance.radius >= 0 && clearance.radius <= MAZED_MAX_COST) ||
        !(clearance.distance >= 0 && clearance.distance <= MAZED_MAX_COST) ||
        !(clearance.cost >= 0 && clearance.cost <= MAZED_MAX_COST)) {
        return MAZED_INVALID_ARGUMENT;
    }
    grid->clearance = clearance_normalised(clearance);
    return MAZED_OK;
}

bool grid_is_fenced(const MazedGrid *grid, Node from, Direction direction) {
    if (!grid->has_fences || !grid_bars(grid, from, direction)) {
        return false;
    }
    Node to = from + direction_offset(grid, direction);
    Direction back = direction_opposite(direction);
    bool is_oncoming = grid_is_one_way(grid, from, back) || grid_is_one_way(grid, to, back);
    bool is_along = grid_is_one_way(grid, from, direction) || grid_is_one_way(grid, to, direction);
    return !is_oncoming || (!is_along && grid_bars(grid, to, back));
}

bool grid_bars_both_ways(const MazedGrid *grid) {
    for (Direction way = DOWN; way <= RIGHT && grid->barred; way++) {
        Node offset = direction_offset(grid, way);
        const uint64_t *there = barred_plane(grid, way);
        const uint64_t *back = barred_plane(grid, direction_opposite(way));
        for (Node node = 0; node < grid->node_count - offset; node += 64) {
            if (there[node >> 6] != plane_bits(back, node + offset)) {
                return false;
            }
        }
    }
    return true;
}
