#include "http/headers.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/memory.h"

typedef struct HeaderText {
    struct HeaderText *next;
    char text[];
} HeaderText;

/* Room for `size` bytes and a NUL, all zeros. */
static char *add_text(Request *request, size_t size) {
    HeaderText *added = memory_zeroed(1, sizeof *added + size + 1);
    if (!added) {
        problem_no_memory(&request->problem);
        return NULL;
    }
    added->next = request->header_texts;
    request->header_texts = added;
    return added->text;
}

void headers_free(Request *request) {
    while (request->header_texts) {
        HeaderText *first = request->header_texts;
        request->header_texts = first->next;
        memory_free(first);
    }
}

size_t headers_decode_path(char *path) {
    char *out = path + strcspn(path, "/"); /* a scheme is never encoded */
    for (const char *at = out; *at; at++) {
        bool is_escape =
            at[0] == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2]);
        long byte = is_escape ? strtol((char[]){at[1], at[2], '\0'}, NULL, 16) : 0;
        if (byte == 0 || byte == '/') {
            *out++ = *at;
        } else {
            *out++ = (char)byte;
            at += 2;
        }
    }
    *out = '\0';
    return (size_t)(out - path);
}

void headers_read_target(Request *request, const char *target) {
    request->path = target;
    request->host = request_header(request, "Host");
    if (strncasecmp(target, "http://", strlen("http://")) != 0 &&
        strncasecmp(target, "https://", strlen("https://")) != 0) {
        return;
    }
    const char *authority = strchr(target, '/') + 2;
    size_t size = strcspn(authority, "/");
    char *host = add_text(request, size);
    request->host = host ? memcpy(host, authority, size) : NULL;
    request->path = authority[size] ? authority + size : "/";
}

typedef struct {
    const char *name;
    const char *first;
    size_t count;
    size_t size;
    char *joined; /* NULL while they are only counted */
} Lines;

static enum MHD_Result add_line(void *context, enum MHD_ValueKind kind, const char *name,
                                const char *value) {
    (void)kind;
    Lines *lines = context;
    if (value && strcasecmp(name, lines->name) == 0) {
        const char *comma = lines->count++ > 0 ? ", " : "";
        if (lines->joined) {
            stpcpy(stpcpy(lines->joined + lines->size, comma), value);
        }
        lines->size += strlen(comma) + strlen(value);
        lines->first = lines->first ? lines->first : value;
    }
    return MHD_YES;
}

const char *request_header_list(Request *request, const char *name) {
    Lines lines = {.name = name};
    MHD_get_connection_values(request->connection, MHD_HEADER_KIND, add_line, &lines);
    if (lines.count <= 1) {
        return lines.first;
    }
    lines = (Lines){.name = name, .joined = add_text(request, lines.size)};
    if (lines.joined) {
        MHD_get_connection_values(request->connection, MHD_HEADER_KIND, add_line, &lines);
    }
    return lines.joined;
}
