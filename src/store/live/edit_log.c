#include "store/live/edit_log.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "base/memory.h"
#include "grid/edit.h"
#include "grid/values.h"

void edit_log_free(EditLog *log) {
    memory_free(log->entries);
    *log = (EditLog){0};
}

/* Space for `count` more entries, which the caller fills and counts. */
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
    MazedArea area = edit->area;
    uint64_t hash = (uint64_t)area.low.row * GOLDEN_RATIO + (uint64_t)area.low.col;
    hash = hash * GOLDEN_RATIO + (uint64_t)area.high.row;
    return hash_slot(hash * GOLDEN_RATIO + (uint64_t)area.high.col, 32);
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

bool edit_log_add(EditLog *log, const MazedEdit *edits, size_t count, int64_t version) {
    if (!grow(log, count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        log->entries[log->count++] = (LogEntry){edits[i], version, edits[i].cost};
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

size_t edit_log_openings(const EditLog *log) {
    size_t count = 0;
    for (size_t i = 0; i < log->count; i++) {
        count += log->entries[i].lowest_cost > 0;
    }
    return count;
}

MazedStatus edit_log_apply(const EditLog *log, int64_t version, MazedGrid *grid,
                           const MazedStop *stop) {
    size_t count = edit_log_count_until(log, version);
    if (count == 0) {
        return MAZED_OK;
    }
    MazedEdit *edits = memory_alloc(count, sizeof *edits);
    if (!edits) {
        return MAZED_NO_MEMORY;
    }
    for (size_t i = 0; i < count; i++) {
        edits[i] = log->entries[i].edit;
    }
    MazedStatus status = grid_edit(grid, edits, count, stop);
    memory_free(edits);
    return status;
}

static int by_falling_cost(const void *a, const void *b) {
    double first = ((const MazedEdit *)a)->cost;
    double second = ((const MazedEdit *)b)->cost;
    return (first < second) - (first > second);
}

MazedStatus edit_log_relax(const EditLog *log, MazedGrid *grid, const MazedStop *stop) {
    MazedEdit *edits = memory_alloc(log->count + 1, sizeof *edits);
    if (!edits) {
        return MAZED_NO_MEMORY;
    }
    size_t count = 0;
    bool has_values = false;
    for (const LogEntry *entry = log->entries; entry < log->entries + log->count; entry++) {
        double cost = is_code(entry->edit.cost) ? entry->edit.cost : entry->lowest_cost;
        has_values |= is_code(cost);
        edits[count] = (MazedEdit){entry->edit.area, cost};
        count += cost > 0;
    }
    if (!has_values) {
        qsort(edits, count, sizeof *edits, by_falling_cost);
    }
    MazedStatus status = grid_edit(grid, edits, count, stop);
    memory_free(edits);
    return status;
}
