/* Decodes a record (record.h), of any format that a release has written. */
#include "format/profiles.h"
#include "store/record.h"

#include <endian.h>
#include <float.h>
#include <math.h>
#include <sodium.h>

#include "base/double_bits.h"
#include "base/memory.h"
#include "base/stop.h"
#include "grid/world.h"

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
    int32_t value = (int32_t)take(reader, 4);
    expect(reader, value >= low && value <= high);
    return reader->damaged ? low : value;
}

static double take_real(Reader *reader, double low, double high) {
    double value = double_of_bits(take(reader, 8));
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
        reader->palette[i] = take_real(reader, MAZED_MIN_COST, DBL_MAX);
    }
}

static double take_cost(Reader *reader) {
    if (reader->palette_count == 0) {
        return take_real(reader, MAZED_MIN_COST, DBL_MAX);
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

static MazedStatus open_cells(Reader *reader, MazedGrid *grid, Node first, uint64_t open,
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
            status = open_cells(reader, maze->grid, first, open, stop);
            if (status == MAZED_OK) {
                status = stop_meter_add(&meter, (uint64_t)width);
            }
        }
    }
    return status;
}

static MazedStatus take_planes(Reader *reader, MazedGrid *grid, GridPart part) {
    size_t words = grid_word_count(grid);
    expect(reader, words * 8 * STRAIGHT_DIRECTIONS <= reader->left);
    MazedStatus status = reader->damaged ? MAZED_OK : grid_make_planes(grid, part);
    uint64_t *block = part == GRID_BARRED ? grid->barred : grid->one_way;
    for (Direction side = DOWN; side <= LEFT && !reader->damaged && status == MAZED_OK; side++) {
        for (size_t word = 0; word < words; word++) {
            block[world_plane_start(grid, side) + word] = take(reader, 8);
        }
    }
    return status;
}

static MazedStatus take_links(Reader *reader, MazedGrid *grid) {
    size_t count = (size_t)take_between(reader, 1, (int32_t)(reader->left / RECORD_LINK_BYTES));
    MazedLink *links = memory_alloc(count, sizeof *links);
    for (size_t i = 0; links && i < count; i++) {
        links[i].from = take_cell(reader, (MazedCell){grid->rows, grid->cols});
        links[i].to = take_cell(reader, (MazedCell){grid->rows, grid->cols});
        int32_t flags = take_between(reader, 0, LINK_ONE_WAY | LINK_HAS_COST);
        links[i].one_way = flags & LINK_ONE_WAY;
        links[i].has_cost = flags & LINK_HAS_COST;
        links[i].cost = take_real(reader, 0, MAZED_MAX_COST);
    }
    MazedStatus status = links ? mazed_grid_link(grid, links, count) : MAZED_NO_MEMORY;
    memory_free(links);
    expect(reader, status != MAZED_INVALID_ARGUMENT);
    return reader->damaged ? MAZED_OK : status;
}

static MazedClearance take_clearance(Reader *reader) {
    MazedClearance clearance;
    clearance.radius = take_real(reader, 0, MAZED_MAX_COST);
    clearance.distance = take_real(reader, 0, MAZED_MAX_COST);
    clearance.cost = take_real(reader, 0, MAZED_MAX_COST);
    return clearance;
}

static void take_robot(Reader *reader, unsigned sections, Maze *maze) {
    if (sections & SECTION_FRAME) {
        maze->frame.resolution = take_real(reader, 0, DBL_MAX);
        maze->frame.x = take_real(reader, -DBL_MAX, DBL_MAX);
        maze->frame.y = take_real(reader, -DBL_MAX, DBL_MAX);
        expect(reader, frame_is_valid(maze->frame));
    }
    if (sections & SECTION_CLEARANCE) {
        mazed_grid_set_clearance(maze->grid, take_clearance(reader));
    }
}

