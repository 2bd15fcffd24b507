/* Still WebP pictures, lossy or lossless, through libwebp. */
#include <webp/decode.h>

#include "base/memory.h"
#include "format/picture/decoder.h"

enum {
    BYTES_PER_STEP = 1 << 15, /* of the file, between two looks at the deadline */
    TABLE_BYTES = 1 << 18,
    BYTES_PER_COLUMN = 256,
    LOSSY = 1,
};

/* Lossless pixels, and the transparency of lossy ones, are held whole beside the output. */
static size_t library_bytes(const WebPBitstreamFeatures *features) {
    size_t per_pixel = features->format == LOSSY && !features->has_alpha ? 0 : 5;
    return TABLE_BYTES +
           (size_t)features->width * (BYTES_PER_COLUMN + per_pixel * features->height);
}

static bool check(Decoding *decoding, VP8StatusCode status) {
    bool is_short = status == VP8_STATUS_SUSPENDED || status == VP8_STATUS_NOT_ENOUGH_DATA;
    if (status == VP8_STATUS_OUT_OF_MEMORY) {
        return problem_no_memory(decoding->problem);
    }
    return status == VP8_STATUS_OK ||
           decoding_fail_as_damaged(decoding, is_short ? "it is cut short" : "its data is invalid");
}

static bool decode(Decoding *decoding, Span file, Rgba *pixels) {
    const Image *image = decoding->image;
    WebPIDecoder *decoder =
        WebPINewRGB(MODE_RGBA, (uint8_t *)pixels, image_pixel_count(image) * sizeof(Rgba),
                    image->cols * (int)sizeof(Rgba));
    VP8StatusCode status = decoder ? VP8_STATUS_SUSPENDED : VP8_STATUS_OUT_OF_MEMORY;
    bool ok = true;
    for (size_t size = 0; ok && status == VP8_STATUS_SUSPENDED && size < span_size(file);) {
        size = span_size(span_head(file, size + BYTES_PER_STEP));
        status = WebPIUpdate(decoder, (const uint8_t *)file.at, size);
        ok = decoding_go_on(decoding, BYTES_PER_STEP);
    }
    WebPIDelete(decoder);
    return ok && check(decoding, status);
}

bool webp_decode(Decoding *decoding, Span file) {
    WebPBitstreamFeatures features;
    if (!check(decoding, WebPGetFeatures((const uint8_t *)file.at, span_size(file), &features))) {
        return false;
    }
    if (features.has_animation) {
        return problem_fail(decoding->problem, PROBLEM_UNREADABLE_FILE,
                            "This WebP is an animation. Save one frame of it.");
    }
    size_t rows = (size_t)features.height;
    size_t cols = (size_t)features.width;
    if (!decoding_start(decoding, rows, cols) ||
        !decoding_reserve(decoding, library_bytes(&features))) {
        return false;
    }
    Rgba *pixels = memory_alloc(rows * cols, sizeof(Rgba));
    bool ok = pixels ? decode(decoding, file, pixels) : problem_no_memory(decoding->problem);
    for (size_t row = 0; ok && row < rows; row++) {
        ok = decoding_put_colours(decoding, whole_row(row, cols), pixels + row * cols);
    }
    memory_free(pixels);
    return ok;
}
