/* An input is the parameters of a Content-Type on one line, and then a form. */
#include "fuzz/file_fuzzing.h"
#include "http/multipart.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const uint8_t *line_end = memchr(data, '\n', size);
    if (!line_end) {
        return 0;
    }
    size_t body_size = size - (size_t)(line_end + 1 - data);
    char *content_type = strndup((const char *)data, (size_t)(line_end - data));
    char *body = memcpy(malloc(body_size + !body_size), line_end + 1, body_size);
    Buffer parts = {0};
    Problem problem = {0};
    bool is_form;
    if (multipart_split(content_type, body, body_size, NULL, &parts, &is_form, &problem)) {
        require(is_form || memcmp(body, line_end + 1, body_size) == 0);
        for (size_t i = 0; i < parts.size / sizeof(FormPart); i++) {
            FormPart part = ((FormPart *)parts.data)[i];
            const uint8_t *original = line_end + 1 + (part.content.at - body);
            require(memcmp(part.content.at, original, span_size(part.content)) == 0);
            require(*part.content.end == '\0');
            require(strlen(part.name) + strlen(part.file_name) < body_size);
        }
    } else {
        require(problem.code != PROBLEM_NONE);
    }
    buffer_free(&parts);
    free(body);
    free(content_type);
    return 0;
}
