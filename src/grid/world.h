/* Fences, one-way areas and wrapped edges, as a grid keeps them: a plane of bits for each straight
 * Direction.
 *
 *     barred     the move from this node in that direction may not be made, for whatever reason
 *     one_way    this node lies in an area whose traffic goes that way; kept to be shown and stored
 *
 * A move into the grid from outside is barred at the border node that it would come from, so the
 * planes mean the same with and without wrap, and an outline's fences keep their gaps. */
#ifndef MAZED_GRID_WORLD_H
#define MAZED_GRID_WORLD_H

#include "grid/moves.h"

/* No fences, one-way areas, links, wrap or hexagons. */
static inline bool grid_is_plain(const MazedGrid *grid) {
    return !grid->barred && !grid->links && !grid->wrap && !grid->hex;
}

static inline size_t world_plane_start(const MazedGrid *grid, Direction direction) {
    return direction * (grid_word_count(grid) + GRID_GUARD_WORDS) + GRID_GUARD_WORDS;
}

/* These two need the grid to have the block. */

static inline const uint64_t *barred_plane(const MazedGrid *grid, Direction direction) {
    return grid->barred + world_plane_start(grid, direction);
}

static inline const uint64_t *one_way_plane(const MazedGrid *grid, Direction direction) {
    return grid->one_way + world_plane_start(grid, direction);
}

/* Whether the straight move from `from`, which may be just outside the grid, is barred. */
static inline bool grid_bars(const MazedGrid *grid, Node from, Direction direction) {
    return grid->barred && plane_has(barred_plane(grid, direction), from);
}

static inline bool grid_is_one_way(const MazedGrid *grid, Node node, Direction direction) {
    return grid->one_way && plane_has(one_way_plane(grid, direction), node);
}

/* Whether a fence bars that move. One that a one-way area makes idle counts only if it blocks both
 * ways. */
bool grid_is_fenced(const MazedGrid *grid, Node from, Direction direction);

/* Whether every straight move is barred both ways or neither. */
bool grid_bars_both_ways(const MazedGrid *grid);

/* Fences up to 64 cells of one row, with `first` in bit 0. */
MazedStatus grid_fence_bits(MazedGrid *grid, Node first, uint64_t cells, Direction side,
                            MazedBlocks blocks);

/* Clears that side of a cell both ways. The grid owns its fences, and has no one-way area. */
void grid_unfence(MazedGrid *grid, Node node, Direction side);

/* Makes sure that the grid has the block of GRID_BARRED or GRID_ONE_WAY, and owns it. */
MazedStatus grid_make_planes(MazedGrid *grid, GridPart part);

/* The API's names. The first of each is NULL. */
extern const char *const WRAP_NAMES[MAZED_WRAP_BOTH + 1];
extern const char *const HEX_NAMES[MAZED_HEX_EVEN_Q + 1];

#endif
