#include "format/tiled/tile_data.h"

#include <inttypes.h>
#include <sodium.h>
#include <stdio.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "base/inflate.h"
#include "base/memory.h"
#include "format/json/document.h"
#include "json/read.h"

enum {
    ID_BYTES = 4,
    BASE64_SLICE = 16 * 1024,
    /* A chunk that inflates to this much more than it claims is no longer merely damaged. */
    MOST_EXCESS = 64 * 1024,
    /* The library allocates by itself: 96 kB, or 254 kB for data from before its version 0.8. */
    ZSTD_CONTEXT_BYTES = 288 * 1024,
};

typedef struct {
    Level *level;
    const Chunk *chunk;
    TileData *data;
    size_t claimed_bytes;
    char what[96];
} Decoding;

static uint64_t claimed_bytes(const Chunk *chunk) {
    return (uint64_t)chunk->width * (uint64_t)chunk->height * ID_BYTES;
}

bool tile_data_check_size(Level *level) {
    uint64_t left = level->options->level.max_inflated;
    for (size_t i = 0; i < LEVEL_COUNT(level, chunks, Chunk); i++) {
        const Chunk *chunk = &LEVEL_ITEMS(level, chunks, Chunk)[i];
        uint64_t bytes = chunk->encoding >= TILES_DEFLATE ? claimed_bytes(chunk) : 0;
        if (bytes > left) {
            return problem_fail(level->problem, PROBLEM_TOO_LARGE,
                                "Inflated, the layers of this map take more than the limit of "
                                "%" PRIu64 " bytes (--max-body).",
                                level->options->level.max_inflated);
        }
        left -= bytes;
    }
    return true;
}

static const char *skip_space(const char *at) {
    while (is_white_space(*at)) {
        at++;
    }
    return at;
}

/* Some tools write a flipped tile as a negative number, and leave a comma after the last. */
static bool decode_csv(Decoding *decoding, const char *text) {
    for (text = skip_space(text); *text;) {
        const char *digits = text + (*text == '-');
        const char *end = digits;
        uint64_t number = 0;
        for (; is_digit(*end) && number <= UINT32_MAX; end++) {
            number = number * 10 + (uint64_t)(*end - '0');
        }
        const char *after = skip_space(end);
        bool is_id = digits == text ? number <= UINT32_MAX : number > 1 && number <= 1U << 31;
        if (end == digits || !is_id || (after == end && *after && *after != ',')) {
            return level_fail(decoding->level, "%s has \"%s\" where a tile's number belongs.",
                              decoding->what, excerpt_of(text, strcspn(text, ", \r\n")).text);
        }
        uint32_t id = htole32((uint32_t)(digits == text ? number : -number));
        buffer_append(&decoding->data->ids, &id, sizeof id);
        text = skip_space(after + (*after == ','));
        if (!level_go_on(decoding->level, 1)) {
            return false;
        }
    }
    return true;
}

static bool take_json_tiles(Decoding *decoding, CellCursor *cursor) {
    uint32_t ids[LONGEST_RUN];
    size_t count = cursor_take_ids(cursor, ids);
    for (size_t i = 0; i < count; i++) {
        ids[i] = htole32(ids[i]);
    }
    buffer_append(&decoding->data->ids, ids, count * sizeof *ids);
    CursorItem item;
    if (!cursor_take_item(cursor, &item)) {
        return false;
    }
    double number = item.value.number;
    if (item.other || item.value.text || !(number >= INT32_MIN && number <= UINT32_MAX) ||
        number != (double)(int64_t)number) {
        return level_fail(decoding->level, "%s has %s%s where a tile's number belongs.",
                          decoding->what, item.value.text && !item.other ? "the text " : "",
                          item.other ? describe_node(item.other).text
                                     : cell_value_text(item.value).text);
    }
    uint32_t id = htole32((uint32_t)(int64_t)number);
    buffer_append(&decoding->data->ids, &id, sizeof id);
    return true;
}

static bool decode_json(Decoding *decoding) {
    CellArray array = cell_array_of(decoding->chunk->data);
    CellCursor cursor;
    cursor_start(&cursor, &array, &decoding->level->parser);
    bool ok = true;
    for (cursor_enter(&cursor); ok && cursor_more(&cursor);) {
        ok = take_json_tiles(decoding, &cursor);
    }
    cursor_finish(&cursor);
    return cursor.failed ? problem_check(decoding->level->problem, cursor.fault.status) : ok;
}

