#include "store/live/edit_log.h"

#include <endian.h>
#include <sodium.h>

#include "base/double_bits.h"
#include "base/memory.h"

void edit_log_free(EditLog *log) {
    memory_free(log->entries);
    *log = (EditLog){0};
}

/* Room for `count` more entries, which the caller fills and counts. */
static LogEntry *grow(EditLog *log, size_t count) {
    LogEntry *entries = memory_resize(log->entries, log->count + count + 1, sizeof *entries);
    log->entries = entries ? entries : log->entries;
    return entries ? entries + log->count : NULL;
}

static bool same_area(const MazedEdit *a, const MazedEdit *b) {
    return a->area.low.row == b->area.low.row && a->area.low.col == b->area.low.col &&
           a->area.high.row == b->area.high.row && a->area.high.col == b->area.high.col;
}

static size_t hash_area(const MazedEdit *edit) {
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t hash = ((uint64_t)edit->area.low.row * odd + (uint64_t)edit->area.low.col) * odd;
    return ((hash + (uint64_t)edit->area.high.row) * odd + (uint64_t)edit->area.high.col) * odd >>
           32;
}

/* Goes from the newest entry to the oldest, and gathers those that stay at the end. Only the last
 * `added` can replace others. */
static bool drop_replaced(EditLog *log, size_t added) {
    size_t mask = 63;
    while (mask < 4 * added) {
        mask = 2 * mask + 1;
    }
    LogEntry **slots = memory_zeroed(mask + 1, sizeof(LogEntry *));
    if (!slots) {
        return false;
    }
    LogEntry *end = log->entries + log->count;
    LogEntry *kept = end;
    for (size_t i = log->count; i-- > 0;) {
        const LogEntry *entry = &log->entries[i];
        size_t slot = hash_area(&entry->edit) & mask;
        while (slots[slot] && !same_area(&slots[slot]->edit, &entry->edit)) {
            slot = (slot + 1) & mask;
        }
        LogEntry *later = slots[slot];
        if (!later) {
            *--kept = *entry;
            slots[slot] = i + added >= log->count ? kept : NULL;
        } else if (entry->lowest_cost > 0 &&
                   (later->lowest_cost == 0 || entry->lowest_cost < later->lowest_cost)) {
            later->lowest_cost = entry->lowest_cost;
        }
    }
    log->count = (size_t)(end - kept);
    if (kept > log->entries) {
        memmove(log->entries, kept, log->count * sizeof *kept);
    }
    memory_free(slots);
    return true;
}

static LogEntry entry_of(MazedEdit edit, int64_t version) {
    return (LogEntry){.edit = edit, .version = version, .lowest_cost = edit.cost};
}

