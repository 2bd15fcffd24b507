/* A global tile id of the Tiled editor. Its top four bits say how the tile is flipped. */
#ifndef MAZED_FORMAT_TILE_ID_H
#define MAZED_FORMAT_TILE_ID_H

#include <stdint.h>

#define TILE_ID_MASK UINT32_C(0x0fffffff)
#define TILE_FLIPS_X UINT32_C(0x80000000)
#define TILE_FLIPS_Y UINT32_C(0x40000000)
#define TILE_SWAPS_AXES UINT32_C(0x20000000) /* on a hexagonal map, a turn of 60 degrees */
#define TILE_TURNS_120 UINT32_C(0x10000000)  /* only on a hexagonal map */

#endif
