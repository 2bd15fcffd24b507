#include "store/live/log_format.h"

#include <endian.h>
#include <sodium.h>

#include "base/double_bits.h"
#include "base/memory.h"

/* Little-endian. */
typedef struct {
    uint32_t corners[4];
    uint64_t cost;
    uint64_t tag;
} StoredEntry;

_Static_assert(sizeof(StoredEntry) == LOG_ENTRY_BYTES, "the stored form has no padding");

typedef struct {
    MazedArea area;
    double cost;
    uint64_t tag;
} Entry;

enum {
    NAME_BYTES = NAME_MAX_LENGTH + 1,
    HEADER_BYTES = NAME_BYTES + LOG_ENTRY_BYTES, /* of an overlay: its name and its four counts */
    FENCE_BLOCKS_SHIFT = 4,
    LINK_TAG_ONE_WAY = 1,
    LINK_TAG_HAS_COST = 2,
};

static void checksum(const void *bytes, size_t count, uint8_t out[LOG_CHECKSUM_BYTES]) {
    static const uint8_t KEY[crypto_shorthash_siphash24_KEYBYTES] = {0};
    crypto_shorthash_siphash24(out, bytes, count, KEY);
}

static void write_checksum(Buffer *out) {
    char *end = buffer_reserve(out, LOG_CHECKSUM_BYTES);
    if (end) {
        checksum(out->data, out->size, (uint8_t *)end);
        out->size += LOG_CHECKSUM_BYTES;
    }
}

static bool is_intact(const char *bytes, size_t count) {
    uint8_t sum[LOG_CHECKSUM_BYTES];
    if (count % LOG_ENTRY_BYTES != sizeof sum) {
        return false;
    }
    checksum(bytes, count - sizeof sum, sum);
    return memcmp(sum, bytes + count - sizeof sum, sizeof sum) == 0;
}

static void write_entry(Buffer *out, Entry entry) {
    MazedArea area = entry.area;
    StoredEntry stored = {{htole32(area.low.row), htole32(area.low.col), htole32(area.high.row),
                           htole32(area.high.col)},
                          htole64(double_bits(entry.cost)),
                          htole64(entry.tag)};
    buffer_append(out, &stored, sizeof stored);
}

static Entry read_entry(const char **at) {
    StoredEntry stored;
    memcpy(&stored, *at, sizeof stored);
    *at += sizeof stored;
    return (Entry){{{(int32_t)le32toh(stored.corners[0]), (int32_t)le32toh(stored.corners[1])},
                    {(int32_t)le32toh(stored.corners[2]), (int32_t)le32toh(stored.corners[3])}},
                   double_of_bits(le64toh(stored.cost)),
                   le64toh(stored.tag)};
}

void log_write_edits(const EditLog *log, Buffer *out) {
    buffer_reserve(out, log->count * LOG_ENTRY_BYTES + LOG_CHECKSUM_BYTES);
    for (size_t i = 0; i < log->count; i++) {
        const LogEntry *entry = &log->entries[i];
        write_entry(out, (Entry){entry->edit.area, entry->edit.cost, (uint64_t)entry->version});
    }
    write_checksum(out);
}

MazedStatus log_read_edits(const void *bytes, size_t count, MazedCell size, EditLog *log) {
    if (!is_intact(bytes, count)) {
        return MAZED_INVALID_ARGUMENT;
    }
    EditLog later = {.count = count / LOG_ENTRY_BYTES};
    later.entries = memory_alloc(later.count + 1, sizeof *later.entries);
    MazedStatus status = later.entries ? MAZED_OK : MAZED_NO_MEMORY;
    const char *at = bytes;
    for (size_t i = 0; i < later.count && status == MAZED_OK; i++) {
        Entry entry = read_entry(&at);
        MazedEdit edit = {entry.area, entry.cost};
        later.entries[i] = (LogEntry){edit, (int64_t)entry.tag, edit.cost};
        if (!overlay_is_valid(&(MazedOverlay){.edits = &edit, .edit_count = 1}, size)) {
            status = MAZED_INVALID_ARGUMENT;
        }
    }
    if (status == MAZED_OK && !edit_log_extend(log, &later)) {
        status = MAZED_NO_MEMORY;
    }
    edit_log_free(&later);
    return status;
}

