/* The server's front end to the request core. It resolves `map` in the store, and adds the
 * operations on stored and live maps. It is read-only once made. */
#ifndef MAZED_SERVICE_SERVICE_H
#define MAZED_SERVICE_SERVICE_H

#include "request/request.h"
#include "store/catalog.h"

typedef struct {
    FrontEnd front_end;
    Catalog *catalog;
    uint64_t workers; /* these two are only reported */
    uint64_t queue;
} Service;

/* The catalog is borrowed. */
FrontEnd service_front_end(RequestLimits limits, Catalog *catalog);

/* The answer to GET /v1/info. */
void info_json(const Service *service, Buffer *out);

#endif
