#include "http/log.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/decimal.h"

enum {
    BATCH_ROOM = 1 << 20,
    GATHER_US = 5000,                   /* lines that come this close together share a write */
    CLOSE_PATIENCE_S = 2,               /* for a reader that has stalled */
    MEMBER_ROOM = 2 * DECIMAL_ROOM + 8, /* a name, a number and the end of the line */
};

static const char *const LEVEL_NAMES[] = {"debug", "info", "warn", "error"};

/* Lines gather in one batch while the writer writes the other. */
static char batches[2][BATCH_ROOM];

static struct {
    LogLevel level;
    int fd;
    pthread_t writer;
    atomic_uint_fast64_t dropped;
    pthread_mutex_t lock; /* guards all below */
    pthread_cond_t has_lines;
    int filling;
    size_t size;
    bool closing;
} sink = {LOG_OFF, .lock = PTHREAD_MUTEX_INITIALIZER, .has_lines = PTHREAD_COND_INITIALIZER};

static void write_batch(const char *text, size_t size) {
    const char *end = text + size;
    while (text < end) {
        ssize_t written = write(sink.fd, text, (size_t)(end - text));
        if (written >= 0) {
            text += written;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = sink.fd, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            break;
        }
    }
    for (; text < end; text++) {
        sink.dropped += *text == '\n';
    }
}

static void *write_batches(void *unused) {
    pthread_setname_np(pthread_self(), "mazed-log");
    for (bool last = false; !last;) {
        pthread_mutex_lock(&sink.lock);
        while (sink.size == 0 && !sink.closing) {
            pthread_cond_wait(&sink.has_lines, &sink.lock);
        }
        const char *batch = batches[sink.filling];
        size_t size = sink.size;
        last = sink.closing;
        sink.filling = !sink.filling;
        sink.size = 0;
        pthread_mutex_unlock(&sink.lock);
        write_batch(batch, size);
        if (!last && size < BATCH_ROOM / 4) {
            usleep(GATHER_US);
        }
    }
    return unused;
}

bool log_open(int fd, LogLevel level) {
    sink.fd = fd;
    sink.closing = false;
    if (level != LOG_OFF && pthread_create(&sink.writer, NULL, write_batches, NULL) != 0) {
        return false;
    }
    sink.level = level;
    return true;
}

void log_close(void) {
    if (sink.level == LOG_OFF) {
        return;
    }
    sink.level = LOG_OFF;
    pthread_mutex_lock(&sink.lock);
    sink.closing = true;
    pthread_cond_signal(&sink.has_lines);
    pthread_mutex_unlock(&sink.lock);
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec += CLOSE_PATIENCE_S;
    if (pthread_timedjoin_np(sink.writer, NULL, &until) != 0) {
        pthread_detach(sink.writer);
    }
}

uint64_t log_dropped_lines(void) {
    return sink.dropped;
}

static char *write_time(char *out) {
    static _Thread_local time_t second;
    static _Thread_local char up_to_second[32];
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    if (now.tv_sec != second) {
        second = now.tv_sec;
        strftime(up_to_second, sizeof up_to_second, "%FT%T.", gmtime_r(&second, &(struct tm){0}));
    }
    return mempcpy(stpcpy(out, up_to_second), decimal_table[now.tv_nsec / NS_PER_MS] + 1, 3);
}

bool log_begin(LogLine *line, LogLevel level, const char *event) {
    if (level < sink.level) {
        return false;
    }
    line->size =
        (size_t)(stpcpy(write_time(stpcpy(line->text, "{\"time\":\"")), "Z\"") - line->text);
    log_add_text(line, "level", LEVEL_NAMES[level]);
    log_add_text(line, "event", event);
    return true;
}

/* Where the value goes, or NULL if the line is full. */
static char *begin_member(LogLine *line, const char *name) {
    if (line->size + MEMBER_ROOM > sizeof line->text) {
        return NULL;
    }
    return stpcpy(stpcpy(stpcpy(line->text + line->size, ",\""), name), "\":");
}

void log_add_text(LogLine *line, const char *name, const char *text) {
    char *out = begin_member(line, name);
    if (!out) {
        return;
    }
    const char *limit = line->text + sizeof line->text - sizeof "%XX\"}\n";
    *out++ = '"';
    for (; *text && out < limit; text++) {
        unsigned char byte = (unsigned char)*text;
        if (byte < ' ' || byte > '~') {
            *out++ = '%';
            *out++ = "0123456789ABCDEF"[byte / 16];
            *out++ = "0123456789ABCDEF"[byte % 16];
            continue;
        }
        if (byte == '"' || byte == '\\') {
            *out++ = '\\';
        }
        *out++ = *text;
    }
    *out++ = '"';
    line->size = (size_t)(out - line->text);
}

void log_add_number(LogLine *line, const char *name, uint64_t value) {
    char *out = begin_member(line, name);
    if (out) {
        line->size = (size_t)(decimal_write_int(out, (int64_t)value) - line->text);
    }
}

char *milliseconds_write(char *out, uint64_t ns) {
    out = decimal_write_int(out, (int64_t)(ns / NS_PER_MS));
    *out++ = '.';
    return mempcpy(out, decimal_table[ns / 1000 % 1000] + 1, 3);
}

void log_add_milliseconds(LogLine *line, const char *name, uint64_t ns) {
    char *out = begin_member(line, name);
    if (out) {
        line->size = (size_t)(milliseconds_write(out, ns) - line->text);
    }
}

void log_end(LogLine *line) {
    line->text[line->size++] = '}';
    line->text[line->size++] = '\n';
    pthread_mutex_lock(&sink.lock);
    if (sink.size + line->size > BATCH_ROOM) {
        sink.dropped++;
    } else {
        memcpy(batches[sink.filling] + sink.size, line->text, line->size);
        sink.size += line->size;
        pthread_cond_signal(&sink.has_lines);
    }
    pthread_mutex_unlock(&sink.lock);
}

void log_message(LogLevel level, const char *event, const char *message) {
    LogLine line;
    if (log_begin(&line, level, event)) {
        log_add_text(&line, "message", message);
        log_end(&line);
    }
}
