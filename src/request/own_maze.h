/* Reading the maze that comes with a request, as a file or in JSON. */
#ifndef MAZED_REQUEST_OWN_MAZE_H
#define MAZED_REQUEST_OWN_MAZE_H

#include "request/hints/hints.h"

/* Fills the map's `own_maze`. An end that is given by its value becomes a mark of the maze, and
 * leaves the call's fields. `missing` receives the ends that are still to be found. */
bool own_maze_read(Call *call, bool ends_matter, MissingEnds *missing);

#endif
