/* A fleet's plans as an SVG animation that needs no script. */
#ifndef MAZED_RENDER_ANIMATION_H
#define MAZED_RENDER_ANIMATION_H

#include "base/buffer.h"
#include "mazed/fleet.h"

/* `svg` holds render_scene()'s picture of the grid, and the agents are added to it. Unless the
 * fleet was solved, they stand still. */
void animate_fleet(const MazedGrid *grid, const MazedFleetQuery *query,
                   const MazedFleetResult *result, Buffer *svg);

#endif
