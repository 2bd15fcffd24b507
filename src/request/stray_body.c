#include "request/stray_body.h"

#include "base/array.h"
#include "base/span.h"

static bool is_form_upload(Span text) {
    return span_take(&text, "--") &&
           span_has_text(span_head(text, 200), "Content-Disposition: form-data");
}

static bool is_file_name(Span text) {
    static const char *const ENDINGS[] = {".txt",  ".csv", ".tsv",  ".map", ".png", ".pgm",
                                          ".json", ".jpg", ".jpeg", ".gif", ".bmp", ".webp",
                                          ".tmx",  ".tmj", ".yaml", ".npy"};
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++) {
        size_t size = strlen(ENDINGS[i]);
        if (span_size(text) > size && memcmp(text.end - size, ENDINGS[i], size) == 0) {
            return !span_has(text, '\n');
        }
    }
    return false;
}

bool check_body_is_content(const CallInput *request, Problem *problem) {
    Span body = {request->body, request->body + request->body_size};
    bool is_name = !span_has(span_head(body, 4096), '\0') && is_file_name(body);
    return !(is_name || is_form_upload(body)) ||
           problem_fail(problem, PROBLEM_UNREADABLE_FILE,
                        "This is %s. Send the file's content as the body, as `curl --data-binary "
                        "@FILE` does.",
                        is_name ? "the name of a file"
                                : "a multipart form without its Content-Type");
}
