#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/decimal.h"
#include "base/memory.h"

enum { FIRST_CAPACITY = 512 };

/* Half as much again; but spare room is not worth evicting for, or failing a job that would fit. */
static size_t next_capacity(size_t capacity) {
    size_t affordable = memory_unused() / 2 > capacity / 32 ? memory_unused() / 2 : capacity / 32;
    return capacity + (capacity / 2 < affordable ? capacity / 2 : affordable);
}

char *buffer_grow(Buffer *buffer, size_t bytes) {
    if (buffer->failed) {
        return NULL;
    }
    if (buffer->only_measures) {
        buffer->dropped += buffer->size;
        buffer->size = 0;
        if (bytes < buffer->capacity) {
            return buffer->data;
        }
    }
    /* One spare byte means that buffer_text() never has to move a filled buffer. */
    size_t needed = bytes < SIZE_MAX - buffer->size ? buffer->size + bytes + 1 : SIZE_MAX;
    size_t capacity = buffer->capacity ? next_capacity(buffer->capacity) : FIRST_CAPACITY;
    capacity = capacity < needed ? needed : capacity;
    char *data = memory_resize(buffer->data, capacity, 1);
    if (!data) {
        buffer->failed = true;
        return NULL;
    }
    buffer->data = data;
    buffer->capacity = capacity;
    return data + buffer->size;
}

void buffer_append_int(Buffer *buffer, int64_t value) {
    char *end = buffer_reserve(buffer, DECIMAL_ROOM);
    if (end) {
        buffer->size = (size_t)(decimal_write_int(end, value) - buffer->data);
    }
}

void buffer_printf(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *end = buffer_reserve(buffer, (size_t)size);
    if (end) {
        va_start(arguments, format);
        buffer->size += (size_t)vsnprintf(end, (size_t)size + 1, format, arguments);
        va_end(arguments);
    }
}

char *buffer_text(Buffer *buffer) {
    char *end = buffer_reserve(buffer, 0);
    if (!end) {
        return NULL;
    }
    *end = '\0';
    return buffer->data;
}

void buffer_free(Buffer *buffer) {
    memory_free(buffer->data);
    *buffer = (Buffer){0};
}