bool edit_log_add(EditLog *log, const MazedEdit *edits, size_t count, int64_t version) {
    if (!grow(log, count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        log->entries[log->count++] = entry_of(edits[i], version);
    }
    return drop_replaced(log, count);
}

bool edit_log_extend(EditLog *log, const EditLog *later) {
    bool was_empty = log->count == 0;
    if (!grow(log, later->count)) {
        return false;
    }
    for (size_t i = 0; i < later->count; i++) {
        log->entries[log->count++] = later->entries[i];
    }
    return was_empty || drop_replaced(log, later->count);
}

bool edit_logs_match(const EditLog *a, const EditLog *b) {
    bool match = a->count == b->count;
    for (size_t i = a->count; match && i-- > 0;) {
        const MazedEdit *edit = &a->entries[i].edit;
        match = same_area(edit, &b->entries[i].edit) && edit->cost == b->entries[i].edit.cost;
    }
    return match;
}

size_t edit_log_count_until(const EditLog *log, int64_t version) {
    size_t count = 0;
    while (count < log->count && log->entries[count].version <= version) {
        count++;
    }
    return count;
}

void edit_log_drop_until(EditLog *log, int64_t version) {
    size_t dropped = edit_log_count_until(log, version);
    if (dropped > 0) {
        log->count -= dropped;
        memmove(log->entries, log->entries + dropped, log->count * sizeof *log->entries);
    }
}

MazedEdit *edit_log_edits(const EditLog *log, size_t count) {
    MazedEdit *edits = memory_alloc(count + 1, sizeof *edits);
    for (size_t i = 0; edits && i < count; i++) {
        edits[i] = log->entries[i].edit;
    }
    return edits;
}

MazedStatus edit_log_apply(const EditLog *log, size_t count, const Maze *maze,
                           const MazedStop *stop, Maze *edited) {
    MazedEdit *edits = edit_log_edits(log, count);
    *edited = (Maze){0};
    MazedStatus status = edits ? maze_edit(maze, edits, count, stop, edited) : MAZED_NO_MEMORY;
    memory_free(edits);
    return status;
}

static Effect effect_on(const MazedGrid *grid, const MazedEdit *edit, int64_t *cells_left) {
    Effect worst = edit->cost == 0 ? EFFECT_RAISES : EFFECT_LOWERS;
    Effect effect = EFFECT_NONE;
    for (MazedCell cell = edit->area.low; cell.row <= edit->area.high.row; cell.row++) {
        for (cell.col = edit->area.low.col; cell.col <= edit->area.high.col; cell.col++) {
            double cost = mazed_grid_cost(grid, cell);
            if (cost != edit->cost) {
                effect = cost == 0 || cost > edit->cost ? worst : EFFECT_RAISES;
            }
            if (effect == worst || --*cells_left < 0) {
                return worst;
            }
        }
    }
    return effect;
}

void edit_log_find_effects(EditLog *log, const MazedGrid *grid) {
    int64_t cells_left = INT64_C(2) * mazed_grid_rows(grid) * mazed_grid_cols(grid);
    for (size_t i = 0; i < log->count; i++) {
        LogEntry *entry = &log->entries[i];
        if (entry->effect == EFFECT_UNKNOWN) {
            entry->effect = effect_on(grid, &entry->edit, &cells_left);
        }
    }
}

bool edit_log_has_effect(const EditLog *log, size_t count, Effect effect) {
    for (size_t i = 0; i < count; i++) {
        if (log->entries[i].effect >= effect) {
            return true;
        }
    }
    return false;
}

/* Little-endian. */
typedef struct {
    uint32_t corners[4];
    uint64_t cost;
    uint64_t version;
} StoredEntry;

_Static_assert(sizeof(StoredEntry) == EDIT_LOG_ENTRY_BYTES, "the stored form has no padding");

static void checksum(const void *bytes, size_t count, uint8_t out[EDIT_LOG_CHECKSUM_BYTES]) {
    static const uint8_t KEY[crypto_shorthash_siphash24_KEYBYTES] = {0};
    crypto_shorthash_siphash24(out, bytes, count, KEY);
}

void edit_log_write(const EditLog *log, Buffer *out) {
    size_t bytes = log->count * sizeof(StoredEntry);
    char *start = buffer_reserve(out, bytes + EDIT_LOG_CHECKSUM_BYTES);
    if (!start) {
        return;
    }
    for (size_t i = 0; i < log->count; i++) {
        const MazedEdit *edit = &log->entries[i].edit;
        StoredEntry stored = {{htole32(edit->area.low.row), htole32(edit->area.low.col),
                               htole32(edit->area.high.row), htole32(edit->area.high.col)},
                              htole64(double_bits(edit->cost)),
                              htole64(log->entries[i].version)};
        memcpy(start + i * sizeof stored, &stored, sizeof stored);
    }
    checksum(start, bytes, (uint8_t *)start + bytes);
    out->size += bytes + EDIT_LOG_CHECKSUM_BYTES;
}

static LogEntry read_entry(const char *bytes) {
    StoredEntry stored;
    memcpy(&stored, bytes, sizeof stored);
    MazedEdit edit = {
        .area.low = {(int32_t)le32toh(stored.corners[0]), (int32_t)le32toh(stored.corners[1])},
        .area.high = {(int32_t)le32toh(stored.corners[2]), (int32_t)le32toh(stored.corners[3])},
        .cost = double_of_bits(le64toh(stored.cost))};
    return entry_of(edit, (int64_t)le64toh(stored.version));
}

static bool is_valid(const MazedEdit *edit, MazedCell size) {
    return edit->area.low.row >= 0 && edit->area.low.row <= edit->area.high.row &&
           edit->area.high.row < size.row && edit->area.low.col >= 0 &&
           edit->area.low.col <= edit->area.high.col && edit->area.high.col < size.col &&
           (edit->cost == 0 || (edit->cost >= MAZED_MIN_COST && edit->cost <= MAZED_MAX_COST));
}

bool edit_log_read(const void *bytes, size_t count, MazedCell size, EditLog *log, bool *damaged) {
    uint8_t sum[EDIT_LOG_CHECKSUM_BYTES];
    const char *at = bytes;
    size_t earlier = log->count;
    *damaged = count % sizeof(StoredEntry) != sizeof sum;
    if (*damaged || !grow(log, count / sizeof(StoredEntry))) {
        return false;
    }
    const char *end = at + count - sizeof sum;
    checksum(at, count - sizeof sum, sum);
    *damaged = memcmp(sum, end, sizeof sum) != 0;
    for (; at < end && !*damaged; at += sizeof(StoredEntry)) {
        log->entries[log->count] = read_entry(at);
        *damaged = !is_valid(&log->entries[log->count++].edit, size);
    }
    return !*damaged && (earlier == 0 || drop_replaced(log, log->count - earlier));
}
