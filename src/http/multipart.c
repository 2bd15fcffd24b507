#include "http/multipart.h"

#include <microhttpd.h>
#include <strings.h>

#define WHITE_SPACE " \t\r\n"

enum { LONGEST_BOUNDARY = 1024, LONGEST_HEADERS = 16 * 1024 };

typedef struct {
    Span rest;
    char delimiter[sizeof "\n--" + LONGEST_BOUNDARY]; /* a line feed, two dashes, the boundary */
    size_t delimiter_size;
    bool has_ended;
    bool uses_crlf; /* as the standard says; forms written by hand often have bare line feeds */
    StopMeter meter;
    Problem *problem;
} Splitter;

static Span span_of_text(const char *text) {
    return (Span){text, text + strlen(text)};
}

static bool take_in_any_case(Span *span, const char *prefix) {
    size_t size = strlen(prefix);
    bool found = span_size(*span) >= size && strncasecmp(span->at, prefix, size) == 0;
    span->at += found ? size : 0;
    return found;
}

static Span trim_white_space(Span span) {
    return span_trim_end(span_trim_start(span, WHITE_SPACE), WHITE_SPACE);
}

static bool is_word(Span span, const char *word) {
    span = trim_white_space(span);
    return take_in_any_case(&span, word) && span_is_empty(span);
}

/* Any other backslash stands for itself, as in the Windows paths that some clients send. */
static bool is_escape(const char *at, const char *end) {
    return at + 1 < end && at[0] == '\\' && (at[1] == '"' || at[1] == '\\');
}

/* Takes a parameter's value, which is in quotes or else runs to the next semicolon. */
static Span take_value(Span *rest) {
    *rest = span_trim_start(*rest, WHITE_SPACE);
    if (!span_take(rest, "\"")) {
        Span value = {rest->at, span_find(*rest, ";")};
        rest->at = value.end;
        return trim_white_space(value);
    }
    Span value = {rest->at, rest->at};
    while (value.end < rest->end && *value.end != '"') {
        value.end += is_escape(value.end, rest->end) ? 2 : 1;
    }
    rest->at = value.end;
    return value;
}

/* The value of `name` in a header such as `form-data; name="map"`, or {0}. */
static Span find_parameter(Span header, const char *name) {
    while (!span_is_empty(header)) {
        Span key = {header.at, span_find(header, ";=")};
        header.at = key.end;
        if (span_take(&header, "=")) {
            Span value = take_value(&header);
            if (is_word(key, name)) {
                return value;
            }
            header.at = span_find(header, ";");
        }
        span_take(&header, ";");
    }
    return (Span){0};
}

/* The value of the header whose line begins with `prefix`, with its continuation lines, or {0}. */
static Span find_header(Span headers, const char *prefix) {
    while (!span_is_empty(headers)) {
        Span line = {headers.at, headers.at};
        do {
            headers.at = line.end = span_find(headers, "\n");
        } while (span_take(&headers, "\n") && !span_is_empty(headers) && is_blank(*headers.at));
        if (take_in_any_case(&line, prefix)) {
            return line;
        }
    }
    return (Span){0};
}

/* Makes a string of a value, where it stands. The byte after it must be free to overwrite. */
static char *unquote_in_place(Span value) {
    char *start = (char *)value.at;
    char *out = start;
    for (const char *at = value.at; at < value.end; at++) {
        at += is_escape(at, value.end);
        *out++ = *at;
    }
    *out = '\0';
    return start;
}

/* Of RFC 8187: a charset, a language and percent-encoded text, as in utf-8''k%C3%A4se.tsx. */
static const char *decode_extended_value(Span value) {
    char *text = unquote_in_place(value);
    char *quote = strchr(text, '\'');
    quote = quote ? strchr(quote + 1, '\'') : NULL;
    text = quote ? quote + 1 : text;
    if (!strstr(text, "%00")) {
        MHD_http_unescape(text);
    }
    return text;
}

static bool take_line_end(Span *span) {
    return span_take(span, "\r\n") || span_take(span, "\n");
}

/* `after` follows the boundary's text. A line that only begins with a boundary is content. */
static bool take_end_of_boundary_line(Splitter *splitter, Span after) {
    bool is_last = span_take(&after, "--");
    after = span_trim_start(after, " \t");
    if (!take_line_end(&after) && !(is_last && span_is_empty(after))) {
        return false;
    }
    splitter->rest = after;
    splitter->has_ended = is_last;
    return true;
}

/* Moves past the next boundary line. `*line_feed` is the one before it, or NULL if there is none.
 */
static bool pass_boundary(Splitter *splitter, const char **line_feed) {
    for (Span rest = splitter->rest;;) {
        *line_feed =
            memmem(rest.at, span_size(rest), splitter->delimiter, splitter->delimiter_size);
        if (!*line_feed) {
            return true;
        }
        const char *after = *line_feed + splitter->delimiter_size;
        MazedStatus status = stop_meter_add(&splitter->meter, (uint64_t)(after - rest.at));
        if (!problem_check(splitter->problem, status)) {
            return false;
        }
        rest.at = after;
        if (take_end_of_boundary_line(splitter, rest)) {
            return true;
        }
    }
}

