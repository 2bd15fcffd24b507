/* Reading the fields that give a grid its world: fences, one_way, links, wrap, hex, radius and
 * clearance. */
#ifndef MAZED_REQUEST_WORLD_READ_H
#define MAZED_REQUEST_WORLD_READ_H

#include "request/call.h"

/* Adds them to `grid`, whose cells are those of the map's coordinates. */
bool read_world(Call *call, MazedGrid *grid);

#endif
