#include "http/unpack.h"

#include "base/inflate.h"
#include "http/headers.h"

static bool take_inflated(void *upload, const char *bytes, size_t size, Problem *problem) {
    return size == 0 || upload_append(upload, bytes, size, problem);
}

/* What it inflates to is an upload in its turn, under the same limits. */
static bool inflate_body(Request *request, const MazedStop *stop, Problem *problem) {
    Upload plain;
    InflateTarget target = {take_inflated, &plain, "The body", stop};
    upload_begin(&plain, 0, request->site->options.limits.max_body, problem);
    plain.packed_capacity = request->upload.capacity;
    bool ok = inflate_into(&target, request->upload.data, request->upload.size, problem);
    upload_free(&request->upload);
    request->upload = plain;
    upload_end(&request->upload);
    return ok;
}

static bool unpack(void *context, CallInput *asked, const MazedStop *stop, Problem *problem) {
    Request *request = context;
    if (request->is_gzip && !inflate_body(request, stop, problem)) {
        return false;
    }
    char *body = request->upload.data;
    asked->body = body ? body : "";
    asked->body_size = request->upload.size;
    return !body || !form_is_declared(request_header(request, "Content-Type")) ||
           form_read(&request->form, request->connection, body, asked, stop, problem);
}

BodyUnpacker unpacker_for(Request *request) {
    bool is_packed =
        request->upload.size > 0 &&
        (request->is_gzip || form_is_declared(request_header(request, "Content-Type")));
    return is_packed ? (BodyUnpacker){unpack, request} : (BodyUnpacker){0};
}
