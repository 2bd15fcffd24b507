/* The tiles of a chunk, from CSV or base64, with zlib, gzip or zstd. */
#ifndef MAZED_FORMAT_TILED_TILE_DATA_H
#define MAZED_FORMAT_TILED_TILE_DATA_H

#include <endian.h>

#include "format/tile_id.h"
#include "format/tiled/level.h"

/* Start it as {0}; one serves any number of chunks. */
typedef struct {
    Buffer ids; /* four bytes each, the lowest first */
    Buffer packed;
} TileData;

/* Refuses a level whose chunks claim more than may be inflated, before any is. */
bool tile_data_check_size(Level *level);

/* On success it holds exactly the chunk's tiles, row after row. */
bool tile_data_decode(Level *level, const Chunk *chunk, TileData *data);

static inline size_t tile_data_count(const TileData *data) {
    return data->ids.size / sizeof(uint32_t);
}

/* The global id with its flips. */
static inline uint32_t tile_data_at(const TileData *data, size_t index) {
    uint32_t id;
    memcpy(&id, data->ids.data + index * sizeof id, sizeof id);
    return le32toh(id);
}

static inline void tile_data_free(TileData *data) {
    buffer_free(&data->ids);
    buffer_free(&data->packed);
}

#endif
