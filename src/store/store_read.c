#include "store/transaction.h"

static void read_record(void *record, const SqlValue *columns) {
    buffer_append(record, columns[0].bytes, columns[0].size);
}

static bool fetch(Transaction *transaction, StoreItem *item) {
    Session *session = &transaction->session;
    const MapId *id = &item->facts.id;
    Statement select = {"SELECT record FROM mazed_maps WHERE id = $1",
                        {text_value(id->text)},
                        read_record,
                        &item->record};
    Summary summary;
    return transaction_look_up(transaction, item, &summary) &&
           (summary.exists || refuse_unknown_map(id, session->problem)) &&
           transaction_carry(transaction, summary.record_bytes) && session_run(session, &select) &&
           (session->row_count > 0 || refuse_unknown_map(id, session->problem)) &&
           (!item->record.failed || problem_no_memory(session->problem)) &&
           record_verify(&item->record, id, session->stop, session->problem);
}

bool store_get(Store *store, StoreItem *item, const MazedStop *stop, Problem *problem) {
    Transaction transaction = transaction_of(store, ACCESS_READ, stop, problem);
    return transaction_end(&transaction,
                           transaction_begin(&transaction, 0) && fetch(&transaction, item));
}

typedef struct {
    MapFacts *next;
    bool has_bad_id;
} PageReader;

static void read_facts(void *reader, const SqlValue *columns) {
    PageReader *page = reader;
    MapFacts *facts = page->next++;
    *facts = (MapFacts){.rows = (int32_t)columns[2].integer, .cols = (int32_t)columns[3].integer};
    page->has_bad_id |= !value_copy_id(&facts->id, &columns[0]);
    value_copy_text(facts->name, sizeof facts->name, &columns[1]);
}

bool store_list(Store *store, const MapId *after, size_t limit, const MazedStop *stop,
                MapFacts *page, size_t *count, Problem *problem) {
    PageReader reader = {.next = page};
    Statement select = {
        "SELECT id, name, height, width FROM mazed_maps WHERE id > $1 ORDER BY id LIMIT $2",
        {text_value(after ? after->text : ""), integer_value((int64_t)limit)},
        read_facts,
        &reader};
    Transaction transaction = transaction_of(store, ACCESS_READ, stop, problem);
    bool listed = transaction_begin(&transaction, 0) &&
                  (transaction.state.revision == 0 || session_run(&transaction.session, &select)) &&
                  (!reader.has_bad_id || session_fail(&transaction.session, PROBLEM_MAP_UNREADABLE,
                                                      "a row of mazed_maps has a malformed id"));
    *count = (size_t)(reader.next - page);
    return transaction_end(&transaction, listed);
}
