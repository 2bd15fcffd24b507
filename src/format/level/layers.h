/* Which layers of a level count, and words about them for errors. */
#ifndef MAZED_FORMAT_LEVEL_LAYERS_H
#define MAZED_FORMAT_LEVEL_LAYERS_H

#include "format/level/level.h"

typedef enum { ROLE_IGNORED, ROLE_FLOOR, ROLE_WALLS } LayerRole;

/* Fills `roles`, a LayerRole for each layer. Refuses a name that no tile layer or group has. */
bool layers_assign_roles(Level *level, uint8_t roles[LEVEL_MOST_LAYERS]);

/* The missing_field of a level in which nothing says what a wall is. */
bool layers_refuse_unexplained(Level *level);

#endif
