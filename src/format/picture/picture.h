/* What is kept of a maze's picture, to draw the answer on and to explain a failure. */
#ifndef MAZED_FORMAT_PICTURE_PICTURE_H
#define MAZED_FORMAT_PICTURE_PICTURE_H

#include "format/picture/image.h"
#include "mazed/grid.h"

/* Start it as {0}, and free its image. It stays so if the maze came from no picture. */
typedef struct Picture {
    Image image;
    bool is_read_as_cells; /* on request, so that no colour has a meaning */
    bool floor_is_dark;
    int32_t corridor;       /* its usual width in pixels, if the picture shows a maze; else 0 */
    const char *ends;       /* what they are, in words, if both were found in it; else NULL */
    bool ends_are_openings; /* so that neither is more of a source than the other */
    char found[256];        /* what it shows, in words, if that is no ends; else empty */
} Picture;

#endif
