/* Records in a database, whichever it is. Every call is thread-safe, and safe against other
 * processes that share the database.
 *
 * Deletions are numbered from 1 and logged, so that each replica can drop its copies. What the
 * store hands out is dated by that number: only a later deletion concerns it. */
#ifndef MAZED_STORE_STORE_H
#define MAZED_STORE_STORE_H

#include "store/transaction.h"

enum { STORE_DELETIONS_KEPT = 4096 };

typedef struct {
    MapFacts facts;
    Buffer record;
    int64_t as_of; /* no deletion up to this number concerns it */
} StoreItem;

Store *store_open(const CatalogOptions *options, Problem *problem);
void store_close(Store *store);
bool store_is_up(Store *store);

/* While reads or writes fail, tries one, so that the store comes up without a client's help. */
void store_probe(Store *store, const MazedStop *stop);

/* Adds the item, or repairs a damaged copy. Sets its date, and its name to the one kept. */
bool store_put(Store *store, StoreItem *item, bool *created, const MazedStop *stop,
               Problem *problem);

/* Given the id, fills in the name, the date and a verified record, which the caller frees even on
 * failure. */
bool store_get(Store *store, StoreItem *item, const MazedStop *stop, Problem *problem);

bool store_list(Store *store, const MapId *after, size_t limit, const MazedStop *stop,
                MapFacts *page, size_t *count, Problem *problem);
bool store_delete(Store *store, const MapId *id, const MazedStop *stop, Problem *problem);

/* A place in the log of deletions. Start `seen` at 0. */
typedef struct {
    /* Copies dated before `number` are void: of one map, or of all if `id` is NULL. */
    void (*forget)(void *owner, const MapId *id, int64_t number);
    void *owner;
    int64_t seen;
} DeletionFeed;

/* Reports the deletions since the last call. */
bool store_follow_deletions(Store *store, DeletionFeed *feed, const MazedStop *stop,
                            Problem *problem);

#endif