/* A slice holds whole groups of four digits, however the text was wrapped. */
static bool decode_base64(Decoding *decoding, const char *text, Buffer *out) {
    while (*text) {
        char slice[BASE64_SLICE];
        size_t size = 0;
        for (; *text && size < sizeof slice; text++) {
            slice[size] = *text;
            size += !is_white_space(*text);
        }
        size_t decoded = 0;
        char *room = buffer_reserve(out, size + 1);
        if (!room) {
            return problem_no_memory(decoding->level->problem);
        }
        if (sodium_base642bin((unsigned char *)room, size, slice, size, NULL, &decoded, NULL,
                              sodium_base64_VARIANT_ORIGINAL) != 0) {
            return level_fail(decoding->level, "%s is not valid base64.", decoding->what);
        }
        out->size += decoded;
        if (!level_go_on(decoding->level, size)) {
            return false;
        }
    }
    return true;
}

static bool refuse_excess(const Decoding *decoding) {
    return problem_fail(decoding->level->problem, PROBLEM_TOO_LARGE,
                        "%s inflates to far more than the %d by %d tiles that it claims.",
                        decoding->what, decoding->chunk->width, decoding->chunk->height);
}

static bool take_inflated(void *taker, const char *bytes, size_t size, Problem *problem) {
    Decoding *decoding = taker;
    Buffer *ids = &decoding->data->ids;
    if (ids->size + size > decoding->claimed_bytes + MOST_EXCESS) {
        return refuse_excess(decoding);
    }
    buffer_append(ids, bytes, size);
    return !ids->failed || problem_no_memory(problem);
}

/* In one call, since streaming would let the data choose the size of the library's window. */
static bool inflate_zstd(Decoding *decoding) {
    TileData *data = decoding->data;
    size_t most = decoding->claimed_bytes + MOST_EXCESS;
    char *room = buffer_reserve(&data->ids, most);
    if (!room || !memory_reserve(ZSTD_CONTEXT_BYTES)) {
        return problem_no_memory(decoding->level->problem);
    }
    size_t size = ZSTD_decompress(room, most, data->packed.data, data->packed.size);
    memory_release(ZSTD_CONTEXT_BYTES);
    if (!ZSTD_isError(size)) {
        data->ids.size = size;
        return level_go_on(decoding->level, size);
    }
    if (ZSTD_getErrorCode(size) == ZSTD_error_memory_allocation) {
        return problem_no_memory(decoding->level->problem);
    }
    if (ZSTD_getErrorCode(size) == ZSTD_error_dstSize_tooSmall) {
        return refuse_excess(decoding);
    }
    return level_fail(decoding->level, "%s is not whole zstd data: %s.", decoding->what,
                      ZSTD_getErrorName(size));
}

static bool decode(Decoding *decoding) {
    Level *level = decoding->level;
    TileData *data = decoding->data;
    const cJSON *node = decoding->chunk->data;
    if (cJSON_IsArray(node)) {
        return decode_json(decoding);
    }
    const char *text = cJSON_IsString(node) ? node->valuestring : "";
    TileEncoding encoding = decoding->chunk->encoding;
    if (encoding == TILES_CSV) {
        return decode_csv(decoding, text);
    }
    if (encoding == TILES_BASE64 || !*text) {
        return decode_base64(decoding, text, &data->ids);
    }
    InflateTarget target = {take_inflated, decoding, decoding->what, level->meter.stop};
    return decode_base64(decoding, text, &data->packed) &&
           (encoding == TILES_ZSTD
                ? inflate_zstd(decoding)
                : inflate_into(&target, data->packed.data, data->packed.size, level->problem));
}

bool tile_data_decode(Level *level, const Chunk *chunk, TileData *data) {
    Decoding decoding = {level, chunk, data, .claimed_bytes = claimed_bytes(chunk)};
    snprintf(decoding.what, sizeof decoding.what, "The layer \"%s\"",
             SHOWN(LEVEL_ITEMS(level, layers, Layer)[chunk->layer].name));
    if (decoding.claimed_bytes / ID_BYTES > level->options->max_cells) {
        return problem_fail(level->problem, PROBLEM_TOO_LARGE,
                            "%s has %d by %d tiles, and the limit is %zu cells (--max-cells).",
                            decoding.what, chunk->width, chunk->height, level->options->max_cells);
    }
    data->ids.size = data->packed.size = 0;
    if (!decode(&decoding) || (data->ids.failed && !problem_no_memory(level->problem))) {
        return false;
    }
    return data->ids.size == decoding.claimed_bytes ||
           level_fail(level, "%s has %.12g tiles where it claims %d by %d.", decoding.what,
                      (double)data->ids.size / ID_BYTES, chunk->width, chunk->height);
}
