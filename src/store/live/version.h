/* A version of a live map in memory: a base, the edits since, and the overlays.
 *
 * The base is an entry of the cache like any stored map, under an id that no record has, so it is
 * prepared and evicted like one. Its maze has no overlays. Its index is of relaxed cells, in which
 * doors and the overlays' bridges are open, since it serves only maps that are nowhere cheaper.
 *
 * The first question about a version adds a second entry, its view: the base with the changes laid
 * on it. Nothing here keeps either in the cache. A version is read-only once it is shared. */
#ifndef MAZED_STORE_LIVE_VERSION_H
#define MAZED_STORE_LIVE_VERSION_H

#include "store/cache.h"
#include "store/live/rows.h"

typedef struct LiveVersion {
    atomic_size_t users;
    VersionTag tag;
    MapId base;
    MapId view;
    struct LiveVersion *twin; /* held: an earlier one whose view this shares, or NULL */
    EditLog edits;
    MazedOverlays overlays;
    /* The base's index is of no use to it. Until its view is made, this is a guess. */
    atomic_bool outgrows_base;
} LiveVersion;

/* Claims a new entry of the cache, for the caller to give a maze and rules. NULL for no memory. */
StoredMap *base_begin(Cache *cache);

/* Gives it its map, relaxed by these changes. The caller then publishes it, or releases it. */
MazedStatus base_finish(StoredMap *base, const EditLog *edits, const MazedOverlays *overlays,
                        const MazedStop *stop);

/* Whether an index of one would be that of the other. */
bool bases_are_alike(const StoredMap *a, const StoredMap *b);

/* Each returns a held version, or NULL when out of memory. */

/* `overlays` is a patch of the empty set. */
LiveVersion *version_new(VersionTag tag, const MapId *base, const MazedOverlays *overlays);

/* The one after these changes. With `all_overlays`, the earlier overlays are dropped. */
LiveVersion *version_after(const LiveVersion *earlier, VersionTag tag, const EditLog *edits,
                           const MazedOverlays *overlays, bool all_overlays);

/* The same version without its edits up to `settled`, which its next base is to have. */
LiveVersion *version_without(const LiveVersion *version, int64_t settled);

void version_release(Cache *cache, LiveVersion *version);

/* Lets a version that is not yet shared use the view of an earlier one, if they are the same. */
void version_share_view(LiveVersion *version, LiveVersion *earlier);

/* Holds the view, and makes it if need be. That is `base` itself, held no more than it was, if the
 * version has no changes. NULL on failure. */
const StoredMap *version_view(Cache *cache, LiveVersion *version, const StoredMap *base,
                              const MazedStop *stop, Problem *problem);

/* Whether an index serves it. */
bool version_is_prepared(Cache *cache, const LiveVersion *version);

#endif
