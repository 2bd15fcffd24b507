/* The two ends of a connection's life. */
#ifndef MAZED_STORE_POSTGRES_CONNECTION_H
#define MAZED_STORE_POSTGRES_CONNECTION_H

#include <libpq-fe.h>
#include <stdbool.h>
#include <stdint.h>

/* Blocks. Of several hosts it takes one that accepts writes, if there is one. Check the result
 * with PQstatus(). */
PGconn *postgres_connect(const char *url);

/* As far as the server has said. */
bool postgres_is_read_only(const PGconn *connection);

/* A connection that we have left, and that the server may still hold. */
typedef struct {
    int socket;
    uint64_t give_up_ns;
} Closing;

/* Takes the connection over, and cancels its statement if one is under way. It does not block. */
Closing postgres_disconnect(PGconn *connection);

/* Ends the wait, and returns true, if the server has closed its end, has taken so long that it
 * must be frozen or out of reach, or `at_once` is set. */
bool postgres_finish_closing(const Closing *closing, bool at_once);

#endif
