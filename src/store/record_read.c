#include "store/record.h"

#include <endian.h>
#include <sodium.h>

#include "base/stop.h"
#include "grid/grid.h"

enum { HASH_STEP_BYTES = 1 << 20 };

/* Reading past the end, or a value out of range, sets `damaged`; what is read after that is void.
 */
typedef struct {
    const uint8_t *at;
    size_t left;
    bool damaged;
    double palette[RECORD_PALETTE_MAX];
    uint32_t palette_count;
} Reader;

bool map_id_parse(const char *text, MapId *id) {
    if (strspn(text, "0123456789abcdef") != MAP_ID_LENGTH || text[MAP_ID_LENGTH] != '\0') {
        return false;
    }
    memcpy(id->text, text, sizeof id->text);
    return true;
}

MazedStatus record_id(const Buffer *record, const MazedStop *stop, MapId *id) {
    uint8_t hash[MAP_ID_LENGTH / 2];
    crypto_generichash_blake2b_state state;
    crypto_generichash_blake2b_init(&state, NULL, 0, sizeof hash);
    MazedStatus status = MAZED_OK;
    for (size_t at = 0; at < record->size && status == MAZED_OK; at += HASH_STEP_BYTES) {
        size_t step = record->size - at < HASH_STEP_BYTES ? record->size - at : HASH_STEP_BYTES;
        crypto_generichash_blake2b_update(&state, (const uint8_t *)record->data + at, step);
        status = stop_check(stop);
    }
    crypto_generichash_blake2b_final(&state, hash, sizeof hash);
    sodium_bin2hex(id->text, sizeof id->text, hash, sizeof hash);
    return status;
}

static bool refuse_damaged(const MapId *id, Problem *problem) {
    return problem_fail(problem, PROBLEM_MAP_UNREADABLE,
                        "The stored record of map %s is damaged. Upload the map again to repair "
                        "it, or delete it.",
                        id->text);
}

static void expect(Reader *reader, bool holds) {
    reader->damaged |= !holds;
}

static inline uint64_t take(Reader *reader, size_t bytes) {
    uint64_t little_endian = 0;
    expect(reader, bytes <= reader->left);
    if (!reader->damaged) {
        memcpy(&little_endian, reader->at, bytes);
        reader->at += bytes;
        reader->left -= bytes;
    }
    return le64toh(little_endian);
}

static int32_t take_between(Reader *reader, int32_t low, int32_t high) {
    int64_t value = (int64_t)take(reader, 4);
    expect(reader, value >= low && value <= high);
    return reader->damaged ? low : (int32_t)value;
}

static double take_real(Reader *reader, double low, double high) {
    uint64_t bits = take(reader, 8);
    double value;
    memcpy(&value, &bits, sizeof value);
    expect(reader, value >= low && value <= high);
    return value;
}

static MazedCell take_cell(Reader *reader, MazedCell size) {
    int32_t row = take_between(reader, 0, size.row - 1);
    return (MazedCell){row, take_between(reader, 0, size.col - 1)};
}

/* 0 if the magic is wrong. */
static uint32_t take_version(Reader *reader) {
    bool has_magic = reader->left >= RECORD_PREFIX_BYTES && !memcmp(reader->at, RECORD_MAGIC, 4);
    expect(reader, has_magic);
    return (uint32_t)(take(reader, RECORD_PREFIX_BYTES) >> 32);
}

bool record_check_version(const void *bytes, size_t size, const MapId *id, Problem *problem) {
    uint32_t version = take_version(&(Reader){.at = bytes, .left = size});
    return version <= RECORD_VERSION ||
           problem_fail(problem, PROBLEM_MAP_UNREADABLE,
                        "Map %s is stored in format %u, which is newer than this release's %d. "
                        "Upgrade mazed.",
                        id->text, version, RECORD_VERSION);
}

bool record_verify(const Buffer *record, const MapId *id, const MazedStop *stop, Problem *problem) {
    MapId actual;
    return record_check_version(record->data, record->size, id, problem) &&
           problem_check(problem, record_id(record, stop, &actual)) &&
           (strcmp(actual.text, id->text) == 0 || refuse_damaged(id, problem));
}

