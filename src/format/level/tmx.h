/* Tiled's XML: maps (.tmx) and tilesets (.tsx). */
#ifndef MAZED_FORMAT_LEVEL_TMX_H
#define MAZED_FORMAT_LEVEL_TMX_H

#include "format/level/level.h"

/* Whether it is XML with a <map> or a <tileset> near its start. */
bool tmx_is_tiled(Span text);

bool tmx_read(Span text, const ReadOptions *options, Maze *maze, Problem *problem);

/* Adds the tile properties of a tileset's own file. */
bool tmx_add_tileset(Level *level, size_t tileset, Span text);

#endif
