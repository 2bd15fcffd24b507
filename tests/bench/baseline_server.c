/* Usage: baseline_server floor|plain
 *
 * A one-thread libmicrohttpd server on a free loopback port, which it prints. `floor` discards each
 * body and sends a fixed answer. `plain` is the obvious service: cJSON on the whole body, then a
 * queue BFS. It trusts its requests, which come from the benchmark alone. */
#include <cJSON.h>
#include <microhttpd.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "byte_grid.h"

typedef struct {
    char *bytes;
    size_t size;
    size_t capacity;
} Body;

static void body_append(Body *body, const char *bytes, size_t size) {
    if (body->size + size > body->capacity) {
        body->capacity = 2 * (body->size + size);
        body->bytes = must_have(realloc(body->bytes, body->capacity));
    }
    memcpy(body->bytes + body->size, bytes, size);
    body->size += size;
}

static int cell_named(const ByteGrid *grid, const cJSON *request, const char *name) {
    const cJSON *row = cJSON_GetObjectItemCaseSensitive(request, name)->child;
    return byte_grid_index(grid, row->valueint, row->next->valueint);
}

static int solve(const Body *body) {
    cJSON *request = must_have(cJSON_ParseWithLength(body->bytes, body->size));
    const cJSON *maze = cJSON_GetObjectItemCaseSensitive(request, "maze");
    ByteGrid grid = byte_grid_new(cJSON_GetArraySize(maze), cJSON_GetArraySize(maze->child));
    int row_number = 0;
    for (const cJSON *row = maze->child; row; row = row->next) {
        uint8_t *cost = &grid.costs[byte_grid_index(&grid, row_number++, 0)];
        for (const cJSON *cell = row->child; cell; cell = cell->next) {
            *cost++ = cell->valueint == 1;
        }
    }
    int length = queue_bfs(&grid, cell_named(&grid, request, "source"),
                           cell_named(&grid, request, "destination"));
    byte_grid_free(&grid);
    cJSON_Delete(request);
    return length;
}

static enum MHD_Result send_length(struct MHD_Connection *connection, int length) {
    char text[32];
    int size = snprintf(text, sizeof text, "{\"length\":%d}", length);
    struct MHD_Response *response =
        must_have(MHD_create_response_from_buffer((size_t)size, text, MHD_RESPMEM_MUST_COPY));
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, "application/json");
    enum MHD_Result result = MHD_queue_response(connection, MHD_HTTP_OK, response);
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result handle(void *is_plain, struct MHD_Connection *connection, const char *url,
                              const char *method, const char *version, const char *upload,
                              size_t *upload_size, void **state) {
    (void)url, (void)method, (void)version;
    bool plain = *(const bool *)is_plain;
    if (!*state) {
        *state = plain ? must_have(calloc(1, sizeof(Body))) : is_plain;
        return MHD_YES;
    }
    if (*upload_size > 0) {
        if (plain) {
            body_append(*state, upload, *upload_size);
        }
        *upload_size = 0;
        return MHD_YES;
    }
    if (!plain) {
        return send_length(connection, 0);
    }
    Body *body = *state;
    int length = solve(body);
    free(body->bytes);
    free(body);
    return send_length(connection, length);
}

int main(int argc, char **argv) {
    bool plain = argc == 2 && strcmp(argv[1], "plain") == 0;
    if (!plain && (argc != 2 || strcmp(argv[1], "floor") != 0)) {
        fputs("usage: baseline_server floor|plain\n", stderr);
        return EXIT_FAILURE;
    }
    struct sockaddr_in loopback = {.sin_family = AF_INET,
                                   .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    struct MHD_Daemon *server =
        must_have(MHD_start_daemon(MHD_USE_EPOLL, 0, NULL, NULL, handle, &plain,
                                   MHD_OPTION_SOCK_ADDR, &loopback, MHD_OPTION_END));
    printf("%u\n", MHD_get_daemon_info(server, MHD_DAEMON_INFO_BIND_PORT)->port);
    fflush(stdout);
    while (MHD_run_wait(server, -1) == MHD_YES) {
    }
    return EXIT_FAILURE;
}
