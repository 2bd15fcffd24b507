/* Ways of turning a picture into greys in which walls are dark and the floor is bright. */
#ifndef MAZED_FORMAT_VISION_TONE_H
#define MAZED_FORMAT_VISION_TONE_H

#include "format/picture/image.h"
#include "format/vision/bitmap.h"

typedef enum {
    TONE_BRIGHTNESS,
    TONE_NEGATIVE,   /* for bright walls on a dark ground */
    TONE_PAPER,      /* likeness to the colour of the margin, for walls of any other colours */
    TONE_COLOURLESS, /* strong colours are bright, for a maze that has been drawn upon */
    TONE_EVEN_LIGHT, /* brightness relative to the paper nearby, for photographs */
    TONE_SMOOTH,     /* the mean of 3 by 3 pixels, for grain and dithering */
} Tone;

/* A level for each pixel. Free it with tone_free(). */
const uint8_t *tone_levels(Analysis *analysis, const Image *image, Tone tone);
void tone_free(const Image *image, const uint8_t *levels);

/* How dark walls are at their darkest, and corridors at their brightest. Where lines are thin or
 * blurred, these are far from black and white. */
typedef struct {
    int wall;       /* the median */
    int faint_wall; /* a quarter are fainter still */
    int floor;
    bool is_uneven; /* the floor is much dimmer in some places than in others */
    bool is_grainy; /* most of the lows are close together, and far paler than the darkest */
} Contrast;

/* False if the picture is blank. */
bool tone_contrast(const Image *image, const uint8_t *levels, Contrast *contrast);

/* The median colour of the border, lying on white. */
Rgba tone_margin_colour(const Image *image);

#endif
