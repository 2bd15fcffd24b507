#include "store/transaction.h"

static int64_t charge_for(const StoreItem *item) {
    return (int64_t)item->record.size + STORE_BYTES_PER_MAP;
}

/* Runs `sql` on the item's height, width, record and id, then its name and charge if `is_new`. */
static bool write_item(Transaction *transaction, const char *sql, const StoreItem *item,
                       bool is_new) {
    Statement write = {sql, .parameters = {
                                integer_value(item->facts.rows),
                                integer_value(item->facts.cols),
                                bytes_value(&item->record),
                                text_value(item->facts.id.text),
                            }};
    if (is_new) {
        write.parameters[4] = text_value(item->facts.name);
        write.parameters[5] = integer_value(charge_for(item));
    }
    return session_run(&transaction->session, &write);
}

static bool insert_or_repair(Transaction *transaction, StoreItem *item, bool *created) {
    static const char REPAIR[] = "UPDATE mazed_maps SET height = $1, width = $2, record = $3 WHERE "
                                 "id = $4 AND (height <> $1 OR width <> $2 OR record <> $3)";
    static const char INSERT[] = "INSERT INTO mazed_maps (height, width, record, id, name, bytes) "
                                 "VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING";
    /* It goes round again if another replica inserts the same map first. */
    for (*created = false; !*created; *created = transaction->session.row_count > 0) {
        Summary summary;
        if (!transaction_look_up(transaction, item, &summary)) {
            return false;
        }
        if (summary.exists) {
            /* An upload that was given up may be committed here and not yet on a synchronous
             * standby. Only a transaction that writes waits for that. */
            return write_item(transaction, REPAIR, item, false) &&
                   session_do(&transaction->session, "UPDATE mazed_store SET bytes = bytes");
        }
        if (!transaction_admit(transaction, item->record.size, charge_for(item)) ||
            !write_item(transaction, INSERT, item, true)) {
            return false;
        }
    }
    return transaction_charge(transaction, charge_for(item));
}

bool store_put(Store *store, StoreItem *item, bool *created, const MazedStop *stop,
               Problem *problem) {
    Transaction transaction = transaction_of(store, ACCESS_WRITE, stop, problem);
    return transaction_end(&transaction, transaction_begin(&transaction, SCHEMA_WITH_MAPS) &&
                                             transaction_carry(&transaction, item->record.size) &&
                                             transaction_write(&transaction) &&
                                             insert_or_repair(&transaction, item, created) &&
                                             transaction_commit(&transaction));
}
