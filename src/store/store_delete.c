#include "store/visit.h"

static void read_integer(void *integer, const Value *columns) {
    *(int64_t *)integer = columns[0].integer;
}

static bool log_deletion(Session *session, const MapId *id, int64_t bytes) {
    Statement count = {"UPDATE mazed_store SET bytes = bytes - $1, deletions = deletions + 1",
                       .parameters = {integer_value(bytes)}};
    Statement trim = {"DELETE FROM mazed_deletions "
                      "WHERE number <= (SELECT deletions - $1 FROM mazed_store)",
                      .parameters = {integer_value(STORE_DELETIONS_KEPT)}};
    Statement append = {"INSERT INTO mazed_deletions SELECT deletions, $1 FROM mazed_store",
                        .parameters = {text_value(id->text)}};
    return session_run(session, &count) && session_run(session, &trim) &&
           session_run(session, &append);
}

static bool erase(Visit *visit, const MapId *id) {
    Session *session = &visit->session;
    int64_t bytes = 0;
    Statement delete = {"DELETE FROM mazed_maps WHERE id = $1 RETURNING bytes",
                        {text_value(id->text)},
                        read_integer,
                        &bytes};
    if (visit->state.version == 0) {
        return refuse_unknown_map(id, session->problem);
    }
    if (!session_do(session, session->database->driver->begin) || !session_run(session, &delete)) {
        return false;
    }
    if (session->row_count == 0) {
        return session_do(session, "COMMIT") && refuse_unknown_map(id, session->problem);
    }
    return log_deletion(session, id, bytes) && visit_commit(visit, -bytes);
}

bool store_delete(Store *store, const MapId *id, const MazedStop *stop, Problem *problem) {
    Visit visit = visit_of(store, stop, problem);
    return visit_end(&visit, visit_begin(&visit) && erase(&visit, id));
}

static void read_deletion(void *reader, const Value *columns) {
    DeletionFeed *feed = reader;
    int64_t number = columns[0].integer;
    if (number > feed->seen + 1) { /* the log was trimmed past our place */
        feed->forget(feed->owner, NULL, number - 1);
    }
    MapId id;
    feed->forget(feed->owner, value_copy_id(&id, &columns[1]) ? &id : NULL, number);
    feed->seen = number;
}

static bool follow(Visit *visit, DeletionFeed *feed) {
    if (visit->state.deletions < feed->seen) { /* the database was replaced by an older one */
        feed->forget(feed->owner, NULL, INT64_MAX);
        feed->seen = visit->state.deletions;
    }
    Statement select = {"SELECT number, id FROM mazed_deletions WHERE number > $1 ORDER BY number",
                        {integer_value(feed->seen)},
                        read_deletion,
                        feed};
    return visit->state.deletions == feed->seen || session_run(&visit->session, &select);
}

bool store_follow_deletions(Store *store, DeletionFeed *feed, const MazedStop *stop,
                            Problem *problem) {
    Visit visit = visit_of(store, stop, problem);
    return visit_end(&visit, visit_begin(&visit) && follow(&visit, feed));
}
