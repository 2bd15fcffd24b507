/* API keys. Only their hashes are kept. Start the set as {0}; once loaded it is read-only. */
#ifndef MAZED_HTTP_KEYS_H
#define MAZED_HTTP_KEYS_H

#include "base/buffer.h"
#include "base/problem.h"

typedef struct {
    Buffer hashes;
} ApiKeys;

/* Reads a key per line, skipping blank lines and # comments. No problem ever quotes a key. */
bool keys_load(ApiKeys *keys, const char *path, Problem *problem);
void keys_free(ApiKeys *keys);

/* Whether this Authorization header, which may be NULL, is "Bearer KEY". The time taken says
 * nothing about the keys. */
bool keys_accept(const ApiKeys *keys, const char *authorization);

#endif
