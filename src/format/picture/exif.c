/* The orientation in a picture's Exif block, through libexif. */
#include <libexif/exif-data.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "format/picture/decoder.h"

enum {
    LARGEST_BLOCK = 1 << 16, /* the library reads no further */
    /* It copies each entry's data, and thousands of entries may all claim the whole block. */
    MOST_COPIED = 16 * LARGEST_BLOCK,
};

/* The library's hooks have no context, and it does not tell a failed allocation from a missing tag.
 */
static _Thread_local struct {
    size_t copied;
    bool lacked_memory;
} usage;

static void *exif_alloc(ExifLong size) {
    usage.copied += size;
    if (usage.copied > MOST_COPIED) {
        return NULL;
    }
    void *block = memory_zeroed(size, 1);
    usage.lacked_memory |= !block;
    return block;
}

static void *exif_resize(void *block, ExifLong size) {
    block = memory_resize(block, size, 1);
    usage.lacked_memory |= !block;
    return block;
}

static int orientation_in(ExifData *exif) {
    ExifEntry *entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    if (!entry || entry->format != EXIF_FORMAT_SHORT || !entry->data || entry->size < 2) {
        return 1;
    }
    int orientation = exif_get_short(entry->data, exif_data_get_byte_order(exif));
    return orientation >= 1 && orientation <= 8 ? orientation : 1;
}

bool decoding_read_exif(Decoding *decoding, Span tiff) {
    tiff = span_head(tiff, LARGEST_BLOCK);
    Buffer block = {0};
    buffer_append(&block, EXIF_SIGNATURE, sizeof EXIF_SIGNATURE);
    buffer_append(&block, tiff.at, span_size(tiff));
    usage.copied = 0;
    usage.lacked_memory = block.failed;
    ExifMem *memory = exif_mem_new(exif_alloc, exif_resize, memory_free);
    ExifData *exif = block.failed ? NULL : exif_data_new_mem(memory);
    if (exif) {
        exif_data_unset_option(exif, EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
        exif_data_load_data(exif, (const uint8_t *)block.data, (unsigned)block.size);
        decoding->orientation = orientation_in(exif);
        exif_data_unref(exif);
    }
    exif_mem_unref(memory);
    buffer_free(&block);
    if (usage.lacked_memory) {
        return problem_no_memory(decoding->problem);
    }
    return usage.copied <= MOST_COPIED ||
           decoding_fail_as_damaged(decoding, "its Exif entries overlap");
}
