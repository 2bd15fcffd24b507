/* The first frame of a GIF, through giflib, a row at a time. */
#include <gif_lib.h>

#include "base/array.h"
#include "base/memory.h"
#include "format/picture/decoder.h"

enum { LIBRARY_BYTES = 1 << 15 }; /* its tables of codes and colours */

typedef struct {
    Decoding *decoding;
    Span rest;
    bool has_stopped; /* and the problem says why */
    GifFileType *gif;
    int clear_index;
} GifReader;

static int supply(GifFileType *gif, GifByteType *out, int size) {
    GifReader *reader = gif->UserData;
    bool goes_on = span_size(reader->rest) >= (size_t)size
                       ? decoding_go_on(reader->decoding, (size_t)size)
                       : decoding_fail_as_damaged(reader->decoding, "it is cut short");
    reader->has_stopped |= !goes_on;
    if (reader->has_stopped) {
        return 0;
    }
    memcpy(out, reader->rest.at, (size_t)size);
    reader->rest.at += size;
    return size;
}

static bool fail(GifReader *reader, int error) {
    if (reader->has_stopped) {
        return false;
    }
    const char *reason = GifErrorString(error);
    return error == D_GIF_ERR_NOT_ENOUGH_MEM
               ? problem_no_memory(reader->decoding->problem)
               : decoding_fail_as_damaged(reader->decoding, reason ? reason : "it has no picture");
}

static bool read_extension(GifReader *reader) {
    int code;
    GifByteType *block;
    GraphicsControlBlock control;
    bool ok = DGifGetExtension(reader->gif, &code, &block);
    if (ok && block && code == GRAPHICS_EXT_FUNC_CODE &&
        DGifExtensionToGCB(block[0], block + 1, &control)) {
        reader->clear_index = control.TransparentColor;
    }
    while (ok && block) {
        ok = DGifGetExtensionNext(reader->gif, &block);
    }
    return ok;
}

static bool find_frame(GifReader *reader) {
    GifRecordType type;
    while (DGifGetRecordType(reader->gif, &type)) {
        if (type != EXTENSION_RECORD_TYPE || !read_extension(reader)) {
            return type == IMAGE_DESC_RECORD_TYPE && DGifGetImageHeader(reader->gif);
        }
    }
    return false;
}

static bool set_palette(GifReader *reader) {
    const GifFileType *gif = reader->gif;
    const ColorMapObject *map = gif->Image.ColorMap ? gif->Image.ColorMap : gif->SColorMap;
    for (int i = 0; map && i < map->ColorCount; i++) {
        GifColorType colour = map->Colors[i];
        decoding_set_palette(
            reader->decoding, (uint8_t)i,
            (Rgba){colour.Red, colour.Green, colour.Blue, i == reader->clear_index ? 0 : 255});
    }
    return map || fail(reader, D_GIF_ERR_NO_COLOR_MAP);
}

static bool read_rows(GifReader *reader, uint8_t *indices) {
    static const struct {
        int first;
        int step;
    } PASSES[] = {{0, 1}, {0, 8}, {4, 8}, {2, 4}, {1, 2}}; /* the plain one, then the interlaced */
    const GifImageDesc *frame = &reader->gif->Image;
    bool ok = true;
    for (size_t i = frame->Interlace; i < (frame->Interlace ? COUNT_OF(PASSES) : 1); i++) {
        for (int row = PASSES[i].first; ok && row < frame->Height; row += PASSES[i].step) {
            PixelRun run = {(size_t)frame->Top + row, frame->Left, 1, frame->Width};
            ok = DGifGetLine(reader->gif, indices, frame->Width)
                     ? decoding_put_indices(reader->decoding, run, indices)
                     : fail(reader, reader->gif->Error);
        }
    }
    return ok;
}

/* A frame may cover a part of the screen, and browsers let it reach beyond. */
static bool read_frame(GifReader *reader) {
    const GifFileType *gif = reader->gif;
    int rows = gif->Image.Top + gif->Image.Height;
    int cols = gif->Image.Left + gif->Image.Width;
    if (gif->Image.Height == 0 || gif->Image.Width == 0) {
        return fail(reader, D_GIF_ERR_IMAGE_DEFECT);
    }
    if (!decoding_start(reader->decoding, rows > gif->SHeight ? rows : gif->SHeight,
                        cols > gif->SWidth ? cols : gif->SWidth) ||
        !set_palette(reader)) {
        return false;
    }
    uint8_t *indices = memory_alloc(gif->Image.Width, 1);
    bool ok = indices ? read_rows(reader, indices) : problem_no_memory(reader->decoding->problem);
    memory_free(indices);
    return ok;
}

bool gif_decode(Decoding *decoding, Span file) {
    if (!decoding_reserve(decoding, LIBRARY_BYTES)) {
        return false;
    }
    GifReader reader = {.decoding = decoding, .rest = file, .clear_index = NO_TRANSPARENT_COLOR};
    int error;
    reader.gif = DGifOpen(&reader, supply, &error);
    if (!reader.gif) {
        return fail(&reader, error);
    }
    bool ok = find_frame(&reader) ? read_frame(&reader) : fail(&reader, reader.gif->Error);
    DGifCloseFile(reader.gif, &error);
    return ok;
}
