/* The colours of every picture. They follow Okabe and Ito's set for the colour-blind, and both
 * scales fall steadily in lightness, so that they can be read in grey. */
#ifndef MAZED_RENDER_INK_H
#define MAZED_RENDER_INK_H

#include <stdint.h>

enum { TERRAIN_SHADES = 8, HEAT_SHADES = 40 };

typedef enum {
    INK_OPEN,
    INK_WALL,
    INK_PALE_WALL, /* for large mazes, where dark walls would swallow a thin route */
    INK_BLOCKED,
    INK_ROUTE,
    INK_SMOOTH,
    INK_SOURCE,
    INK_DESTINATION,
    INK_STOP,
    INK_ONE_WAY, /* the ground of such an area */
    INK_ARROW,
    INK_LINK,
    INK_BACKDROP, /* no colour: the pixel of the picture that the maze came in */
    INK_TERRAIN,  /* from cheap to expensive */
    INK_HEAT = INK_TERRAIN + TERRAIN_SHADES, /* from near to far */
    INK_COUNT = INK_HEAT + HEAT_SHADES,
} Ink;

/* As 0xRRGGBB. */
uint32_t ink_colour(Ink ink);

#endif
