/* A shortest route through pixels hugs the walls. To be followed by eye, it is drawn along the
 * middle of the same corridors. */
#ifndef MAZED_RENDER_CENTRE_LINE_H
#define MAZED_RENDER_CENTRE_LINE_H

#include "render/layout.h"
#include "render/render.h"

/* These need the scene to have a route. */

bool centre_line_suits(const Scene *scene);

/* Fills an empty buffer with Points. The caller frees it, after a failure too. */
MazedStatus centre_line_of(const Scene *scene, const MazedStop *stop, Buffer *line);

/* Where an end or a stop is shown: on its cell, unless that is at the very edge of the picture. */
Point centre_line_anchor(const Scene *scene, MazedCell cell);

#endif
