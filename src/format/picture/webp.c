/* Still WebP pictures, lossy or lossless, through libwebp. */
#include <stdlib.h>
#include <webp/decode.h>

#include "base/memory.h"
#include "format/picture/decoder.h"

enum {
    BYTES_PER_STEP = 1 << 15, /* of the file, between two looks at the deadline */
    /* The library holds only a few blocks this small, and 1.2.4 crashes if one is refused. */
    UNCOUNTED_BYTES = 1024,
};

/* A small file can ask for hundreds of megabytes of Huffman tables, and nothing in its header
 * tells. libwebp has no hook for an allocator, but gets all its memory through two functions that
 * it exports. The dynamic linker prefers these definitions, which ask the budget first. */
#define OVERRIDES_LIBRARY __attribute__((visibility("default"), used))
OVERRIDES_LIBRARY void *WebPSafeMalloc(uint64_t count, size_t size);
OVERRIDES_LIBRARY void *WebPSafeCalloc(uint64_t count, size_t size);

/* The thread's decoding. The library reports some refusals as invalid or missing data. */
static _Thread_local struct {
    Decoding *decoding;
    bool was_refused;
} current;

static bool may_allocate(uint64_t count, size_t size) {
    size_t bytes;
    return !__builtin_mul_overflow(count, size, &bytes) &&
           (bytes <= UNCOUNTED_BYTES || decoding_reserve(current.decoding, bytes));
}

static void *noted(void *block) {
    current.was_refused |= !block;
    return block;
}

void *WebPSafeMalloc(uint64_t count, size_t size) {
    return noted(may_allocate(count, size) ? reallocarray(NULL, count, size) : NULL);
}

void *WebPSafeCalloc(uint64_t count, size_t size) {
    return noted(may_allocate(count, size) ? calloc(count, size) : NULL);
}

static bool check(Decoding *decoding, VP8StatusCode status) {
    bool is_short = status == VP8_STATUS_SUSPENDED || status == VP8_STATUS_NOT_ENOUGH_DATA;
    if (status == VP8_STATUS_OUT_OF_MEMORY || current.was_refused) {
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
    size_t size = 0;
    while (ok && status == VP8_STATUS_SUSPENDED && !current.was_refused && size < span_size(file)) {
        /* Until it has all the tables, the library starts anew each time. Doubling keeps that
         * linear. */
        int rows_done = 0;
        WebPIDecGetRGB(decoder, &rows_done, NULL, NULL, NULL);
        size = span_size(span_head(file, size + BYTES_PER_STEP + (rows_done > 0 ? 0 : size)));
        status = WebPIUpdate(decoder, (const uint8_t *)file.at, size);
        ok = decoding_go_on(decoding, BYTES_PER_STEP);
    }
    WebPIDelete(decoder);
    return ok && check(decoding, status);
}

bool webp_decode(Decoding *decoding, Span file) {
    WebPBitstreamFeatures features;
    current.decoding = decoding;
    current.was_refused = false;
    if (!check(decoding, WebPGetFeatures((const uint8_t *)file.at, span_size(file), &features))) {
        return false;
    }
    if (features.has_animation) {
        return problem_fail(decoding->problem, PROBLEM_UNREADABLE_FILE,
                            "This WebP is an animation. Save one frame of it.");
    }
    size_t rows = (size_t)features.height;
    size_t cols = (size_t)features.width;
    if (!decoding_start(decoding, rows, cols)) {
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
