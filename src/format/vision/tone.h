/* The two tones of a drawing, dark and bright: one is its walls and the other its floor.
 *
 * They are measured where rows and columns turn from darker to brighter and back. That counts
 * strokes, not areas, so neither a margin nor the thinness of the walls has any weight. */
#ifndef MAZED_FORMAT_VISION_TONE_H
#define MAZED_FORMAT_VISION_TONE_H

#include "format/picture/image.h"
#include "format/vision/bitmap.h"

/* The levels that one tone's strokes reach. Thin ones fall far short of black or white. */
typedef struct {
    int strong; /* a tenth of them go further */
    int usual;  /* half of them do */
    int faint;  /* three quarters do */
    Rgba colour;
} Tone;

typedef struct {
    uint8_t *smoothed;     /* the levels without their grain; NULL if they have none */
    const uint8_t *levels; /* those, or else the image's */
    Tone dark;
    Tone bright;
    bool is_blank;    /* it has no strokes, so both tones are its one colour */
    bool is_crisp;    /* nothing is smoothed or blurred: a few exact levels are all of it */
    bool is_two_tone; /* nearly all of it is close to one of the tones, unlike a photo of a scene */
} Tones;

/* The caller frees `smoothed`. */
Tones tones_measure(Analysis *analysis, const Image *image);

#endif
