/* The fields that say how a Tiled map is read. */
#ifndef MAZED_REQUEST_LEVEL_READ_H
#define MAZED_REQUEST_LEVEL_READ_H

#include "format/level_options.h"
#include "request/call.h"

/* The names are borrowed from the request. Call level_options_free() in any case. */
bool read_level_options(Call *call, LevelOptions *options);
void level_options_free(LevelOptions *options);

/* Refuses these fields once the maze has turned out to be no Tiled map. */
bool check_level_fields_apply(Call *call);

#endif
