/* What is kept of a maze's picture, to draw the answer on and to explain a failure. */
#ifndef MAZED_FORMAT_PICTURE_PICTURE_H
#define MAZED_FORMAT_PICTURE_PICTURE_H

#include "format/picture/image.h"
#include "mazed/grid.h"

/* Start it as {0}, and free its image. It stays so if the maze came from no picture. */
typedef struct Picture {
    Image image;
    /* These are set if the grid is the maze that a person sees in it: */
    int32_t corridor; /* the usual width, in pixels */
    bool floor_is_dark;
    size_t opening_count; /* up to two */
    MazedCell openings[2];
    const char *ends; /* what they are, in words, if both were found in it; else NULL */
} Picture;

#endif
