/* The fields for robots: where a map lies, how points are written, and how far the mover keeps from
 * walls. */
#ifndef MAZED_REQUEST_ROBOT_H
#define MAZED_REQUEST_ROBOT_H

#include "request/call.h"

/* Sets the map's coordinates from `frame` and `coordinates`, and reads `snap`. It comes before
 * any point is read. */
bool read_coordinates(Call *call);

/* Once all is read: a hint if points or distances look meant in the frame's units. */
void hint_at_units(Call *call);

/* `radius` and `clearance`. What the request leaves out stays as the grid has it. */
bool read_clearance(Call *call, MazedGrid *grid);

/* A member, after a comma, if there is a frame. */
void write_frame(Buffer *out, Frame frame);

/* Members for the map's frame, radius and clearance, each after a comma, if it has them. */
void write_robot_fields(Buffer *out, const RequestMap *map);

/* Moves the cells as `snap` allows. */
bool snap_list(Call *call, const MazedMap *map, MazedCellList *list);

/* With `snap`, a member that says where they now are, after a comma. */
MazedStatus write_snapped(Buffer *out, const Call *call, const char *name, MazedCells cells);

#endif
