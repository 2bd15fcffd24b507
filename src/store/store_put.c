#include <inttypes.h>

#include "store/visit.h"

enum { MAX_RECORD_BYTES = 900 * 1000 * 1000 }; /* both databases end at about 1 GB */

static int64_t charge_for(const StoreItem *item) {
    return (int64_t)item->record.size + STORE_BYTES_PER_MAP;
}

static bool refuse_over_quota(const Visit *visit, const StoreItem *item) {
    const Store *store = visit->store;
    return problem_fail(visit->session.problem, PROBLEM_STORE_FULL,
                        "This map takes %" PRId64 " bytes, which would bring the store over its "
                        "quota of %" PRId64 ". Delete maps, or raise --store-quota%s.",
                        charge_for(item), store->quota_bytes,
                        store->in_memory ? " and --memory, of which it may take half" : "");
}

/* Runs `sql` on the item's height, width, record and id, then its name and charge if `is_new`. */
static bool write_item(Visit *visit, const char *sql, const StoreItem *item, bool is_new) {
    Statement write = {sql,
                       .parameters = {
                           integer_value(item->facts.rows),
                           integer_value(item->facts.cols),
                           {VALUE_BYTES, .bytes = item->record.data, .size = item->record.size},
                           text_value(item->facts.id.text),
                       }};
    if (is_new) {
        write.parameters[4] = text_value(item->facts.name);
        write.parameters[5] = integer_value(charge_for(item));
    }
    return session_run(&visit->session, &write);
}

static bool charge(Visit *visit, const StoreItem *item) {
    Statement update = {
        "UPDATE mazed_store SET bytes = bytes + $1 WHERE bytes + $1 <= $2 "
        "RETURNING bytes",
        .parameters = {integer_value(charge_for(item)), integer_value(visit->store->quota_bytes)}};
    return session_run(&visit->session, &update) &&
           (visit->session.row_count > 0 || refuse_over_quota(visit, item));
}

static bool insert_or_repair(Visit *visit, StoreItem *item, bool *created) {
    static const char REPAIR[] = "UPDATE mazed_maps SET height = $1, width = $2, record = $3 WHERE "
                                 "id = $4 AND (height <> $1 OR width <> $2 OR record <> $3)";
    static const char INSERT[] = "INSERT INTO mazed_maps (height, width, record, id, name, bytes) "
                                 "VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING "
                                 "RETURNING bytes";
    /* It goes round again if another replica inserts the same map first. */
    for (*created = false; !*created; *created = visit->session.row_count > 0) {
        Summary summary;
        if (!visit_look_up(visit, item, &summary)) {
            return false;
        }
        if (summary.exists) {
            return write_item(visit, REPAIR, item, false);
        }
        /* charge() decides; this only spares the database a write that is sure to be undone. */
        if (visit->state.bytes > visit->store->quota_bytes - charge_for(item)) {
            return refuse_over_quota(visit, item);
        }
        if (!write_item(visit, INSERT, item, true)) {
            return false;
        }
    }
    return charge(visit, item);
}

bool store_put(Store *store, StoreItem *item, bool *created, const MazedStop *stop,
               Problem *problem) {
    if (item->record.size > MAX_RECORD_BYTES) {
        return problem_fail(problem, PROBLEM_TOO_LARGE,
                            "This map takes %zu bytes, and a stored one may take %d. Use at most "
                            "%d distinct costs, or fewer cells.",
                            item->record.size, MAX_RECORD_BYTES, RECORD_PALETTE_MAX);
    }
    Visit visit = visit_of(store, stop, problem);
    visit.session.may_create = true;
    return visit_end(&visit, visit_begin(&visit) && visit_carry(&visit, item->record.size) &&
                                 session_do(&visit.session, store->database->driver->begin) &&
                                 insert_or_repair(&visit, item, created) &&
                                 visit_commit(&visit, *created ? charge_for(item) : 0));
}
