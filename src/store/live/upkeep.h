/* The background work on live maps: catching up, choosing bases to prepare, and folding edits.
 *
 * An index of a base stays exact, or a lower bound, for as long as changes only raise costs. So a
 * new base is made when one opens or cheapens a cell, and in it each cell that is still changing
 * has the lowest cost that it has had. A door that keeps moving is thus open in the base, and needs
 * no further index. Edits that have settled go into a base as they are. An overlay never does.
 *
 * A map has one base in preparation at a time. Questions use the old base until the new one is
 * ready. None is begun while new cells keep opening, and a rest follows each, so that a map which
 * keeps changing is indexed for a fifth of the time at most. */
#ifndef MAZED_STORE_LIVE_UPKEEP_H
#define MAZED_STORE_LIVE_UPKEEP_H

#include "store/live/replica.h"

enum { UPKEEP_PERIOD_MS = 100 };

/* The Tick of LiveMaps.upkeep. */
void upkeep_tend_all(void *maps, const MazedStop *stop);

/* One step for one map, as of this time. Only one thread may tend a map. */
void upkeep_tend(LiveMaps *maps, LiveMap *map, uint64_t now_ns, const MazedStop *stop);

#endif
