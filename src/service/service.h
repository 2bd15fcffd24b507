/* The server's front end to the request core. It resolves `map` in the store, and adds the
 * operations on stored and live maps. It is read-only once made. */
#ifndef MAZED_SERVICE_SERVICE_H
#define MAZED_SERVICE_SERVICE_H

#include "budget/budget.h"
#include "request/request.h"
#include "store/catalog.h"

typedef struct {
    FrontEnd front_end;
    Catalog *catalog;
    MemoryReclaimer fleet_reclaimer;
    uint64_t workers; /* these two are only reported */
    uint64_t queue;
} Service;

/* Fills in all but the two numbers that are only reported. No other thread may be allocating during
 * either call. Close the service after a failure too, or when it is still {0}. */
bool service_open(Service *service, RequestLimits limits, const CatalogOptions *store,
                  Problem *problem);
void service_close(Service *service);

/* The answer to GET /v1/info. */
void info_json(const Service *service, Buffer *out);

#endif
