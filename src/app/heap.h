/* Keeps the process's resident memory close to what the budget counts, by steering glibc's malloc.
 */
#ifndef MAZED_APP_HEAP_H
#define MAZED_APP_HEAP_H

#include <stdint.h>

/* Call it once the budget is set, and before any thread starts. */
void heap_configure(uint64_t threads);

/* Gives freed pages back to the system once enough have gathered. Call it from one thread, a few
 * times a second. */
void heap_tidy(void);

#endif
