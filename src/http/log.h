/* The process's log: a JSON object per line. A thread of its own writes it, so a reader that
 * stalls costs lines, which are counted, and never holds up a request. Thread-safe.
 *
 *     LogLine line;
 *     if (log_begin(&line, LOG_INFO, "request")) {
 *         log_add_number(&line, "status", 200);
 *         log_end(&line);
 *     } */
#ifndef MAZED_HTTP_LOG_H
#define MAZED_HTTP_LOG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { LOG_DEBUG, LOG_INFO, LOG_WARN, LOG_ERROR, LOG_OFF } LogLevel;
#define LOG_LEVEL_NAMES "debug|info|warn|error|off"

/* Nothing is logged outside these two. Call them while no other thread logs. */
bool log_open(int fd, LogLevel level);
void log_close(void);

uint64_t log_dropped_lines(void);

/* What does not fit is cut short or left out; the line stays valid. */
typedef struct {
    size_t size;
    char text[2048];
} LogLine;

/* Returns false if the level is not logged. */
bool log_begin(LogLine *line, LogLevel level, const char *event);

/* `text` may hold any bytes: those outside printable ASCII are written as %XX. */
void log_add_text(LogLine *line, const char *name, const char *text);
void log_add_number(LogLine *line, const char *name, uint64_t value);
void log_add_milliseconds(LogLine *line, const char *name, uint64_t ns);
void log_end(LogLine *line);

/* Writes a duration such as 0.042, in the manner of base/decimal.h. */
char *milliseconds_write(char *out, uint64_t ns);

void log_message(LogLevel level, const char *event, const char *message);

#endif
