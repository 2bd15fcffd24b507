/* JPEG through libjpeg-turbo, turned upright as its Exif block says. */
#include <setjmp.h>
#include <stdio.h>

#include <jerror.h>
#include <jpeglib.h>

#include "base/memory.h"
#include "format/picture/decoder.h"

enum {
    EXIF_MARKER = JPEG_APP0 + 1,
    TABLE_BYTES = 1 << 17,
    BYTES_PER_COLUMN = 512, /* the rows of blocks that the library works on */
    MOST_SCANS = 256,       /* usually ten; each may be a few bytes, and a pass over the picture */
};

typedef struct {
    Decoding *decoding;
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf failure;
    Span exif; /* the first such block */
    uint8_t *row;
} JpegReader;

static void on_error(j_common_ptr jpeg) {
    JpegReader *reader = jpeg->client_data;
    char message[JMSG_LENGTH_MAX] = "it is cut short";
    if (jpeg->err->msg_code != JWRN_JPEG_EOF) {
        jpeg->err->format_message(jpeg, message);
    }
    if (jpeg->err->msg_code == JERR_OUT_OF_MEMORY) {
        problem_no_memory(reader->decoding->problem);
    } else {
        decoding_fail_as_damaged(reader->decoding, message);
    }
    longjmp(reader->failure, 1);
}

/* After most warnings the library makes pixels up, and those could be gaps in walls. */
static void on_message(j_common_ptr jpeg, int level) {
    int code = jpeg->err->msg_code;
    if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR &&
        code != JWRN_ADOBE_XFORM && code != JWRN_NOT_SEQUENTIAL) {
        on_error(jpeg);
    }
}

static void on_progress(j_common_ptr jpeg) {
    JpegReader *reader = jpeg->client_data;
    bool goes_on = reader->jpeg.input_scan_number <= MOST_SCANS
                       ? decoding_go_on(reader->decoding, reader->jpeg.image_width)
                       : decoding_fail_as_damaged(reader->decoding, "it has too many scans");
    if (!goes_on) {
        longjmp(reader->failure, 1);
    }
}

/* Skips a marker's segment, which the library would otherwise copy. The whole file is at hand. */
static boolean on_exif_marker(j_decompress_ptr jpeg) {
    JpegReader *reader = jpeg->client_data;
    const uint8_t *bytes = jpeg->src->next_input_byte;
    size_t size = jpeg->src->bytes_in_buffer < 2 ? 0 : (size_t)bytes[0] << 8 | bytes[1];
    if (size < 2 || size > jpeg->src->bytes_in_buffer) {
        ERREXIT(jpeg, JWRN_JPEG_EOF);
    }
    size_t start = 2 + sizeof EXIF_SIGNATURE;
    if (!reader->exif.at && size >= start &&
        memcmp(bytes + 2, EXIF_SIGNATURE, sizeof EXIF_SIGNATURE) == 0) {
        reader->exif = (Span){(const char *)bytes + start, (const char *)bytes + size};
    }
    jpeg->src->skip_input_data(jpeg, (long)size);
    return TRUE;
}

/* A progressive picture is held whole, as coefficients, until its last scan. */
static size_t library_bytes(j_decompress_ptr jpeg) {
    size_t bytes = (size_t)jpeg->image_width * BYTES_PER_COLUMN;
    for (int i = 0; jpeg_has_multiple_scans(jpeg) && i < jpeg->num_components; i++) {
        const jpeg_component_info *component = &jpeg->comp_info[i];
        bytes += sizeof(JBLOCK) * (component->width_in_blocks + MAX_SAMP_FACTOR) *
                 (component->height_in_blocks + MAX_SAMP_FACTOR);
    }
    return bytes;
}

/* Inks are stored inverted, as Adobe's programs write them. */
static void convert_inks(Rgba *pixels, size_t count) {
    for (Rgba *pixel = pixels; pixel < pixels + count; pixel++) {
        unsigned white = pixel->alpha;
        *pixel = (Rgba){pixel->red * white / 255, pixel->green * white / 255,
                        pixel->blue * white / 255, 255};
    }
}

static bool read_rows(JpegReader *reader) {
    j_decompress_ptr jpeg = &reader->jpeg;
    size_t cols = jpeg->output_width;
    reader->row = memory_alloc(cols, sizeof(Rgba));
    bool ok = reader->row || problem_no_memory(reader->decoding->problem);
    for (size_t row = 0; ok && row < jpeg->output_height; row++) {
        jpeg_read_scanlines(jpeg, &reader->row, 1);
        if (jpeg->out_color_space == JCS_CMYK) {
            convert_inks((Rgba *)reader->row, cols);
        }
        ok =
            jpeg->out_color_space == JCS_GRAYSCALE
                ? decoding_put_indices(reader->decoding, whole_row(row, cols), reader->row)
                : decoding_put_colours(reader->decoding, whole_row(row, cols), (Rgba *)reader->row);
    }
    return ok;
}

/* The library reports errors by a jump to here, so whatever needs freeing lives in the reader. */
static bool decode(JpegReader *reader, Span file) {
    j_decompress_ptr jpeg = &reader->jpeg;
    Decoding *decoding = reader->decoding;
    if (setjmp(reader->failure)) {
        return false;
    }
    jpeg_create_decompress(jpeg);
    jpeg->progress = &reader->progress;
    jpeg_mem_src(jpeg, (const uint8_t *)file.at, span_size(file));
    jpeg_set_marker_processor(jpeg, EXIF_MARKER, on_exif_marker);
    jpeg_read_header(jpeg, TRUE);
    if ((reader->exif.at && !decoding_read_exif(decoding, reader->exif)) ||
        !decoding_start(decoding, jpeg->image_height, jpeg->image_width) ||
        !decoding_reserve(decoding, library_bytes(jpeg))) {
        return false;
    }
    if (jpeg->out_color_space != JCS_GRAYSCALE && jpeg->out_color_space != JCS_CMYK) {
        jpeg->out_color_space = JCS_EXT_RGBA;
    }
    jpeg_start_decompress(jpeg);
    return read_rows(reader);
}

bool jpeg_decode(Decoding *decoding, Span file) {
    JpegReader reader = {.decoding = decoding, .progress.progress_monitor = on_progress};
    reader.jpeg.client_data = &reader;
    reader.jpeg.err = jpeg_std_error(&reader.errors);
    reader.errors.error_exit = on_error;
    reader.errors.emit_message = on_message;
    bool ok = decoding_reserve(decoding, TABLE_BYTES) && decode(&reader, file);
    jpeg_destroy_decompress(&reader.jpeg);
    memory_free(reader.row);
    return ok;
}
