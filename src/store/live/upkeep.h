/* The background work on live maps: following the database, and choosing bases to prepare.
 *
 * An index of a base stays exact, or a lower bound, for as long as edits only raise costs. So a new
 * base is made when an edit opens or cheapens a cell, and in it each cell that is still changing
 * has the lowest cost that it has had. A door that keeps moving is thus open in the base, and needs
 * no further index. Edits that have settled go into a base as they are.
 *
 * A map has one base in preparation at a time, made from its newest version. Questions use the
 * old base until the new one is ready. */
#ifndef MAZED_STORE_LIVE_UPKEEP_H
#define MAZED_STORE_LIVE_UPKEEP_H

#include "store/cache.h"
#include "store/live/live.h"
#include "store/store.h"

/* Starts the threads. NULL when out of memory. */
LiveMaps *live_maps_start(Store *store, Cache *cache);
void live_maps_stop(LiveMaps *maps);

#endif