static MazedStatus take_sections(Reader *reader, uint32_t version, Maze *maze) {
    MazedGrid *grid = maze->grid;
    unsigned sections = (unsigned)take_between(reader, version == 2 ? 1 : 0, ALL_SECTIONS);
    MazedStatus status = MAZED_OK;
    expect(reader, sections & SECTION_BARRED || !(sections & SECTION_ONE_WAY));
    if (sections & SECTION_SHAPE) {
        grid->wrap = (MazedWrap)take_between(reader, 0, MAZED_WRAP_BOTH);
        grid->hex = (MazedHex)take_between(reader, 0, MAZED_HEX_EVEN_Q);
    }
    if (sections & SECTION_BARRED) {
        grid->has_fences = take_between(reader, 0, 1);
        status = take_planes(reader, grid, GRID_BARRED);
    }
    if (sections & SECTION_ONE_WAY && status == MAZED_OK) {
        status = take_planes(reader, grid, GRID_ONE_WAY);
    }
    if (sections & SECTION_LINKS && status == MAZED_OK) {
        status = take_links(reader, grid);
    }
    if (status == MAZED_OK) {
        take_robot(reader, sections, maze);
    }
    return status;
}

/* A text is borrowed from the record. */
static CellValue take_value(Reader *reader) {
    int32_t size = take_between(reader, RECORD_VALUE_IS_NUMBER, INT32_MAX);
    if (size == RECORD_VALUE_IS_NUMBER) {
        return cell_value_of_number(take_real(reader, -INFINITY, INFINITY));
    }
    expect(reader, (size_t)size <= reader->left);
    CellValue value = {(const char *)reader->at, reader->damaged ? 0 : (size_t)size, 0};
    reader->at += value.size;
    reader->left -= value.size;
    return value;
}

static NamedEnd take_end(Reader *reader, bool is_named) {
    return is_named ? (NamedEnd){true, take_value(reader)} : (NamedEnd){0};
}

static MazedStatus take_legend(Reader *reader, Profiles *profiles, Legend *legend) {
    int32_t flags = take_between(reader, 0, ALL_LEGEND_FLAGS);
    legend->has_open = flags & LEGEND_HAS_OPEN;
    legend->has_walls = flags & LEGEND_HAS_WALLS;
    legend->has_range = flags & LEGEND_HAS_RANGE;
    legend->values_are_costs = flags & LEGEND_VALUES_ARE_COSTS;
    if (legend->has_range) {
        legend->min = take_real(reader, -INFINITY, INFINITY);
        legend->max = take_real(reader, -INFINITY, INFINITY);
    }
    legend->source = take_end(reader, flags & LEGEND_NAMES_SOURCE);
    legend->destination = take_end(reader, flags & LEGEND_NAMES_DESTINATION);
    for (int32_t left = take_between(reader, 0, INT32_MAX); left > 0 && !reader->damaged; left--) {
        LegendEntry entry = {.value = take_value(reader)};
        entry.cost = take_real(reader, -1, MAZED_MAX_COST);
        entry.is_listed = take(reader, 1);
        expect(reader, entry.cost <= 0 || cost_is_valid(entry.cost));
        buffer_append(&legend->entries, &entry, sizeof entry);
    }
    return legend->entries.failed ? MAZED_NO_MEMORY : profiles_keep_legend(profiles, legend);
}

static MazedStatus take_profile(Reader *reader, Profiles *profiles, Profile *profile) {
    CellValue name = take_value(reader);
    if (name.text && name.size <= NAME_MAX_LENGTH) {
        memcpy(profile->name, name.text, name.size);
    }
    expect(reader, name_is_valid(profile->name));
    profile->rules = take_rules(reader);
    profile->clearance = take_clearance(reader);
    return take_legend(reader, profiles, &profile->legend);
}

