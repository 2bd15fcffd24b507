/* What the readers and the writers of rows.h share: a transaction on the rows of one live map. */
#ifndef MAZED_STORE_LIVE_LIVE_TRANSACTION_H
#define MAZED_STORE_LIVE_LIVE_TRANSACTION_H

#include "store/live/rows.h"

typedef struct {
    Transaction base;
    const LiveAccess *access;
} LiveTransaction;

/* As transaction_begin(). It refuses a standby, and deals with lost writes. Afterwards there are
 * either the latest tables, or no live maps. Call live_transaction_end() even if it fails. */
bool live_transaction_begin(LiveTransaction *transaction, const LiveAccess *access, Access kind,
                            int64_t needed);
bool live_transaction_end(LiveTransaction *transaction, bool succeeded);

static inline bool has_live_tables(const LiveTransaction *transaction) {
    return transaction->base.state.revision >= SCHEMA_WITH_LIVE_MAPS;
}

/* Runs a statement whose first parameter is the map's name. */
bool live_run(LiveTransaction *transaction, Statement statement);

/* Reads the main row: the head, which has version 0 if there is none, and the recent edits.
 * Damaged edits are no failure if `edits` is NULL. */
bool live_select_head(LiveTransaction *transaction, LiveHead *head, EditLog *edits);

bool live_select_older(LiveTransaction *transaction, MazedCell size, EditLog *edits);

/* Appends the changes of overlays after a version. `rows` has the head. */
bool live_select_overlays(LiveTransaction *transaction, int64_t since, LiveRows *rows);

int64_t live_new_stamp(void);

/* Both return false. */
bool refuse_unknown_live_map(const LiveAccess *access);
bool refuse_damaged_live_map(const LiveAccess *access);

#endif
