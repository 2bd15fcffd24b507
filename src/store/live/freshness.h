/* Makes sure that a live map's version is still the current one, by looking at its stamp in the
 * store. One look is under way at a time, made by one of the questions that wait, and it serves
 * every question that arrived before it began. So a busy server looks once for many questions.
 * In the background, a sweep looks at all maps. */
#ifndef MAZED_STORE_LIVE_FRESHNESS_H
#define MAZED_STORE_LIVE_FRESHNESS_H

#include "store/live/replica.h"

enum { FRESHNESS_SWEEP_MS = 200 };

/* The Tick of LiveMaps.sweeping. */
void freshness_sweep(void *owner, const MazedStop *stop);

/* Waits for a look at the map that began at `since_ns` or later, and fails if that look does. If
 * the map is not fresh afterwards, it must catch up. */
bool freshness_await(LiveMaps *maps, const LiveName *name, uint64_t since_ns, const MazedStop *stop,
                     Problem *problem);

/* Whether the last sweep found another version of this one, or none. */
bool freshness_is_behind(LiveMaps *maps, const LiveMap *map);

#endif