/* Takes the lines up to the first empty one, which an empty part may lack. */
static Span take_headers(Span *part) {
    Span headers = {part->at, part->at};
    while (!span_is_empty(*part) && !take_line_end(part) && span_size(headers) <= LONGEST_HEADERS) {
        part->at = headers.end = span_find(*part, "\n");
        span_take(part, "\n");
    }
    return headers;
}

static bool check_headers(Span headers, Problem *problem) {
    if (span_size(headers) > LONGEST_HEADERS || span_has(headers, '\0')) {
        return problem_fail(problem, PROBLEM_UNREADABLE_FILE,
                            "The multipart form is damaged: a part does not begin with headers "
                            "and an empty line.");
    }
    Span encoding = find_header(headers, "Content-Transfer-Encoding:");
    if (encoding.at && (is_word(encoding, "base64") || is_word(encoding, "quoted-printable"))) {
        return problem_fail(problem, PROBLEM_UNREADABLE_FILE,
                            "A part of the form has a Content-Transfer-Encoding. Send its bytes as "
                            "they are.");
    }
    return true;
}

/* For a file input with no file, browsers send an empty file name, and Node.js sends none. */
static bool is_empty_file_input(Span headers, Span file_name, Span content) {
    if (!span_is_empty(content) || file_name.at) {
        return span_is_empty(content) && span_is_empty(file_name);
    }
    Span type = find_header(headers, "Content-Type:");
    return type.at && is_word(type, "application/octet-stream");
}

static bool add_part(Span content, Buffer *parts, Problem *problem) {
    Span headers = take_headers(&content);
    if (!check_headers(headers, problem)) {
        return false;
    }
    Span disposition = find_header(headers, "Content-Disposition:");
    Span name = find_parameter(disposition, "name");
    Span extended = find_parameter(disposition, "filename*");
    Span file_name = extended.at ? extended : find_parameter(disposition, "filename");
    if (!name.at) {
        return problem_fail(problem, PROBLEM_UNREADABLE_FILE,
                            "A part of the form has no name, such as name=\"map\".");
    }
    if (is_empty_file_input(headers, file_name, content)) {
        return true;
    }
    FormPart part = {unquote_in_place(name), "", content};
    if (file_name.at) {
        part.file_name =
            extended.at ? decode_extended_value(extended) : unquote_in_place(file_name);
    }
    *(char *)content.end = '\0';
    buffer_append(parts, &part, sizeof part);
    return !parts->failed || problem_no_memory(problem);
}

static bool read_part(Splitter *splitter, Buffer *parts) {
    Span part = {splitter->rest.at, NULL};
    if (!pass_boundary(splitter, &part.end)) {
        return false;
    }
    if (!part.end) {
        return problem_fail(splitter->problem, PROBLEM_UNREADABLE_FILE,
                            "The multipart form is damaged, or lacks its last boundary.");
    }
    part.end -= splitter->uses_crlf && !span_is_empty(part) && part.end[-1] == '\r';
    return add_part(part, parts, splitter->problem);
}

/* A script that sets the Content-Type of a FormData itself leaves the boundary out. The body's
 * first line still shows it. */
static Span find_boundary(const char *content_type, Span body) {
    Span declared = find_parameter(span_of_text(content_type), "boundary");
    Span start = span_head(body, LONGEST_BOUNDARY);
    if (declared.at || !span_take(&start, "--")) {
        return declared;
    }
    Span shown = {start.at, span_find(start, "\r\n")};
    start.at = shown.end;
    return take_line_end(&start) && take_in_any_case(&start, "Content-") ? shown : declared;
}

/* The first boundary may open the body, with no line feed before it. */
static bool pass_first_boundary(Splitter *splitter, bool *is_found) {
    Span after = splitter->rest;
    *is_found =
        span_take(&after, splitter->delimiter + 1) && take_end_of_boundary_line(splitter, after);
    const char *line_feed = NULL;
    if (!*is_found && !pass_boundary(splitter, &line_feed)) {
        return false;
    }
    *is_found = *is_found || line_feed;
    splitter->uses_crlf = *is_found && splitter->rest.at[-2] == '\r';
    return true;
}

bool multipart_is_declared(const char *content_type) {
    static const char TYPE[] = "multipart/form-data";
    return content_type && strncasecmp(content_type, TYPE, strlen(TYPE)) == 0;
}

bool multipart_split(const char *content_type, char *body, size_t size, const MazedStop *stop,
                     Buffer *parts, bool *is_form, Problem *problem) {
    Splitter splitter = {.rest = {body, body + size}, .meter = {.stop = stop}, .problem = problem};
    Span boundary = find_boundary(content_type, splitter.rest);
    *is_form = false;
    if (span_is_empty(boundary) || span_size(boundary) > LONGEST_BOUNDARY) {
        return true;
    }
    memcpy(stpcpy(splitter.delimiter, "\n--"), boundary.at, span_size(boundary));
    splitter.delimiter_size = strlen(splitter.delimiter);
    if (!pass_first_boundary(&splitter, is_form)) {
        return false;
    }
    for (size_t count = 0; *is_form && !splitter.has_ended; count++) {
        if (count == MULTIPART_MOST_PARTS) {
            return problem_fail(problem, PROBLEM_TOO_LARGE,
                                "The form has more than %d parts, which is the limit.",
                                MULTIPART_MOST_PARTS);
        }
        if (!read_part(&splitter, parts)) {
            return false;
        }
    }
    return true;
}
