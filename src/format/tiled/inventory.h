/* Lists of what a level has, for the errors that ask the user to choose among it. */
#ifndef MAZED_FORMAT_TILED_INVENTORY_H
#define MAZED_FORMAT_TILED_INVENTORY_H

#include "format/tiled/level.h"

/* Adds the names of the layers to the level's problem. */
void inventory_advise_on_layers(const Level *level);

/* The missing_field of a level in which nothing says what a wall is. */
bool inventory_ask_for_walls(Level *level);

#endif
