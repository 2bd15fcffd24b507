/* Connections to PostgreSQL, and whether it is up. Thread-safe.
 *
 * One thread of the pool opens them all, so that no request is stuck in a name lookup or a
 * handshake. Once the server fails to answer, borrowing fails at once, until that thread has
 * connected again.
 *
 * A connection counts against the limit until the server has closed its end too: a server process
 * that waits for a lock does not notice that its client is gone. */
#ifndef MAZED_STORE_POSTGRES_POOL_H
#define MAZED_STORE_POSTGRES_POOL_H

#include <libpq-fe.h>

#include "store/database.h"

typedef struct PostgresPool PostgresPool;

/* NULL when out of memory. */
PostgresPool *postgres_pool_new(const char *url);
void postgres_pool_free(PostgresPool *pool);

/* A non-blocking connection with nothing under way. NULL on failure. */
PGconn *postgres_pool_borrow(PostgresPool *pool, Session *session);

/* Cancels what is still under way, without waiting. */
void postgres_pool_give_back(PostgresPool *pool, PGconn *connection, bool reusable);

void postgres_pool_close_idle(PostgresPool *pool);
void postgres_pool_report_outage(PostgresPool *pool, const char *cause);

#endif
