/* One layer of a breadth-first search while it is gathered, 64 cells at a time. Nothing here
 * branches on the cells, as no such branch can be predicted. */
#ifndef MAZED_FLEET_WAVEFRONT_H
#define MAZED_FLEET_WAVEFRONT_H

#include "fleet/graph.h"

typedef struct {
    uint64_t cells;
    uint32_t tile;
} TileCells;

typedef struct {
    uint64_t *cells; /* by tile; all zeros between layers */
    uint32_t *tiles; /* those with cells, and room for one more than all */
    size_t count;
} Wavefront;

static inline void wavefront_add(Wavefront *front, uint32_t tile, uint64_t cells) {
    uint64_t before = front->cells[tile];
    front->cells[tile] = before | cells;
    front->tiles[front->count] = tile;
    front->count += (before == 0) & (cells != 0);
}

/* Adds the cells that `stay`, and those that each of the `moving` sets reaches, going its way. */
static inline void wavefront_spread(Wavefront *front, const FleetTile *tiles, uint32_t tile,
                                    uint64_t stay, const uint64_t moving[STRAIGHT_DIRECTIONS]) {
    const uint64_t first_col = UINT64_C(0x0101010101010101);
    const uint64_t last_col = first_col << 7;
    const uint32_t *beside = tiles[tile].beside;
    wavefront_add(front, tile,
                  stay | moving[DOWN] << 8 | moving[UP] >> 8 | (moving[RIGHT] & ~last_col) << 1 |
                      (moving[LEFT] & ~first_col) >> 1);
    wavefront_add(front, beside[DOWN], moving[DOWN] >> 56);
    wavefront_add(front, beside[RIGHT], (moving[RIGHT] & last_col) >> 7);
    wavefront_add(front, beside[UP], moving[UP] << 56);
    wavefront_add(front, beside[LEFT], (moving[LEFT] & first_col) << 7);
}

/* Removes and returns the cells of the nth tile. Reset the count after the last. */
static inline TileCells wavefront_take(Wavefront *front, size_t nth) {
    uint32_t tile = front->tiles[nth];
    TileCells taken = {front->cells[tile], tile};
    front->cells[tile] = 0;
    return taken;
}

#endif
