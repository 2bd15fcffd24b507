/* What the decoders behind image_decode() share. Each learns the size, calls decoding_start(),
 * and puts rows. A call that returns false has described the problem. */
#ifndef MAZED_FORMAT_PICTURE_DECODER_H
#define MAZED_FORMAT_PICTURE_DECODER_H

#include "format/picture/image.h"

typedef struct {
    const ImageOptions *options;
    const char *format_name; /* for messages */
    Image *image;
    Problem *problem;
    StopMeter meter;
    int orientation;  /* as Exif numbers it, from 1 to 8; set it before the start */
    size_t reserved;  /* bytes, released when the decoder returns */
    ptrdiff_t origin; /* a stored pixel goes to origin + row * row_stride + col * col_stride */
    ptrdiff_t row_stride;
    ptrdiff_t col_stride;
    Rgba palette[256]; /* at first, the greys */
    uint8_t palette_levels[256];
    bool palette_has_colours;
} Decoding;

/* `count` pixels of a stored row: every `step`th, from `first_col`. */
typedef struct {
    size_t row;
    size_t first_col;
    size_t step;
    size_t count;
} PixelRun;

static inline PixelRun whole_row(size_t row, size_t cols) {
    return (PixelRun){row, 0, 1, cols};
}

/* Makes the image, all white; or fails with empty_maze or too_large before spending memory. */
bool decoding_start(Decoding *decoding, size_t rows, size_t cols);

/* What stands before Exif data in a JPEG, with the literal's own zero. */
#define EXIF_SIGNATURE "Exif\0"

/* Sets the orientation from Exif data, which starts as a TIFF file does. */
bool decoding_read_exif(Decoding *decoding, Span tiff);

/* Counts memory that a library will allocate without telling. */
bool decoding_reserve(Decoding *decoding, size_t bytes);

/* Counts work against the deadline. Putting pixels does so itself. */
bool decoding_go_on(Decoding *decoding, size_t work);

void decoding_describe_damage(Decoding *decoding, const char *reason);

static inline bool decoding_fail_as_damaged(Decoding *decoding, const char *reason) {
    decoding_describe_damage(decoding, reason);
    return false;
}

void decoding_set_palette(Decoding *decoding, uint8_t index, Rgba colour);
bool decoding_put_indices(Decoding *decoding, PixelRun run, const uint8_t *indices);
bool decoding_put_colours(Decoding *decoding, PixelRun run, const Rgba *colours);

/* A sample from 0 to `maximum` as one from 0 to 255. */
static inline uint8_t sample_scaled(size_t sample, size_t maximum) {
    return (uint8_t)((sample * 255 + maximum / 2) / maximum);
}

bool bmp_decode(Decoding *decoding, Span file);
bool gif_decode(Decoding *decoding, Span file);
bool jpeg_decode(Decoding *decoding, Span file);
bool pgm_decode(Decoding *decoding, Span file);
bool png_decode(Decoding *decoding, Span file);
bool webp_decode(Decoding *decoding, Span file);

#endif
