/* A grid's world as the fields that would give it. Each writes members of an open object, with a
 * comma before each, and leaves out what the grid lacks. */
#ifndef MAZED_REQUEST_WORLD_WRITE_H
#define MAZED_REQUEST_WORLD_WRITE_H

#include "format/profiles.h"
#include "grid/overlays.h"
#include "request/write.h"

/* `wrap` and `hex`. */
void write_world_shape(Buffer *out, const MazedGrid *grid);

/* `frame` and `offset`. */
void write_frame(Buffer *out, Frame frame);

/* `radius` and `clearance`. */
void write_clearance(Buffer *out, const Coordinates *coordinates, MazedClearance clearance);

/* `diagonal`, `diagonal_cost` and `agent_size`, always, and with no comma before the first. */
void write_rules(Buffer *out, MazedRules rules);

/* `fences`, `one_way` and `links`. */
MazedStatus write_world_lists(Buffer *out, const Coordinates *coordinates, const MazedStop *stop);

/* `overlays`, even if there are none. `profiles` are the map's, or NULL. */
void write_overlays(Buffer *out, const Coordinates *coordinates, const Profiles *profiles,
                    const MazedOverlays *overlays);

#endif
