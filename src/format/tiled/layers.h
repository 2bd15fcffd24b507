/* Which layers of a level count, and as what. */
#ifndef MAZED_FORMAT_TILED_LAYERS_H
#define MAZED_FORMAT_TILED_LAYERS_H

#include "format/tiled/level.h"

typedef enum { ROLE_IGNORED, ROLE_FLOOR, ROLE_WALLS } LayerRole;

/* Fills `roles`, a LayerRole for each layer. Refuses a name that only an image has, or nothing. */
bool layers_assign_roles(Level *level, uint8_t roles[LEVEL_MOST_LAYERS]);

#endif
