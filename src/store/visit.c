#include "store/visit.h"

#include <stdio.h>
#include <unistr.h>

#include "base/memory.h"

enum { LIBRARY_COPIES = 2 }; /* of a record, which either library holds in passing */

Visit visit_of(Store *store, const MazedStop *stop, Problem *problem) {
    return (Visit){.store = store,
                   .session = {.database = store->database, .stop = stop, .problem = problem}};
}

bool visit_begin(Visit *visit) {
    return visit->store->database->driver->enter(&visit->session) &&
           schema_check(&visit->session, &visit->state);
}

bool visit_carry(Visit *visit, size_t record_bytes) {
    if (!memory_reserve(LIBRARY_COPIES * record_bytes)) {
        return problem_no_memory(visit->session.problem);
    }
    visit->session.payload_bytes = record_bytes;
    return true;
}

bool visit_end(Visit *visit, bool succeeded) {
    if (visit->session.connection) {
        visit->store->database->driver->leave(&visit->session);
    }
    memory_release(LIBRARY_COPIES * visit->session.payload_bytes);
    health_note(&visit->store->health, &visit->session, succeeded);
    return succeeded;
}

void value_copy_text(char *out, size_t room, const Value *value) {
    snprintf(out, room, "%.*s", (int)value->size, value->size ? value->bytes : "");
    const uint8_t *invalid = u8_check((const uint8_t *)out, strlen(out));
    if (invalid) {
        out[invalid - (const uint8_t *)out] = '\0';
    }
}

bool value_copy_id(MapId *id, const Value *value) {
    char text[sizeof id->text + 1];
    value_copy_text(text, sizeof text, value);
    return map_id_parse(text, id);
}

bool refuse_unknown_map(const MapId *id, Problem *problem) {
    return problem_fail(problem, PROBLEM_MAP_NOT_FOUND,
                        "There is no map %s. It was deleted or never stored; POST it to /v1/maps.",
                        id->text);
}

static void read_summary(void *reader, const Value *columns) {
    Summary *summary = reader;
    summary->exists = true;
    value_copy_text(summary->name, sizeof summary->name, &columns[0]);
    summary->record_bytes = (size_t)columns[1].integer;
    if (columns[2].size == sizeof summary->prefix) {
        memcpy(summary->prefix, columns[2].bytes, sizeof summary->prefix);
    }
}

bool visit_look_up(Visit *visit, StoreItem *item, Summary *summary) {
    MapFacts *facts = &item->facts;
    *summary = (Summary){0};
    item->as_of = visit->state.deletions;
    Statement select = {"SELECT name, CAST(length(record) AS BIGINT), substr(record, 1, 8) "
                        "FROM mazed_maps WHERE id = $1",
                        {text_value(facts->id.text)},
                        read_summary,
                        summary};
    if (visit->state.version != 0 && !session_run(&visit->session, &select)) {
        return false;
    }
    if (summary->exists) {
        memcpy(facts->name, summary->name, sizeof facts->name);
    }
    return record_check_version(summary->prefix, sizeof summary->prefix, &facts->id,
                                visit->session.problem);
}

/* What a database in memory is charged for counts against the memory budget too. */
bool visit_commit(Visit *visit, int64_t added_bytes) {
    Store *store = visit->store;
    size_t added = store->in_memory && added_bytes > 0 ? (size_t)added_bytes : 0;
    size_t removed = store->in_memory && added_bytes < 0 ? (size_t)-added_bytes : 0;
    if (!memory_reserve(added)) {
        return problem_no_memory(visit->session.problem);
    }
    bool committed = session_do(&visit->session, "COMMIT");
    memory_release(committed ? removed : added);
    atomic_fetch_add(&store->held_bytes, committed ? added - removed : 0);
    return committed;
}
