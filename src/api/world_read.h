/* Reading the fields that give a grid its world: fences, one_way, links, wrap and hex. */
#ifndef MAZED_API_WORLD_READ_H
#define MAZED_API_WORLD_READ_H

#include "api/call.h"

/* Adds them to `grid`, whose cells are those of the map's coordinates. */
bool read_world(ApiCall *call, MazedGrid *grid);

/* unsupported_combination, pointing at the first of two fields. It is false. */
bool refuse_together(ApiCall *call, const char *field, const char *other);

#endif
