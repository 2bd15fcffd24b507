/* `mazed health`: a probe for images that hold no curl. */
#include <errno.h>
#include <netdb.h>
#include <stdlib.h>
#include <unistd.h>

#include "app/commands.h"
#include "app/serve_options.h"
#include "base/array.h"

enum { TIMEOUT_S = 3 };

typedef struct {
    const char *host;
    uint64_t port;
    bool ready;
} HealthOptions;

static const Flag FLAGS[] = {
    {"host", FLAG_TEXT, offsetof(HealthOptions, host), "ADDRESS", .help = "the server's address"},
    {"port", FLAG_NUMBER, offsetof(HealthOptions, port), "N", .max = UINT16_MAX, .variable = "PORT",
     .help = "its port"},
    {"ready", FLAG_SWITCH, offsetof(HealthOptions, ready),
     .help = "ask /readyz, which fails while the server drains"},
};

static const FlagSet HEALTH_FLAGS = {
    .name = "health",
    .usage = "[FLAGS]",
    .about = "Asks a running server for /healthz, and exits with 0 if it answers 200, else 1.",
    .epilogue = "It reads MAZED_HOST, MAZED_PORT and PORT as \"mazed serve\" does.\n",
    .flags = FLAGS,
    .flag_count = COUNT_OF(FLAGS),
    .reads_environment = true,
};

/* Returns NULL if the answer was 200, else what went wrong. */
static const char *ask(int fd, const struct addrinfo *address, bool ready) {
    const char *request = ready ? "GET /readyz HTTP/1.0\r\n\r\n" : "GET /healthz HTTP/1.0\r\n\r\n";
    struct timeval timeout = {.tv_sec = TIMEOUT_S};
    setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
    char answer[1024] = "";
    if (connect(fd, address->ai_addr, address->ai_addrlen) != 0 ||
        send(fd, request, strlen(request), MSG_NOSIGNAL) < 0 ||
        recv(fd, answer, sizeof answer - 1, MSG_WAITALL) < 0) {
        return strerror(errno == EAGAIN || errno == EINPROGRESS ? ETIMEDOUT : errno);
    }
    bool healthy = strncmp(answer + strlen("HTTP/1.1"), " 200 ", strlen(" 200 ")) == 0;
    return healthy ? NULL : "the answer was not 200";
}

/* Connecting to 0.0.0.0 or :: reaches loopback, so the server's own --host serves here too. */
static const char *probe(const HealthOptions *options) {
    char port[8];
    snprintf(port, sizeof port, "%u", (unsigned)options->port);
    struct addrinfo *found;
    int error =
        getaddrinfo(options->host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (error) {
        return gai_strerror(error);
    }
    const char *fault = "no address";
    for (const struct addrinfo *each = found; each && fault; each = each->ai_next) {
        int fd = socket(each->ai_family, SOCK_STREAM, 0);
        fault = fd < 0 ? strerror(errno) : ask(fd, each, options->ready);
        close(fd);
    }
    freeaddrinfo(found);
    return fault;
}

int health_command(int argc, char **argv) {
    HealthOptions options = {.host = DEFAULT_HOST, .port = DEFAULT_PORT};
    int status;
    if (!flags_read(&HEALTH_FLAGS, argc, argv, &options, NULL, &status)) {
        return status;
    }
    const char *fault = probe(&options);
    if (fault) {
        flags_complain(&HEALTH_FLAGS, "%s port %u: %s", options.host, (unsigned)options.port,
                       fault);
        return EXIT_FAILURE;
    }
    puts("ok");
    return EXIT_SUCCESS;
}
