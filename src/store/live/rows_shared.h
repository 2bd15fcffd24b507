/* What the readers and the writers of rows.h share. */
#ifndef MAZED_STORE_LIVE_ROWS_SHARED_H
#define MAZED_STORE_LIVE_ROWS_SHARED_H

#include "store/live/rows.h"
#include "store/transaction.h"

/* Reads the main row: the head, which has version 0 if there is none, and the recent edits.
 * Damaged edits are no failure if `edits` is NULL. */
bool live_select_head(Transaction *transaction, const LiveName *name, LiveHead *head,
                      EditLog *edits);

bool live_select_older(Transaction *transaction, const LiveName *name, const LiveHead *head,
                       EditLog *edits);

/* As transaction_end(). A success here says nothing of the table of stored maps. */
static inline bool live_transaction_end(Transaction *transaction, bool succeeded) {
    transaction->access = succeeded ? ACCESS_POLL : transaction->access;
    return transaction_end(transaction, succeeded);
}

bool refuse_unknown_live_map(const LiveName *name, Problem *problem);

#endif
