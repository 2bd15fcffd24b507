#include "store/postgres_pool.h"

#include <poll.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "store/monitor.h"
#include "store/postgres_connection.h"

enum {
    MAX_CONNECTIONS = 8,
    RECONNECT_PAUSE_MS = 250,
    CLOSING_POLL_MS = 2,
    STANDBY_KEPT_MS = 2000, /* and then the primary is looked for again */
};

struct PostgresPool {
    Background connector;
    Monitor monitor; /* guards all that follows but the URL */
    PGconn *idle[MAX_CONNECTIONS];
    size_t idle_count;
    Closing closing[MAX_CONNECTIONS];
    size_t closing_count;
    size_t lent_count;
    size_t waiting_count;
    uint64_t connected_ns; /* when the last connection was made */
    bool is_down;
    bool is_closing;
    char cause[DATABASE_CAUSE_BYTES]; /* of being down */
    char url[];
};

static void retire(PostgresPool *pool, PGconn *connection) {
    pool->closing[pool->closing_count++] = postgres_disconnect(connection);
    monitor_notify(&pool->monitor);
}

static void forget_closed(PostgresPool *pool, bool at_once) {
    for (size_t i = pool->closing_count; i-- > 0;) {
        if (postgres_finish_closing(&pool->closing[i], at_once)) {
            pool->closing[i] = pool->closing[--pool->closing_count];
        }
    }
}

static void close_idle(PostgresPool *pool) {
    while (pool->idle_count > 0) {
        retire(pool, pool->idle[--pool->idle_count]);
    }
}

static void mark_down(PostgresPool *pool, const char *cause) {
    close_idle(pool);
    pool->is_down = true;
    snprintf(pool->cause, sizeof pool->cause, "%s", cause);
    monitor_notify(&pool->monitor);
}

static bool wants_connection(const PostgresPool *pool) {
    return (pool->is_down || pool->waiting_count > pool->idle_count) &&
           pool->idle_count + pool->lent_count + pool->closing_count < MAX_CONNECTIONS;
}

/* Drops the lock while it connects. */
static bool add_connection(PostgresPool *pool) {
    monitor_unlock(&pool->monitor);
    PGconn *connection = postgres_connect(pool->url);
    monitor_lock(&pool->monitor);
    if (PQstatus(connection) == CONNECTION_OK) {
        pool->idle[pool->idle_count++] = connection;
        pool->connected_ns = clock_now_ns();
        pool->is_down = false;
        monitor_notify(&pool->monitor);
        return true;
    }
    /* A server that only has no more connections to give still serves those we hold. */
    if (pool->idle_count + pool->lent_count == 0) {
        mark_down(pool, PQerrorMessage(connection));
    }
    PQfinish(connection);
    return false;
}

static void *keep_connecting(void *owner) {
    PostgresPool *pool = owner;
    uint64_t next_try_ns = 0;
    monitor_lock(&pool->monitor);
    while (!pool->is_closing) {
        forget_closed(pool, false);
        if (!wants_connection(pool) && pool->closing_count > 0) {
            monitor_wait_until(&pool->monitor, clock_now_ns() + CLOSING_POLL_MS * NS_PER_MS);
        } else if (!wants_connection(pool)) {
            monitor_wait(&pool->monitor, NULL);
        } else if (clock_now_ns() < next_try_ns) {
            monitor_wait_until(&pool->monitor, next_try_ns);
        } else if (!add_connection(pool)) {
            next_try_ns = clock_now_ns() + RECONNECT_PAUSE_MS * NS_PER_MS;
        }
    }
    monitor_unlock(&pool->monitor);
    return NULL;
}

PostgresPool *postgres_pool_new(const char *url) {
    size_t url_size = strlen(url) + 1;
    PostgresPool *pool = memory_zeroed(1, sizeof *pool + url_size);
    if (!pool) {
        return NULL;
    }
    memcpy(pool->url, url, url_size);
    monitor_init(&pool->monitor);
    if (!background_start(&pool->connector, "mazed-connect", keep_connecting, pool)) {
        postgres_pool_free(pool);
        return NULL;
    }
    return pool;
}

void postgres_pool_free(PostgresPool *pool) {
    monitor_lock(&pool->monitor);
    pool->is_closing = true;
    monitor_notify(&pool->monitor);
    monitor_unlock(&pool->monitor);
    background_join(&pool->connector);
    close_idle(pool);
    forget_closed(pool, true);
    monitor_destroy(&pool->monitor);
    memory_free(pool);
}

/* An idle connection with something to read has been told goodbye, as by a restart. */
static PGconn *take_idle(PostgresPool *pool) {
    while (pool->idle_count > 0) {
        PGconn *connection = pool->idle[--pool->idle_count];
        if (poll(&(struct pollfd){.fd = PQsocket(connection), .events = POLLIN}, 1, 0) == 0) {
            pool->lent_count++;
            return connection;
        }
        retire(pool, connection);
    }
    return NULL;
}

static bool may_wait(PostgresPool *pool, Session *session, uint64_t since_ns) {
    bool waited_long = clock_now_ns() - since_ns > DATABASE_TIMEOUT_MS * NS_PER_MS;
    if (waited_long && !pool->is_down && pool->lent_count == 0) {
        mark_down(pool, "connecting takes too long");
    }
    if (pool->is_down || waited_long) {
        return session_fail(session, PROBLEM_STORE_UNAVAILABLE, "%s",
                            pool->is_down ? pool->cause : "every connection is busy");
    }
    return problem_check(session->problem, stop_check(session->stop));
}

PGconn *postgres_pool_borrow(PostgresPool *pool, Session *session) {
    uint64_t since_ns = clock_now_ns();
    monitor_lock(&pool->monitor);
    PGconn *connection = take_idle(pool);
    if (!connection && !pool->is_down) {
        monitor_unlock(&pool->monitor);
        session_block(session);
        monitor_lock(&pool->monitor);
        connection = take_idle(pool);
        monitor_notify(&pool->monitor);
    }
    pool->waiting_count++;
    while (!connection && may_wait(pool, session, since_ns)) {
        monitor_wait_until(&pool->monitor, clock_now_ns() + STOP_POLL_MS * NS_PER_MS);
        connection = take_idle(pool);
    }
    pool->waiting_count--;
    monitor_unlock(&pool->monitor);
    return connection;
}

void postgres_pool_give_back(PostgresPool *pool, PGconn *connection, bool reusable) {
    monitor_lock(&pool->monitor);
    pool->lent_count--;
    if (postgres_is_read_only(connection) &&
        clock_now_ns() - pool->connected_ns > STANDBY_KEPT_MS * NS_PER_MS) {
        close_idle(pool);
        reusable = false;
    }
    if (reusable && !pool->is_down) {
        pool->idle[pool->idle_count++] = connection;
    } else {
        retire(pool, connection);
    }
    if (pool->waiting_count > 0) {
        monitor_notify(&pool->monitor);
    }
    monitor_unlock(&pool->monitor);
}

void postgres_pool_close_idle(PostgresPool *pool) {
    monitor_lock(&pool->monitor);
    close_idle(pool);
    monitor_unlock(&pool->monitor);
}

void postgres_pool_report_outage(PostgresPool *pool, const char *cause) {
    monitor_lock(&pool->monitor);
    mark_down(pool, cause);
    monitor_unlock(&pool->monitor);
}
