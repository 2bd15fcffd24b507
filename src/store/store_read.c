#include "store/visit.h"

static void read_record(void *record, const Value *columns) {
    buffer_append(record, columns[0].bytes, columns[0].size);
}

static bool fetch(Visit *visit, StoreItem *item) {
    Session *session = &visit->session;
    const MapId *id = &item->facts.id;
    Statement select = {"SELECT record FROM mazed_maps WHERE id = $1",
                        {text_value(id->text)},
                        read_record,
                        &item->record};
    Summary summary;
    return visit_look_up(visit, item, &summary) &&
           (summary.exists || refuse_unknown_map(id, session->problem)) &&
           visit_carry(visit, summary.record_bytes) && session_run(session, &select) &&
           (session->row_count > 0 || refuse_unknown_map(id, session->problem)) &&
           (!item->record.failed || problem_no_memory(session->problem)) &&
           record_verify(&item->record, id, session->stop, session->problem);
}

bool store_get(Store *store, StoreItem *item, const MazedStop *stop, Problem *problem) {
    Visit visit = visit_of(store, stop, problem);
    return visit_end(&visit, visit_begin(&visit) && fetch(&visit, item));
}

typedef struct {
    MapFacts *next;
    bool has_bad_id;
} PageReader;

static void read_facts(void *reader, const Value *columns) {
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
    Visit visit = visit_of(store, stop, problem);
    bool listed = visit_begin(&visit) &&
                  (visit.state.version == 0 || session_run(&visit.session, &select)) &&
                  (!reader.has_bad_id || session_fail(&visit.session, PROBLEM_MAP_UNREADABLE,
                                                      "a row of mazed_maps has a malformed id"));
    *count = (size_t)(reader.next - page);
    return visit_end(&visit, listed);
}
