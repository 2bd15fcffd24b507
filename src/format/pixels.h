/* What PNG and PGM share: a pixel is the value 1 where it is bright, and 0 where it is dark. */
#ifndef MAZED_FORMAT_PIXELS_H
#define MAZED_FORMAT_PIXELS_H

#include "format/readers.h"

/* Starts the builder, or refuses an `open` or `costs` that speaks of other values than 0 and 1. */
bool pixels_start(Reading *reading, size_t rows, size_t cols);

/* Puts a row of brightnesses, from 0 to 255. */
bool pixels_put_row(Reading *reading, int32_t row, const uint8_t *levels, int default_threshold);

/* Marks the ends, if the request names neither and the border has exactly two gaps. */
bool pixels_finish(Reading *reading);

/* A sample from 0 to `maximum` as a brightness. */
static inline uint8_t pixels_level(size_t sample, size_t maximum) {
    return (uint8_t)((sample * 255 + maximum / 2) / maximum);
}

#endif