static MazedRules take_rules(Reader *reader) {
    MazedRules rules = mazed_default_rules();
    rules.diagonal = (MazedDiagonal)take_between(reader, 0, MAZED_DIAGONAL_ALWAYS);
    rules.agent_size = take_between(reader, 1, INT32_MAX);
    if (rules.diagonal == MAZED_DIAGONAL_NEVER) {
        expect(reader, take(reader, 8) == 0);
    } else {
        rules.diagonal_cost = take_real(reader, 1, 2);
    }
    return rules;
}

static MazedStatus take_marks(Reader *reader, MazedCell size, Maze *maze) {
    maze->has_source = take_between(reader, 0, 1);
    if (maze->has_source) {
        maze->source = take_cell(reader, size);
    }
    int32_t count = take_between(reader, 0, (int32_t)(reader->left / 8));
    MazedStatus status = cell_list_reserve(&maze->destinations, (size_t)count);
    for (int32_t i = 0; i < count && status == MAZED_OK; i++) {
        status = cell_list_push(&maze->destinations, take_cell(reader, size));
    }
    return status;
}

static void take_palette(Reader *reader) {
    reader->palette_count = (uint32_t)take_between(reader, 0, RECORD_PALETTE_MAX);
    for (uint32_t i = 0; i < reader->palette_count; i++) {
        reader->palette[i] = take_real(reader, MAZED_MIN_COST, MAZED_MAX_COST);
    }
}

static double take_cost(Reader *reader) {
    if (reader->palette_count == 0) {
        return take_real(reader, MAZED_MIN_COST, MAZED_MAX_COST);
    }
    uint64_t place = take(reader, 1);
    expect(reader, place < reader->palette_count);
    return reader->palette[place];
}

/* At most 56 bits, so that they lie within 8 bytes wherever they start. */
static uint64_t bits_at(const uint8_t *bytes, size_t first, int count) {
    uint64_t little_endian = 0;
    memcpy(&little_endian, bytes + first / 8, (first % 8 + (size_t)count + 7) / 8);
    return le64toh(little_endian) >> first % 8 & ((UINT64_C(1) << count) - 1);
}

static MazedStatus open_span(Reader *reader, MazedGrid *grid, Node first, uint64_t open,
                             const MazedStop *stop) {
    if (reader->palette_count == 1) {
        return grid_open_bits(grid, first, open, reader->palette[0], stop);
    }
    MazedStatus status = MAZED_OK;
    for (; open && status == MAZED_OK; open &= open - 1) {
        status = grid_open_bits(grid, first, open & -open, take_cost(reader), stop);
    }
    return status;
}

static MazedStatus take_grid(Reader *reader, MazedCell size, const MazedStop *stop, Maze *maze) {
    size_t bit_bytes = ((size_t)size.row * (size_t)size.col + 7) / 8;
    expect(reader, bit_bytes <= reader->left);
    if (reader->damaged) {
        return MAZED_OK;
    }
    const uint8_t *bits = reader->at;
    reader->at += bit_bytes;
    reader->left -= bit_bytes;
    maze->grid = mazed_grid_new(size.row, size.col);
    MazedStatus status = maze->grid ? MAZED_OK : MAZED_NO_MEMORY;
    StopMeter meter = {.stop = stop};
    for (int32_t row = 0; row < size.row && status == MAZED_OK && !reader->damaged; row++) {
        for (int32_t col = 0; col < size.col && status == MAZED_OK; col += 56) {
            int width = size.col - col < 56 ? size.col - col : 56;
            uint64_t open = bits_at(bits, (size_t)row * (size_t)size.col + (size_t)col, width);
            Node first = grid_node(maze->grid, (MazedCell){row, col});
            status = open_span(reader, maze->grid, first, open, stop);
            status = status == MAZED_OK ? stop_meter_add(&meter, (uint64_t)width) : status;
        }
    }
    return status;
}

bool record_read(const Buffer *record, const MazedStop *stop, StoredMap *map, Problem *problem) {
    Reader reader = {.at = (const uint8_t *)record->data, .left = record->size};
    expect(&reader, take_version(&reader) == RECORD_VERSION);
    MazedCell size;
    size.row = take_between(&reader, 1, MAZED_MAX_CELLS);
    size.col = take_between(&reader, 1, MAZED_MAX_CELLS / size.row);
    map->rules = take_rules(&reader);
    if (!problem_check(problem, take_marks(&reader, size, &map->maze))) {
        return false;
    }
    take_palette(&reader);
    return problem_check(problem, take_grid(&reader, size, stop, &map->maze)) &&
           ((!reader.damaged && reader.left == 0) || refuse_damaged(&map->id, problem));
}
