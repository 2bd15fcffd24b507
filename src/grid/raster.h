/* Rows of bits, whoever owns them: a grid's plane or a picture's bitmap. The geometry that is
 * common to both works on these, a word at a time. */
#ifndef MAZED_GRID_RASTER_H
#define MAZED_GRID_RASTER_H

#include <endian.h>

#include "base/buffer.h"
#include "base/stop.h"
#include "grid/box.h"
#include "grid/grid.h"

/* Bit n is bit n % 64 of word n / 64, and a cell is bit `origin + row * pitch + col`. */
typedef struct {
    uint64_t *words; /* borrowed */
    int64_t origin;
    int64_t pitch;
    Box box; /* no cell outside it is read or written */
} Raster;

/* A function that takes a const Raster does not write to the plane. */
static inline Raster raster_of_plane(const MazedGrid *grid, const uint64_t *plane) {
    return (Raster){(uint64_t *)plane,
                    grid->pitch + 1,
                    grid->pitch,
                    {{0, 0}, {grid->rows - 1, grid->cols - 1}}};
}

static inline int64_t raster_row_start(const Raster *raster, int32_t row) {
    return raster->origin + row * raster->pitch;
}

/* The first column from `col` on, and before `end`, whose bit is `value`; or else `end`. */
static inline int32_t raster_find(const Raster *raster, int32_t row, int32_t col, int32_t end,
                                  bool value) {
    int64_t start = raster_row_start(raster, row);
    uint64_t flips = value ? 0 : UINT64_MAX;
    for (int64_t at = start + col; at < start + end; at = (at | 63) + 1) {
        uint64_t bits = (raster->words[at >> 6] ^ flips) >> (at & 63);
        if (bits) {
            int64_t found = at + __builtin_ctzll(bits) - start;
            return found < end ? (int32_t)found : end;
        }
    }
    return end;
}

/* The last column before `col`, and from `first` on, whose bit is `value`; or else `first` - 1. */
static inline int32_t raster_find_back(const Raster *raster, int32_t row, int32_t col,
                                       int32_t first, bool value) {
    int64_t start = raster_row_start(raster, row);
    uint64_t flips = value ? 0 : UINT64_MAX;
    for (int64_t at = start + col - 1; at >= start + first; at = (at & ~63) - 1) {
        uint64_t bits = (raster->words[at >> 6] ^ flips) << (63 - (at & 63));
        if (bits) {
            int64_t found = at - __builtin_clzll(bits) - start;
            return found >= first ? (int32_t)found : first - 1;
        }
    }
    return first - 1;
}

/* The cells of a row from `first` up to, but not including, `end`. */
typedef struct {
    int32_t row;
    int32_t first;
    int32_t end;
} RasterRun;

static inline void raster_put(Raster *raster, RasterRun run, bool value) {
    int64_t start = raster_row_start(raster, run.row);
    for (int64_t at = start + run.first, end = start + run.end; at < end; at = (at | 63) + 1) {
        uint64_t bits = UINT64_MAX >> (end - at < 64 ? 64 - (end - at) : 0) << (at & 63);
        uint64_t *word = &raster->words[at >> 6];
        *word = value ? *word | bits : *word & ~bits;
    }
}

/* Packs 64 flags, each 0 or 1, with the first in bit 0. */
static inline uint64_t bits_of_flags(const uint8_t flags[64]) {
    uint64_t bits = 0;
    for (int i = 0; i < 64; i += 8) {
        uint64_t eight;
        memcpy(&eight, flags + i, sizeof eight);
        bits |= le64toh(eight) * UINT64_C(0x0102040810204080) >> 56 << i;
    }
    return bits;
}

/* A connected set of cells. */
typedef struct {
    MazedCell seed;
    Box box;
    uint32_t area;
    uint32_t runs; /* along rows; many for an intricate shape, whatever its thickness */
} Region;

typedef enum { JOIN_SIDES, JOIN_CORNERS } Joining;

typedef struct {
    Joining joining;
    Raster *into;  /* gains the cells that are taken; may be NULL */
    Buffer *stack; /* scratch, which is left empty on success */
    StopMeter *meter;
} FloodFill;

/* Clears the region of set cells that holds `seed`. It is empty if `seed` is clear. */
MazedStatus raster_take_region(Raster *raster, MazedCell seed, FloodFill fill, Region *region);

#endif
