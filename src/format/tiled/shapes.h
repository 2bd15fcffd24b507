/* Where objects and the collision shapes of tiles lie, as the editor draws them. */
#ifndef MAZED_FORMAT_TILED_SHAPES_H
#define MAZED_FORMAT_TILED_SHAPES_H

#include "format/tiled/level.h"
#include "format/tiled/raster.h"

/* Whether the tile has a collision shape. Points are none, and nor is a shape whose wall property
 * is false. */
bool tile_has_shapes(Level *level, Tile tile);

/* These append the Bounds of the cells in `window` whose centres are covered. */

/* The collision shapes of a tile that is placed on the cell (x, y) of a layer. An open
 * polyline is refused, unless it is settled otherwise whether the tile is a wall. */
bool shapes_cover_tile(Level *level, uint32_t id_and_flips, bool is_settled, const Layer *layer,
                       int64_t x, int64_t y, Bounds window, Buffer *runs);

/* The whole object if it is a wall, and else the collision shapes of its tile. */
bool shapes_cover_object(Level *level, const LevelObject *object, bool is_wall, Bounds window,
                         Buffer *runs);

#endif
