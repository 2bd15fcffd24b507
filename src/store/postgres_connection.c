#include "store/postgres_connection.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "store/monitor.h"

enum { CLOSING_MS = 5000, CANCEL_AGAIN_MS = 100 };

static void ignore_notice(void *unused, const char *message) {
    (void)unused;
    (void)message;
}

static PGconn *open_connection(const char *url, const char *target) {
    /* The URL may override what stands before it. */
    const char *const keywords[] = {"connect_timeout",      "fallback_application_name",
                                    "target_session_attrs", "dbname",
                                    "client_encoding",      NULL};
    const char *const values[] = {"2", "mazed", target, url, "UTF8", NULL};
    PGconn *connection = PQconnectdbParams(keywords, values, true);
    PQsetNoticeProcessor(connection, ignore_notice, NULL);
    PQsetnonblocking(connection, true);
    return connection;
}

/* Servers report these two since version 14, and a pooler may not pass them on. */
static bool reports(const PGconn *connection, const char *setting, const char *value) {
    const char *reported = PQparameterStatus(connection, setting);
    return reported && strcmp(reported, value) == 0;
}

bool postgres_is_read_only(const PGconn *connection) {
    return reports(connection, "in_hot_standby", "on") ||
           reports(connection, "default_transaction_read_only", "on");
}

/* While there is no primary, a standby still serves reads. */
PGconn *postgres_connect(const char *url) {
    PGconn *first = open_connection(url, NULL);
    if (PQstatus(first) != CONNECTION_OK ||
        (reports(first, "in_hot_standby", "off") && !postgres_is_read_only(first))) {
        return first;
    }
    PQfinish(first);
    PGconn *writable = open_connection(url, "read-write");
    if (PQstatus(writable) == CONNECTION_OK) {
        return writable;
    }
    PQfinish(writable);
    return open_connection(url, NULL);
}

/* The server ignores a request that arrives between two statements, so it is repeated. Our end is
 * shut only after the first, since a pooler forgets whom to cancel for a client that has left. */
static void *cancel_and_close(void *argument) {
    PGconn *connection = argument;
    PGcancel *request = PQgetCancel(connection);
    struct pollfd socket = {.fd = PQsocket(connection), .events = POLLIN};
    char error[256];
    for (int tries = CLOSING_MS / CANCEL_AGAIN_MS; request && tries > 0; tries--) {
        bool sent = PQcancel(request, error, sizeof error);
        shutdown(socket.fd, SHUT_WR);
        if (!sent || poll(&socket, 1, CANCEL_AGAIN_MS) != 0) {
            break;
        }
    }
    PQfreeCancel(request);
    PQfinish(connection);
    return NULL;
}

/* PQcancel() blocks for as long as the server is frozen, so nothing joins its thread. */
Closing postgres_disconnect(PGconn *connection) {
    Closing closing = {fcntl(PQsocket(connection), F_DUPFD_CLOEXEC, 0),
                       clock_now_ns() + CLOSING_MS * NS_PER_MS};
    Background canceller;
    if (PQtransactionStatus(connection) == PQTRANS_ACTIVE &&
        background_start(&canceller, "mazed-cancel", cancel_and_close, connection)) {
        pthread_detach(canceller.thread);
    } else {
        PQfinish(connection);
    }
    return closing;
}

bool postgres_finish_closing(const Closing *closing, bool at_once) {
    char unwanted[1 << 16];
    ssize_t count = recv(closing->socket, unwanted, sizeof unwanted, MSG_DONTWAIT);
    bool is_open = count > 0 || (count < 0 && errno == EAGAIN);
    if (is_open && !at_once && clock_now_ns() < closing->give_up_ns) {
        return false;
    }
    close(closing->socket);
    return true;
}
