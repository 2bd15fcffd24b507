/* The edits that lead from some cells to a later version of a live map, oldest first.
 *
 * An edit replaces any earlier one of the very same area, so a door takes one entry however often
 * it moves. The entries after any version still lead from that version to the newest. */
#ifndef MAZED_STORE_LIVE_EDIT_LOG_H
#define MAZED_STORE_LIVE_EDIT_LOG_H

#include "base/buffer.h"
#include "grid/edit.h"

/* What an edit does to some cell of a grid. A wall is dearer than any cost. */
typedef enum { EFFECT_UNKNOWN, EFFECT_NONE, EFFECT_RAISES, EFFECT_LOWERS } Effect;

typedef struct {
    MazedEdit edit;
    int64_t version;
    /* These two are not stored: */
    double lowest_cost; /* of this edit and those that it replaced; 0 if all were walls */
    Effect effect;
} LogEntry;

/* Start it as {0}. After a failure it can only be freed. */
typedef struct {
    LogEntry *entries;
    size_t count;
} EditLog;

enum { EDIT_LOG_ENTRY_BYTES = 32, EDIT_LOG_CHECKSUM_BYTES = 8 };

void edit_log_free(EditLog *log);

/* These fail only for lack of memory. */
bool edit_log_add(EditLog *log, const MazedEdit *edits, size_t count, int64_t version);
bool edit_log_extend(EditLog *log, const EditLog *later);

/* Whether they have the same edits in the same order, of whatever versions. */
bool edit_logs_match(const EditLog *a, const EditLog *b);

/* How many entries are of this version or an earlier one. */
size_t edit_log_count_until(const EditLog *log, int64_t version);
void edit_log_drop_until(EditLog *log, int64_t version);

/* The edits of the first `count` entries, for memory_free(). NULL when out of memory. */
MazedEdit *edit_log_edits(const EditLog *log, size_t count);

/* As maze_edit(), with the first `count` entries. */
MazedStatus edit_log_apply(const EditLog *log, size_t count, const Maze *maze,
                           const MazedStop *stop, Maze *edited);

/* Finds the unknown effects on `grid`. It reads no more than twice the grid's cells, and takes the
 * worst for the edits beyond that. */
void edit_log_find_effects(EditLog *log, const MazedGrid *grid);

/* Whether any of the first `count` entries has at least this effect. */
bool edit_log_has_effect(const EditLog *log, size_t count, Effect effect);

/* The stored form, little-endian: for each edit its two corners as four u32, its cost as an f64
 * and its version as a u64; then the SipHash-2-4 of all that, under a key of zeros. */
void edit_log_write(const EditLog *log, Buffer *out);

/* Appends to `log`. `size` is that of the map. Sets `*damaged`, or else fails only for memory. */
bool edit_log_read(const void *bytes, size_t count, MazedCell size, EditLog *log, bool *damaged);

#endif
