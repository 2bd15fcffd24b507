/* The fields that say how a Tiled map is read. */
#ifndef MAZED_API_MAZE_LEVEL_READ_H
#define MAZED_API_MAZE_LEVEL_READ_H

#include "api/call.h"
#include "format/level/options.h"

/* The names are borrowed from the request. Call level_options_free() in any case. */
bool read_level_options(ApiCall *call, LevelOptions *options);
void level_options_free(LevelOptions *options);

/* Refuses these fields once the maze has turned out to be no Tiled map. */
bool check_level_fields_apply(ApiCall *call);

#endif
