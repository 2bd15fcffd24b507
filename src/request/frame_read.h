/* Reading where a map lies and how the request writes its points and distances. */
#ifndef MAZED_REQUEST_FRAME_READ_H
#define MAZED_REQUEST_FRAME_READ_H

#include "request/call.h"

/* Leaves `offset` alone if the field is absent. */
bool read_offset(const Value *field, MazedCell *offset, Problem *problem);

/* Sets the map's coordinates from `offset`, `frame` and `coordinates`, and converts `snap`. It
 * comes before any point is read. */
bool read_coordinates(Call *call);

/* A distance of the request, in cells. */
double distance_in_cells(Call *call, double distance);

/* Once all is read: a hint if points or distances look meant in the frame's units. */
void hint_at_units(Call *call);

#endif
