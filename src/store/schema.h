/* The store's tables, and the row of mazed_store that describes them all.
 *
 * Its `version` is the oldest schema whose release can still share the database, and a release
 * refuses one that is newer than its own. Its `revision` is the schema that the tables have. So a
 * migration that only adds raises the revision alone, and older replicas work on beside it.
 *
 *     schema 1   mazed_store       one row
 *                mazed_maps        a row per map; `bytes` is its share of the quota
 *                mazed_deletions   the latest deletes (store.h)
 *     schema 2   adds mazed_live, mazed_live_edits and mazed_live_records (live/rows.h), and to
 *                mazed_store `revision`, `retired_version` and, in PostgreSQL, a primary key
 *     schema 3   adds mazed_live_overlays and mazed_history (live/rows.h). `version` becomes 2,
 *                and 3 with the first overlay, which a replica of schema 2 would overlook
 *
 * tests/unit/store/fixtures holds databases and records that every release must read. */
#ifndef MAZED_STORE_SCHEMA_H
#define MAZED_STORE_SCHEMA_H

#include "store/database.h"

enum {
    SCHEMA_WITH_MAPS = 1,
    SCHEMA_WITH_LIVE_MAPS = 2,
    SCHEMA_WITH_OVERLAYS = 3,
    SCHEMA_LATEST = 3,
};

typedef struct {
    int64_t version;
    int64_t revision;  /* 0 while there are no tables */
    int64_t bytes;     /* charged against the quota */
    int64_t deletions; /* how many there have ever been; it numbers them */
} SchemaState;

/* Every session starts with this, since a newer release may change the tables at any time. */
bool schema_read(Session *session, SchemaState *state);

/* Creates the tables, or migrates them to the latest schema, in one transaction. */
bool schema_upgrade(Session *session, SchemaState *state);

#endif
