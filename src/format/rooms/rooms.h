/* A line drawing as a maze: its rooms are the cells, and its lines are fences. */
#ifndef MAZED_FORMAT_ROOMS_ROOMS_H
#define MAZED_FORMAT_ROOMS_ROOMS_H

#include "format/rooms/lattice.h"

bool rooms_read(Lattice *lattice);

#endif
