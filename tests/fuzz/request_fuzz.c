/* An input is a line such as `solve&output=moves`, then the body. The fast lane must answer as
 * cJSON alone does, in valid JSON, and leave no memory behind. */
#include <cJSON.h>
#include <stdlib.h>
#include <unistr.h>

#include "base/clock.h"
#include "base/memory.h"
#include "request/diagnostics.h"
#include "support/asking.h"

enum { MAX_OPTIONS = 8 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool condition) {
    if (!condition) {
        abort();
    }
}

static void require_json(const char *text, size_t size) {
    cJSON *tree = cJSON_ParseWithLength(text, size);
    require(tree && !u8_check((const uint8_t *)text, size));
    cJSON_Delete(tree);
}

static void read_first_line(char *line, CallInput *request, TextOption options[MAX_OPTIONS]) {
    const char *operation = strsep(&line, "&");
    request->operation = *operation == 'b'   ? OP_BATCH
                         : *operation == 't' ? OP_TABLE
                         : *operation == 'n' ? OP_FLEET_NEXT
                         : *operation == 'f' ? OP_FIELD
                                             : OP_SOLVE;
    request->options = options;
    while (line && request->option_count < MAX_OPTIONS) {
        char *rest = strsep(&line, "&");
        const char *name = strsep(&rest, "=");
        const char *value = rest ? rest : "";
        options[request->option_count++] = (TextOption){name, strlen(name), value, strlen(value)};
    }
}

static void check_reply(const FrontEnd *service, const CallInput *request) {
    Reply reply = ask(service, request, LANE_FAST);
    if (reply.problem.code == PROBLEM_NONE) {
        require_json(reply.body.data, reply.body.size);
    } else {
        char document[PROBLEM_JSON_ROOM];
        require_json(document, problem_json(&reply.problem, document));
    }
    buffer_free(&reply.body);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const uint8_t *line_end = memchr(data, '\n', size);
    char *input = line_end ? malloc(size + 1) : NULL;
    if (!input) {
        return 0;
    }
    *(char *)mempcpy(input, data, size) = '\0';
    size_t line_size = (size_t)(line_end - data);
    input[line_size] = '\0';

    request_init();
    FrontEnd service = {.limits = request_default_limits()};
    service.limits.max_cells = 4096;
    service.limits.timeout_ms = 500; /* for backtracking */
    TextOption options[MAX_OPTIONS];
    CallInput request = {.body = input + line_size + 1,
                         .body_size = size - line_size - 1,
                         .received_ns = clock_now_ns()};
    read_first_line(input, &request, options);
    require(lanes_agree(&service, &request));
    check_reply(&service, &request);
    require(memory_in_use() == 0);
    free(input);
    return 0;
}
