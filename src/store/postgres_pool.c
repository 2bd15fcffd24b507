#include "store/postgres_pool.h"

#include <poll.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "store/monitor.h"

enum { MAX_CONNECTIONS = 8, RECONNECT_PAUSE_MS = 250 };

struct PostgresPool {
    Background connector;
    Monitor monitor; /* guards all that follows but the URL */
    PGconn *idle[MAX_CONNECTIONS];
    size_t idle_count;
    size_t lent_count;
    size_t waiting_count;
    bool is_down;
    bool is_closing;
    char cause[DATABASE_CAUSE_BYTES]; /* of being down */
    char url[];
};

static void ignore_notice(void *unused, const char *message) {
    (void)unused;
    (void)message;
}

static PGconn *open_connection(const char *url) {
    /* The URL may override what stands before it. */
    const char *const keywords[] = {"connect_timeout", "fallback_application_name", "dbname",
                                    "client_encoding", NULL};
    const char *const values[] = {"2", "mazed", url, "UTF8", NULL};
    PGconn *connection = PQconnectdbParams(keywords, values, true);
    PQsetNoticeProcessor(connection, ignore_notice, NULL);
    PQsetnonblocking(connection, true);
    return connection;
}

static void close_idle(PostgresPool *pool) {
    while (pool->idle_count > 0) {
        PQfinish(pool->idle[--pool->idle_count]);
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
           pool->idle_count + pool->lent_count < MAX_CONNECTIONS;
}

/* Drops the lock while it connects. */
static bool add_connection(PostgresPool *pool) {
    monitor_unlock(&pool->monitor);
    PGconn *connection = open_connection(pool->url);
    monitor_lock(&pool->monitor);
    if (PQstatus(connection) == CONNECTION_OK) {
        pool->idle[pool->idle_count++] = connection;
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
        if (!wants_connection(pool)) {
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
        PQfinish(connection);
        monitor_notify(&pool->monitor);
    }
    return NULL;
}

static bool may_wait(PostgresPool *pool, Session *session, uint64_t since_ns) {
    bool waited_long = clock_now_ns() - since_ns > DATABASE_PATIENCE_MS * NS_PER_MS;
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
    if (reusable && !pool->is_down) {
        pool->idle[pool->idle_count++] = connection;
    } else {
        PQfinish(connection);
    }
    monitor_notify(&pool->monitor);
    monitor_unlock(&pool->monitor);
}

void postgres_pool_report_outage(PostgresPool *pool, const char *cause) {
    monitor_lock(&pool->monitor);
    mark_down(pool, cause);
    monitor_unlock(&pool->monitor);
}
