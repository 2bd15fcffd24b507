/* The edits that lead from some cells to a later version of a live map, oldest first.
 *
 * An edit replaces any earlier one of the very same area, so a door takes one entry however often
 * it moves. The entries after any version still lead from that version to the newest. */
#ifndef MAZED_STORE_LIVE_EDIT_LOG_H
#define MAZED_STORE_LIVE_EDIT_LOG_H

#include "mazed/context.h"
#include "mazed/grid.h"

typedef struct {
    MazedEdit edit;
    int64_t version;
    double
        lowest_cost; /* of this edit and those that it replaced; 0 if all were walls. Not stored */
} LogEntry;

/* Start it as {0}. After a failure it can only be freed. */
typedef struct {
    LogEntry *entries;
    size_t count;
} EditLog;

void edit_log_free(EditLog *log);

/* These fail only for lack of memory. */
bool edit_log_add(EditLog *log, const MazedEdit *edits, size_t count, int64_t version);
bool edit_log_extend(EditLog *log, const EditLog *later);

/* Whether they have the same edits in the same order, of whatever versions. */
bool edit_logs_match(const EditLog *a, const EditLog *b);

/* How many entries are of this version or an earlier one. */
size_t edit_log_count_until(const EditLog *log, int64_t version);
void edit_log_drop_until(EditLog *log, int64_t version);

/* How many entries have had a cost other than a wall's. */
size_t edit_log_openings(const EditLog *log);

/* As grid_edit(), with the entries up to this version. */
MazedStatus edit_log_apply(const EditLog *log, int64_t version, MazedGrid *grid,
                           const MazedStop *stop);

/* Gives each cell that an entry has ever opened the lowest cost that it has had. Values have no
 * order, so where there are any, it gets the latest. */
MazedStatus edit_log_relax(const EditLog *log, MazedGrid *grid, const MazedStop *stop);

#endif
