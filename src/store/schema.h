/* The store's tables, and the row of mazed_store that describes them all. */
#ifndef MAZED_STORE_SCHEMA_H
#define MAZED_STORE_SCHEMA_H

#include "store/database.h"

typedef struct {
    int64_t version;   /* 0 while there are no tables */
    int64_t bytes;     /* charged against the quota */
    int64_t deletions; /* how many there have ever been; it numbers them */
} SchemaState;

/* Every session starts with this, since a newer release may change the tables at any time.
 * It refuses a newer schema, and creates a missing one if the session may. */
bool schema_check(Session *session, SchemaState *state);

#endif
