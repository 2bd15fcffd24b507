/* A growing run of bytes. Start it as {0}. Once an allocation fails, `failed` stays set and later
 * appends do nothing, so a writer checks once, at the end. */
#ifndef MAZED_BASE_BUFFER_H
#define MAZED_BASE_BUFFER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    char *data; /* from memory_alloc */
    size_t size;
    size_t capacity;
    bool failed;
    bool only_measures; /* when full, it drops what it holds and adds that to `dropped` */
    size_t dropped;
} Buffer;

char *buffer_grow(Buffer *buffer, size_t bytes);

/* Room for `bytes` more at the end, or NULL. Add to `size` what you wrote there. */
static inline char *buffer_reserve(Buffer *buffer, size_t bytes) {
    if (bytes < buffer->capacity - buffer->size && !buffer->failed) {
        return buffer->data + buffer->size;
    }
    return buffer_grow(buffer, bytes);
}

static inline void buffer_append(Buffer *buffer, const void *bytes, size_t count) {
    char *end = buffer_reserve(buffer, count);
    if (end && count > 0) {
        memcpy(end, bytes, count);
        buffer->size += count;
    }
}

static inline void buffer_append_text(Buffer *buffer, const char *text) {
    buffer_append(buffer, text, strlen(text));
}

static inline void buffer_append_char(Buffer *buffer, char byte) {
    buffer_append(buffer, &byte, 1);
}

void buffer_append_int(Buffer *buffer, int64_t value);
void buffer_printf(Buffer *buffer, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The bytes with a NUL after them, which `size` does not count. NULL if the buffer failed. */
char *buffer_text(Buffer *buffer);

/* Leaves the buffer empty and usable. */
void buffer_free(Buffer *buffer);

#endif
