/* Decoded pictures: PNG, JPEG, GIF, BMP, WebP and PGM. Samples are taken as they are stored. Gamma
 * and colour profiles are skipped, so that a threshold means what a paint program shows. */
#ifndef MAZED_FORMAT_PICTURE_IMAGE_H
#define MAZED_FORMAT_PICTURE_IMAGE_H

#include <stdint.h>

#include "base/memory.h"
#include "base/problem.h"
#include "base/span.h"
#include "grid/box.h"

typedef enum { IMAGE_PNG, IMAGE_JPEG, IMAGE_GIF, IMAGE_BMP, IMAGE_WEBP, IMAGE_PGM } ImageFormat;

typedef struct {
    uint8_t red;
    uint8_t green;
    uint8_t blue;
    uint8_t alpha; /* 255 is opaque */
} Rgba;

/* Start it as {0}. Pixels lie row by row, the right way up. */
typedef struct {
    ImageFormat format;
    int32_t rows;
    int32_t cols;
    uint8_t *levels; /* brightness, lying on white */
    Rgba *colours;   /* NULL if they were not wanted, or all are opaque greys */
} Image;

typedef struct {
    size_t max_pixels; /* checked before any is decoded */
    bool wants_colours;
    const MazedStop *stop;
} ImageOptions;

/* Whether the file opens as one of the formats does. */
bool image_is_picture(Span file);

/* The caller frees `image`, after a failure too. */
bool image_decode(Span file, const ImageOptions *options, Image *image, Problem *problem);

static inline void image_free(Image *image) {
    memory_free(image->levels);
    memory_free(image->colours);
    *image = (Image){0};
}

static inline size_t image_pixel_count(const Image *image) {
    return (size_t)image->rows * (size_t)image->cols;
}

static inline size_t image_index(const Image *image, MazedCell cell) {
    return (size_t)cell.row * (size_t)image->cols + (size_t)cell.col;
}

static inline Box image_box(const Image *image) {
    return (Box){{0, 0}, {image->rows - 1, image->cols - 1}};
}

static inline Rgba rgba_grey(uint8_t level) {
    return (Rgba){level, level, level, 255};
}

static inline Rgba image_pixel(const Image *image, size_t index) {
    return image->colours ? image->colours[index] : rgba_grey(image->levels[index]);
}

static inline uint8_t sample_on_white(unsigned sample, unsigned alpha) {
    return (uint8_t)(alpha == 255 ? sample : (sample * alpha + 255 * (255 - alpha) + 127) / 255);
}

static inline Rgba rgba_on_white(Rgba pixel) {
    return (Rgba){sample_on_white(pixel.red, pixel.alpha),
                  sample_on_white(pixel.green, pixel.alpha),
                  sample_on_white(pixel.blue, pixel.alpha), 255};
}

/* Luma as in ITU-R BT.601, lying on white. */
static inline uint8_t rgba_level(Rgba pixel) {
    return sample_on_white((299U * pixel.red + 587U * pixel.green + 114U * pixel.blue + 500) / 1000,
                           pixel.alpha);
}

static inline int rgba_brightest_channel(Rgba pixel) {
    int higher = pixel.red > pixel.green ? pixel.red : pixel.green;
    return higher > pixel.blue ? higher : pixel.blue;
}

/* The largest channel less the smallest: 0 for a grey. */
static inline int rgba_chroma(Rgba pixel) {
    int lower = pixel.red < pixel.green ? pixel.red : pixel.green;
    return rgba_brightest_channel(pixel) - (lower < pixel.blue ? lower : pixel.blue);
}

#endif
