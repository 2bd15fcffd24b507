/* A real server in this process, so that its allocations can be failed and its budget spent. */
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "app/serve_options.h"
#include "base/array.h"
#include "base/memory.h"
#include "support/faults.h"
#include "support/suite.h"

#define MAZE "\"maze\":[[1,1,0],[0,1,0],[0,1,1]]"

enum { LARGE_BODY = 70000 };

typedef struct {
    const char *line; /* the method and the target */
    const char *body;
    bool large; /* padded, and sent as a chunk */
} Ask;

typedef struct {
    long status;
    char body[16384];
} Answer;

static HttpServer *try_to_start(Problem *problem) {
    HttpOptions options = serve_default_options((Machine){2, UINT64_MAX}).http;
    options.port = 0;
    options.io_threads = 2;
    options.limits.timeout_ms = 0;
    options.store.location = "memory";
    request_init();
    return http_server_start(&options, problem);
}

static FILE *connect_to(const HttpServer *server) {
    REQUIRE(server, "no server");
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)http_server_port(server)),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    REQUIRE(connect(fd, (struct sockaddr *)&address, sizeof address) == 0, "could not connect");
    return fdopen(fd, "r");
}

static void send_request(FILE *connection, Ask request) {
    static char text[LARGE_BODY + 256];
    int size = request.large
                   ? sprintf(text,
                             "%s HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n"
                             "%x\r\n%-*s\r\n0\r\n\r\n",
                             request.line, (unsigned)LARGE_BODY, LARGE_BODY, request.body)
                   : sprintf(text, "%s HTTP/1.1\r\nHost: a\r\nContent-Length: %zu\r\n\r\n%s",
                             request.line, strlen(request.body), request.body);
    REQUIRE(write(fileno(connection), text, (size_t)size) == size, "could not send");
}

static Answer ask(FILE *connection, Ask request) {
    static const char LENGTH[] = "Content-Length: ";
    send_request(connection, request);
    char line[512];
    REQUIRE(fgets(line, sizeof line, connection), "no answer to %s", request.line);
    Answer answer = {.status = strtol(line + strlen("HTTP/1.1"), NULL, 10)};
    size_t size = 0;
    while (fgets(line, sizeof line, connection) && line[0] != '\r') {
        if (strncmp(line, LENGTH, strlen(LENGTH)) == 0) {
            size = strtoul(line + strlen(LENGTH), NULL, 10);
        }
    }
    REQUIRE(size < sizeof answer.body && fread(answer.body, 1, size, connection) == size, "body");
    return answer;
}

/* A failure that the code can do without may leave the answer as it was. */
static void fail_each_allocation(FILE *connection, Ask request) {
    Answer right = ask(connection, request);
    ck_assert_msg(right.status == 200, "%s: %s", request.line, right.body);
    size_t refusals = 0;
    for (long n = 0;; n++) {
        faults_fail_allocation(n);
        Answer answer = ask(connection, request);
        bool failed = faults_disarm();
        bool refused = failed && answer.status == 503 && strstr(answer.body, "\"overloaded\"");
        REQUIRE(refused || strcmp(answer.body, right.body) == 0, "%s, allocation %ld: %s",
                request.line, n, answer.body);
        refusals += refused;
        if (!failed) {
            break;
        }
    }
    ck_assert_uint_gt(refusals, 0);
}

START_TEST(each_allocation_of_a_request_may_fail) {
    static const Ask REQUESTS[] = {
        {"POST /v1/solve", .body = "{" MAZE "}"},
        {"POST /v1/solve?output=moves,corners", "{" MAZE "}", .large = true},
        {"POST /v1/solve?diagonal=always", .body = "S..\n.#.\n..E\n"},
        {"POST /v1/batch", .body = "{" MAZE ",\"queries\":[{},{\"source\":[1,1]},{},{}]}"},
        {"POST /v1/table", .body = "{" MAZE ",\"sources\":[[0,0],[1,1],[2,2]]}"},
        {"POST /v1/field", .body = "{" MAZE ",\"sources\":[[0,0]]}"},
        {"GET /v1/maps", .body = ""},
        {"GET /v1/info", .body = ""},
    };
    HttpServer *server = try_to_start(&(Problem){0});
    FILE *connection = connect_to(server);
    for (size_t i = 0; i < COUNT_OF(REQUESTS); i++) {
        fail_each_allocation(connection, REQUESTS[i]);
    }
    fclose(connection);
    http_server_free(server);
}

START_TEST(each_allocation_of_the_start_may_fail) {
    for (long n = 0;; n++) {
        Problem problem = {0};
        faults_fail_allocation(n);
        HttpServer *server = try_to_start(&problem);
        bool failed = faults_disarm();
        ck_assert(server || (failed && problem.detail[0]));
        if (server) {
            http_server_free(server);
        }
        if (!failed) {
            break;
        }
    }
}

START_TEST(a_connection_without_memory_is_closed_and_the_next_is_served) {
    HttpServer *server = try_to_start(&(Problem){0});
    faults_fail_allocation(0);
    FILE *connection = connect_to(server);
    ck_assert(fgetc(connection) == EOF && faults_disarm());
    fclose(connection);
    connection = connect_to(server);
    ck_assert_int_eq(ask(connection, (Ask){"GET /healthz", .body = ""}).status, 200);
    fclose(connection);
    http_server_free(server);
}

START_TEST(probes_answer_when_the_budget_is_spent) {
    static const char *const LINES[] = {"GET /healthz", "GET /readyz", "GET /metrics"};
    memory_set_budget(16 << 20);
    HttpServer *server = try_to_start(&(Problem){0});
    size_t rest = memory_budget() - memory_in_use();
    ck_assert(memory_reserve(rest));
    FILE *connection = connect_to(server);
    for (size_t i = 0; i < COUNT_OF(LINES); i++) {
        ck_assert_int_eq(ask(connection, (Ask){LINES[i], .body = ""}).status, 200);
    }
    Ask solve = {"POST /v1/solve", .body = "{" MAZE "}"};
    ck_assert_int_eq(ask(connection, solve).status, 503);
    memory_release(rest);
    ck_assert_int_eq(ask(connection, solve).status, 200);
    fclose(connection);
    http_server_free(server);
    memory_set_budget(SIZE_MAX);
}

SUITE("server", each_allocation_of_a_request_may_fail, each_allocation_of_the_start_may_fail,
      a_connection_without_memory_is_closed_and_the_next_is_served,
      probes_answer_when_the_budget_is_spent)
