/* A map as bytes, laid out in docs/storage-format.md. The form is canonical: maps that behave alike
 * give the same bytes on every machine. Their hash is the id, which thus doubles as a checksum.
 *
 * Ids are promised to last, so a map is written in the oldest format that can hold it. */
#ifndef MAZED_STORE_RECORD_H
#define MAZED_STORE_RECORD_H

#include "base/buffer.h"
#include "base/problem.h"
#include "store/types.h"

#define RECORD_MAGIC "MAZE"

enum {
    RECORD_VERSION = 3,      /* the newest */
    RECORD_PREFIX_BYTES = 8, /* the magic and the version, which every format starts with */
    RECORD_PALETTE_MAX = 256,
};

/* Format 2 is format 1, then a set of these, and then each one that is in it, in this order. */
typedef enum {
    SECTION_SHAPE = 1,
    SECTION_BARRED = 2,
    SECTION_ONE_WAY = 4,
    SECTION_LINKS = 8,
    SECTION_FRAME = 16,
    SECTION_CLEARANCE = 32,
    ALL_SECTIONS = 63,
} RecordSection;

/* Format 3 is format 2, whose set may then be empty, and then at least one tagged section: a tag,
 * the size of the content, and the content. Tags ascend, and each is there only if the map needs
 * it. */
typedef enum {
    TAG_OFFSET = 1,
    TAG_Y_DOWN = 2,
    TAG_UNSOUND_DIAGONALS = 3,
    TAG_NO_DEFAULT_ENDS = 4,
    TAG_PROFILES = 5, /* the costs of cells may then be the codes of grid/values.h */
} RecordTag;

/* The flags of a legend. */
enum {
    LEGEND_HAS_OPEN = 1,
    LEGEND_HAS_WALLS = 2,
    LEGEND_HAS_RANGE = 4,
    LEGEND_VALUES_ARE_COSTS = 8,
    LEGEND_NAMES_SOURCE = 16,
    LEGEND_NAMES_DESTINATION = 32,
    ALL_LEGEND_FLAGS = 63,
};

/* In place of a text's size. */
enum { RECORD_VALUE_IS_NUMBER = -1 };

enum { LINK_ONE_WAY = 1, LINK_HAS_COST = 2, RECORD_LINK_BYTES = 28 };

/* `record` starts empty. The caller frees it, on failure too. */
MazedStatus record_write(const Maze *maze, MazedRules rules, const MazedStop *stop, Buffer *record);

MazedStatus record_id(const Buffer *record, const MazedStop *stop, MapId *id);

/* Fails for a newer format. It looks only at the prefix, and lets a damaged one pass. */
bool record_check_version(const void *bytes, size_t size, const MapId *id, Problem *problem);

/* Fails unless this release can read the record, and it is the one that `id` names. */
bool record_verify(const Buffer *record, const MapId *id, const MazedStop *stop, Problem *problem);

/* Fills the maze and rules of `map`, whose id is set. The caller frees the maze, on failure too. */
bool record_read(const Buffer *record, const MazedStop *stop, StoredMap *map, Problem *problem);

#endif
