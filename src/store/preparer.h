/* The thread that builds the indexes of cached maps, one at a time. */
#ifndef MAZED_STORE_PREPARER_H
#define MAZED_STORE_PREPARER_H

#include "store/cache.h"

/* The thread's body. It returns after cache_end_preparations(). */
void *preparer_run(void *cache);

#endif