static void write_overlay(Buffer *out, const Overlay *overlay) {
    const MazedOverlay *changes = &overlay->changes;
    MazedArea counts = {{(int32_t)changes->edit_count, (int32_t)changes->fence_count},
                        {(int32_t)changes->one_way_count, (int32_t)changes->link_count}};
    buffer_append(out, overlay->name, NAME_BYTES);
    write_entry(out, (Entry){counts, .tag = overlay->is_removal});
    for (size_t i = 0; i < changes->edit_count; i++) {
        write_entry(out, (Entry){changes->edits[i].area, .cost = changes->edits[i].cost});
    }
    for (size_t i = 0; i < changes->fence_count; i++) {
        const MazedFence *fence = &changes->fences[i];
        write_entry(
            out, (Entry){fence->area, .tag = fence->sides | fence->blocks << FENCE_BLOCKS_SHIFT});
    }
    for (size_t i = 0; i < changes->one_way_count; i++) {
        write_entry(out, (Entry){changes->one_ways[i].area, .tag = changes->one_ways[i].direction});
    }
    for (size_t i = 0; i < changes->link_count; i++) {
        const MazedLink *link = &changes->links[i];
        unsigned tag = link->one_way * LINK_TAG_ONE_WAY + link->has_cost * LINK_TAG_HAS_COST;
        write_entry(out, (Entry){{link->from, link->to}, link->cost, tag});
    }
}

size_t log_overlay_bytes(const MazedOverlays *overlays) {
    return overlays->count * HEADER_BYTES + overlays_total(overlays).changes * LOG_ENTRY_BYTES +
           LOG_CHECKSUM_BYTES;
}

void log_write_overlays(const MazedOverlays *overlays, Buffer *out) {
    buffer_reserve(out, log_overlay_bytes(overlays));
    for (size_t i = 0; i < overlays->count; i++) {
        write_overlay(out, overlays->items[i]);
    }
    write_checksum(out);
}

/* Fills the arrays of `changes`, whose counts are set, in `block`. */
static void read_changes(const char **at, void *block, MazedOverlay *changes) {
    MazedEdit *edits = block;
    MazedLink *links = (MazedLink *)(edits + changes->edit_count);
    MazedFence *fences = (MazedFence *)(links + changes->link_count);
    MazedOneWay *one_ways = (MazedOneWay *)(fences + changes->fence_count);
    for (size_t i = 0; i < changes->edit_count; i++) {
        Entry entry = read_entry(at);
        edits[i] = (MazedEdit){entry.area, entry.cost};
    }
    for (size_t i = 0; i < changes->fence_count; i++) {
        Entry entry = read_entry(at);
        fences[i] = (MazedFence){entry.area, entry.tag % (1 << FENCE_BLOCKS_SHIFT),
                                 (MazedBlocks)(entry.tag >> FENCE_BLOCKS_SHIFT)};
    }
    for (size_t i = 0; i < changes->one_way_count; i++) {
        Entry entry = read_entry(at);
        one_ways[i] = (MazedOneWay){entry.area, (MazedSide)entry.tag};
    }
    for (size_t i = 0; i < changes->link_count; i++) {
        Entry entry = read_entry(at);
        links[i] = (MazedLink){entry.area.low, entry.area.high, entry.tag & LINK_TAG_ONE_WAY,
                               entry.tag & LINK_TAG_HAS_COST, entry.cost};
    }
    changes->edits = edits;
    changes->fences = fences;
    changes->one_ways = one_ways;
    changes->links = links;
}

static MazedStatus read_overlay(const char **at, const char *end, MazedCell size,
                                MazedOverlays *patch) {
    const char *name = *at;
    if (end - name < HEADER_BYTES || name[NAME_MAX_LENGTH] != '\0' || !name_is_valid(name)) {
        return MAZED_INVALID_ARGUMENT;
    }
    *at += NAME_BYTES;
    Entry header = read_entry(at);
    MazedOverlay changes = {.edit_count = (uint32_t)header.area.low.row,
                            .fence_count = (uint32_t)header.area.low.col,
                            .one_way_count = (uint32_t)header.area.high.row,
                            .link_count = (uint32_t)header.area.high.col};
    uint64_t count = (uint64_t)changes.edit_count + changes.fence_count + changes.one_way_count +
                     changes.link_count;
    if (count > (uint64_t)(end - *at) / LOG_ENTRY_BYTES) {
        return MAZED_INVALID_ARGUMENT;
    }
    void *block = memory_alloc(count + 1, sizeof(MazedLink)); /* the largest kind of change */
    if (!block) {
        return MAZED_NO_MEMORY;
    }
    read_changes(at, block, &changes);
    MazedStatus status = overlay_is_valid(&changes, size)
                             ? overlays_append(patch, name, header.tag ? NULL : &changes)
                             : MAZED_INVALID_ARGUMENT;
    memory_free(block);
    return status;
}

MazedStatus log_read_overlays(const void *bytes, size_t count, MazedCell size,
                              MazedOverlays *patch) {
    if (!is_intact(bytes, count)) {
        return MAZED_INVALID_ARGUMENT;
    }
    const char *at = bytes;
    const char *end = at + count - LOG_CHECKSUM_BYTES;
    MazedStatus status = MAZED_OK;
    while (at < end && status == MAZED_OK) {
        status = read_overlay(&at, end, size, patch);
    }
    return status;
}
