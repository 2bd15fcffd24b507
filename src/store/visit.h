/* What the operations of store.h share: a turn at the database, from its checks to its report.
 *
 * A writer locks the row of its map first and the row of mazed_store last. So writers never
 * deadlock, the quota is exact, and deletions commit in the order of their numbers. */
#ifndef MAZED_STORE_VISIT_H
#define MAZED_STORE_VISIT_H

#include "store/health.h"
#include "store/record.h"
#include "store/schema.h"
#include "store/store.h"

struct Store {
    Database *database;
    Health health;
    int64_t quota_bytes;
    bool in_memory;
    atomic_size_t held_bytes; /* of the memory budget, by a database in memory */
};

typedef struct {
    Store *store;
    Session session;
    SchemaState state;
} Visit;

/* What is known of a stored map without its record. */
typedef struct {
    bool exists;
    char name[MAP_NAME_MAX_BYTES + 1];
    size_t record_bytes;
    char prefix[RECORD_PREFIX_BYTES];
} Summary;

Visit visit_of(Store *store, const MazedStop *stop, Problem *problem);

/* Borrows a connection and checks the schema. Call visit_end() even if it fails. */
bool visit_begin(Visit *visit);

/* Counts the memory that the database's library will take for a record. */
bool visit_carry(Visit *visit, size_t record_bytes);

/* Sets the item's date and, if the map exists, its name. It refuses a newer record. */
bool visit_look_up(Visit *visit, StoreItem *item, Summary *summary);

/* `added_bytes` is what the transaction did to the quota in use. */
bool visit_commit(Visit *visit, int64_t added_bytes);

/* Returns `succeeded`. */
bool visit_end(Visit *visit, bool succeeded);

/* Keeps what fits, and is valid UTF-8. */
void value_copy_text(char *out, size_t room, const Value *value);
bool value_copy_id(MapId *id, const Value *value);

bool refuse_unknown_map(const MapId *id, Problem *problem);

#endif
