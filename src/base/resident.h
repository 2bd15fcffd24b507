#ifndef MAZED_BASE_RESIDENT_H
#define MAZED_BASE_RESIDENT_H

#include <stdint.h>

/* The memory that the system has really given the process; 0 if it does not say. */
uint64_t resident_bytes(void);

#endif
