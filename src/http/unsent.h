/* Answers that wait for their clients to read them. Together they get a share of the memory budget,
 * so that slow readers cannot hold all of it. Thread-safe. */
#ifndef MAZED_HTTP_UNSENT_H
#define MAZED_HTTP_UNSENT_H

#include "base/buffer.h"
#include "base/problem.h"

/* Cuts the buffer down to its size and counts it, or fails with overloaded. */
bool unsent_admit(Buffer *answer, Problem *problem);

/* Frees the data of an answer that was admitted. */
void unsent_free(void *data);

size_t unsent_bytes(void);

#endif
