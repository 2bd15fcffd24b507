/* A grid's world as the fields that would give it. Each writes members of an open object, with a
 * comma before each, and leaves out what the grid lacks. */
#ifndef MAZED_REQUEST_WORLD_WRITE_H
#define MAZED_REQUEST_WORLD_WRITE_H

#include "grid/overlays.h"
#include "request/write.h"

/* `wrap` and `hex`. */
void write_world_shape(Buffer *out, const MazedGrid *grid);

/* `frame` and `offset`. */
void write_frame(Buffer *out, Frame frame);

/* Those, `radius` and `clearance`. */
void write_frame_and_clearance(Buffer *out, const Coordinates *coordinates);

/* `fences`, `one_way` and `links`. */
MazedStatus write_world_lists(Buffer *out, const Coordinates *coordinates, const MazedStop *stop);

/* `overlays`, even if there are none. */
void write_overlays(Buffer *out, const Coordinates *coordinates, const MazedOverlays *overlays);

#endif
