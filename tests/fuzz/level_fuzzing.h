/* What the targets of maps that name other files share. An input is the map and then, after a line
 * "==", the file that is found for any name. It must give a sound answer or a sound error under
 * several requests, and leave no memory behind. */
#ifndef MAZED_TESTS_LEVEL_FUZZING_H
#define MAZED_TESTS_LEVEL_FUZZING_H

#include "base/array.h"
#include "fuzz/file_fuzzing.h"
#include "support/asking.h"

static inline bool find_any_file(void *source, const char *path, const char **file,
                                 const char **end, Problem *problem) {
    (void)path, (void)problem;
    *file = ((const Span *)source)->at;
    *end = ((const Span *)source)->end;
    return true;
}

static inline void fuzz_level(const uint8_t *data, size_t size) {
    static const TextOption OPTIONS[] = {
        {"output", 6, "maze", 4}, {"wall_layers", 11, "b", 1}, {"open", 4, "0..3", 4}};
    char *input = malloc(size + 1);
    require(input != NULL);
    *(char *)mempcpy(input, data, size) = '\0';
    char *cut = memmem(input, size, "\n==\n", 4);
    Span file = {0};
    if (cut) {
        *cut = '\0';
        file = (Span){cut + 4, input + size};
    }
    request_init();
    FrontEnd service = {.limits = request_default_limits()};
    service.limits.max_cells = 4096;
    service.limits.max_body = 1 << 16;
    service.limits.timeout_ms = 0;
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++) {
        CallInput request = {.operation = OP_SOLVE,
                             .body = input,
                             .body_size = cut ? (size_t)(cut - input) : size,
                             .options = &OPTIONS[i],
                             .option_count = 1,
                             .finder = {.find = find_any_file, .source = &file}};
        Reply reply = ask(&service, &request, LANE_FAST);
        const char *text = reply.problem.code ? reply.problem.detail : buffer_text(&reply.body);
        require(text && text[0] && !u8_check((const uint8_t *)text, strlen(text)));
        buffer_free(&reply.body);
    }
    require(memory_in_use() == 0);
    free(input);
}

#endif
