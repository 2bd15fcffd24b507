/* Two shares of the budget keep uploads from starving the rest. Bodies together take at most half,
 * so that those already here can be solved; only a body that is alone may take more. And a
 * Content-Length is believed, saving the copies of growth, only while bodies take under an eighth:
 * past that a client holds at most twice what it has really sent. */
#include "http/upload.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <string.h>

#include "base/memory.h"

/* Bodies up to this size stand outside the shares, so small requests pass while large ones wait. */
enum { SMALL_BODY = 16 * 1024 };

/* The capacity of all larger bodies. Like the budget, it is the process's. */
static atomic_size_t shared_bytes;

static size_t share_of(size_t capacity) {
    return capacity > SMALL_BODY ? capacity : 0;
}

/* A larger body would leave no room to decode it. */
static size_t most_of_budget(void) {
    return memory_budget() / 4 * 3;
}

static bool refuse_size(const Upload *upload, uint64_t size, const char *verb, Problem *problem) {
    return problem_fail(problem, PROBLEM_TOO_LARGE,
                        "The body %s %" PRIu64 " bytes, over the limit of %zu. Send less, or "
                        "raise %s.",
                        verb, size, upload->limit,
                        upload->limit == most_of_budget() ? "--memory" : "--max-body");
}

bool upload_begin(Upload *upload, uint64_t claimed, uint64_t max_body, Problem *problem) {
    size_t limit = max_body < most_of_budget() ? (size_t)max_body : most_of_budget();
    *upload = (Upload){.limit = limit, .claimed = (size_t)claimed};
    return claimed <= limit || refuse_size(upload, claimed, "has", problem);
}

static size_t capacity_for(const Upload *upload, size_t needed) {
    size_t most = upload->claimed >= needed ? upload->claimed : upload->limit;
    bool believed = upload->claimed && shared_bytes + upload->claimed <= memory_budget() / 8;
    return believed || needed > most / 2 ? most : 2 * needed;
}

static bool grow(Upload *upload, size_t capacity, Problem *problem) {
    size_t own = share_of(upload->capacity);
    size_t growth = share_of(capacity) - own;
    size_t before = growth ? atomic_fetch_add(&shared_bytes, growth) : own;
    bool has_share = before == own + share_of(upload->packed_capacity) || growth == 0 ||
                     before + growth <= memory_budget() / 2;
    char *data = has_share ? memory_resize(upload->data, capacity + 1, 1) : NULL;
    if (!data) {
        shared_bytes -= growth;
        return problem_no_memory(problem);
    }
    upload->data = data;
    upload->capacity = capacity;
    return true;
}

bool upload_append(Upload *upload, const char *bytes, size_t size, Problem *problem) {
    size_t needed = upload->size + size;
    bool fits = needed <= upload->limit || refuse_size(upload, needed, "has reached", problem);
    if (!fits ||
        (needed > upload->capacity && !grow(upload, capacity_for(upload, needed), problem))) {
        upload_free(upload);
        return false;
    }
    *(char *)mempcpy(upload->data + upload->size, bytes, size) = '\0';
    upload->size = needed;
    return true;
}

void upload_end(Upload *upload) {
    bool has_slack = upload->size > SMALL_BODY && upload->capacity > upload->size;
    char *data = has_slack ? memory_resize(upload->data, upload->size + 1, 1) : NULL;
    if (data) {
        shared_bytes -= upload->capacity - upload->size;
        upload->data = data;
        upload->capacity = upload->size;
    }
}

void upload_free(Upload *upload) {
    if (share_of(upload->capacity)) {
        shared_bytes -= upload->capacity;
    }
    memory_free(upload->data);
    upload->data = NULL;
    upload->size = upload->capacity = 0;
}
