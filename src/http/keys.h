/* API keys. Only their hashes are kept. Start the set as {0}; once loaded it is read-only. */
#ifndef MAZED_HTTP_KEYS_H
#define MAZED_HTTP_KEYS_H

#include "base/buffer.h"
#include "base/problem.h"

typedef struct {
    Buffer entries;
} ApiKeys;

/* Reads lines of `KEY` or `KEY read`, skipping blank lines and # comments. No problem ever quotes
 * a key. */
bool keys_load(ApiKeys *keys, const char *path, Problem *problem);
void keys_free(ApiKeys *keys);

typedef enum { KEY_UNKNOWN, KEY_READ_ONLY, KEY_READ_WRITE } KeyAccess;

/* What an Authorization header of "Bearer KEY" allows; the header may be NULL. A key that is listed
 * both ways is read-only. The time taken says nothing about the keys. */
KeyAccess keys_access(const ApiKeys *keys, const char *authorization);

#endif