static MazedStatus take_profiles(Reader *reader, Maze *maze) {
    Profiles *profiles = profiles_new((size_t)take_between(reader, 1, MAZED_MAX_PROFILES));
    if (!profiles) {
        return MAZED_NO_MEMORY;
    }
    maze->profiles = &profiles->shared;
    profiles->dialect = (ValueDialect)take_between(reader, DIALECT_USUAL, DIALECT_TILES);
    profiles->floats.digits = take_between(reader, 0, DBL_MANT_DIG);
    profiles->floats.least_exponent = take_between(reader, DBL_MIN_EXP, 0);
    MazedStatus status = MAZED_OK;
    for (int32_t left = take_between(reader, 0, VALUE_TABLE_MOST_TEXTS);
         left > 0 && !reader->damaged && status == MAZED_OK; left--) {
        CellValue text = take_value(reader);
        status = value_table_keep(&profiles->texts, &text);
    }
    if (status == MAZED_OK) {
        status = take_legend(reader, profiles, &profiles->common);
    }
    if (status == MAZED_OK) {
        status = take_legend(reader, profiles, &profiles->declared);
    }
    for (size_t i = 0; i < profiles->count && status == MAZED_OK; i++) {
        status = take_profile(reader, profiles, &profiles->each[i]);
    }
    expect(reader, status != MAZED_UNSUPPORTED);
    return reader->damaged ? MAZED_OK : status;
}

static MazedStatus take_tagged_section(Reader *reader, int32_t tag, Maze *maze) {
    Frame *frame = &maze->frame;
    switch (tag) {
    case TAG_OFFSET:
        frame->offset.row = take_between(reader, -FRAME_MAX_OFFSET, FRAME_MAX_OFFSET);
        frame->offset.col = take_between(reader, -FRAME_MAX_OFFSET, FRAME_MAX_OFFSET);
        expect(reader, frame_has_offset(*frame));
        break;
    case TAG_Y_DOWN:
        frame->y_down = true;
        expect(reader, frame->resolution > 0);
        break;
    case TAG_NO_DEFAULT_ENDS:
        maze->lacks_default_ends = true;
        break;
    case TAG_UNSOUND_DIAGONALS:
        maze->unsound_diagonals =
            (uint8_t)take_between(reader, 1, (2 << MAZED_DIAGONAL_ALWAYS) - 1);
        break;
    case TAG_PROFILES:
        return take_profiles(reader, maze);
    default:
        expect(reader, false);
    }
    return MAZED_OK;
}

static MazedStatus take_tagged_sections(Reader *reader, Maze *maze) {
    int32_t tag = 0;
    do {
        tag = take_between(reader, tag + 1, INT16_MAX);
        uint64_t content_bytes = take(reader, 8);
        size_t left_before = reader->left;
        MazedStatus status = take_tagged_section(reader, tag, maze);
        if (status != MAZED_OK) {
            return status;
        }
        expect(reader, left_before - reader->left == content_bytes);
    } while (reader->left > 0 && !reader->damaged);
    return MAZED_OK;
}

bool record_read(const Buffer *record, const MazedStop *stop, StoredMap *map, Problem *problem) {
    Reader reader = {.at = (const uint8_t *)record->data, .left = record->size};
    uint32_t version = take_version(&reader);
    expect(&reader, version >= 1 && version <= RECORD_VERSION);
    MazedCell size;
    size.row = take_between(&reader, 1, MAZED_MAX_CELLS);
    size.col = take_between(&reader, 1, MAZED_MAX_CELLS / size.row);
    map->rules = take_rules(&reader);
    if (!problem_check(problem, take_marks(&reader, size, &map->maze))) {
        return false;
    }
    take_palette(&reader);
    MazedStatus status = take_grid(&reader, size, stop, &map->maze);
    if (status == MAZED_OK && version >= 2 && !reader.damaged) {
        status = take_sections(&reader, version, &map->maze);
    }
    if (status == MAZED_OK && version >= 3 && !reader.damaged) {
        status = take_tagged_sections(&reader, &map->maze);
    }
    if (status == MAZED_OK && !reader.damaged) {
        expect(&reader, map->maze.profiles || !grid_has_values(map->maze.grid));
    }
    return problem_check(problem, status) &&
           ((!reader.damaged && reader.left == 0) || refuse_damaged(&map->id, problem));
}
