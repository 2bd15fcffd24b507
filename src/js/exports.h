/* What the WebAssembly module exports to mazed.js: a front end to the request core that takes JSON
 * and gives JSON. There is one thread and one call at a time, so its state is static.
 *
 * A call's body is first written to js_body(), and a typed array of cells to js_cells(). Each call
 * returns whether it succeeded, and leaves its answer or its problem in js_reply(). */
#ifndef MAZED_JS_EXPORTS_H
#define MAZED_JS_EXPORTS_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __wasi__
#define EXPORT __attribute__((visibility("default")))
#else
#define EXPORT /* the tests link it too */
#endif

typedef struct MemoryMap MemoryMap;

/* Room for that many bytes, until the next call ends. NULL if it is refused: see js_reply(). */
EXPORT char *js_body(size_t size);

/* The same for the cells of a flat maze whose `data` is []: bytes, or else doubles. */
EXPORT void *js_cells(size_t count, bool are_bytes);

/* Call it first. The body is an object of limits, by their names in /v1/info. */
EXPORT bool js_start(size_t body_size);

/* The names of the questions, from 0; NULL after the last. */
EXPORT const char *js_question_name(size_t question);

/* `map` is NULL if the body brings its maze. */
EXPORT bool js_ask(size_t question, MemoryMap *map, size_t body_size);

/* NULL on failure. */
EXPORT MemoryMap *js_map_new(size_t body_size);
EXPORT bool js_map_patch(MemoryMap *map, size_t body_size);
EXPORT bool js_map_prepare(MemoryMap *map, size_t body_size);
EXPORT void js_map_free(MemoryMap *map);

/* Fails as a request for a map that is gone does. */
EXPORT bool js_refuse_freed_map(void);

/* It lasts until the next js_body(). */
EXPORT const char *js_reply(void);
EXPORT size_t js_reply_size(void);

#endif
