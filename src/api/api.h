/* The API without its transport: bytes and options in, bytes out. The server and `mazed solve`
 * both come through here.
 *
 *     call = api_call_new(service, &request);
 *     if (!api_call_is_quick_to_decode(call) || api_call_decode(call))    on any thread
 *         api_call_run(call, workspace, team);                            on a worker
 *     send(api_call_reply(call));
 *     api_call_free(call);
 *
 * One thread uses a call at a time. */
#ifndef MAZED_API_API_H
#define MAZED_API_API_H

#include "base/buffer.h"
#include "base/hint.h"
#include "format/file_finder.h"
#include "mazed/context.h"
#include "store/catalog.h"

/* Each is set by the flag of its name: max_cells by --max-cells. */
typedef struct {
    uint64_t timeout_ms; /* 0 for none */
    uint64_t max_body;
    uint64_t max_cells;
    uint64_t max_queries;     /* in a batch */
    uint64_t max_table_cells; /* sources times destinations */
    uint64_t max_stops;       /* in `via` */
    uint64_t max_agents;      /* in a fleet */
    uint64_t max_list;        /* entries in any other list */
} ApiLimits;

ApiLimits api_default_limits(void);

/* Read-only, and shared by all calls. */
typedef struct {
    ApiLimits limits;
    Catalog *catalog; /* NULL where there are no stored maps */
    uint64_t workers; /* these two are only reported */
    uint64_t queue;
} ApiService;

/* Call it once, before any thread starts. */
void api_init(void);

typedef enum {
    API_SOLVE,
    API_BATCH,
    API_TABLE,
    API_FIELD,
    API_FLEET,
    API_CREATE_MAP,
    API_LIST_MAPS,
    API_GET_MAP,
    API_DELETE_MAP,
    API_PUT_LIVE,
    API_PATCH_LIVE,
    API_LIST_LIVE,
    API_GET_LIVE,
    API_DELETE_LIVE,
} ApiOperation;

/* One option of the query string, percent-decoded. Both texts may hold any bytes, and have a NUL
 * after them. An option without "=" has an empty value. */
typedef struct {
    const char *name;
    size_t name_size;
    const char *value;
    size_t value_size;
} ApiOption;

typedef struct ApiRequest ApiRequest;

/* For a body that the transport has yet to inflate or split. It is the first step of decoding, and
 * points the request at what comes out. */
typedef struct {
    bool (*unpack)(void *context, ApiRequest *request, const MazedStop *stop, Problem *problem);
    void *context;
} ApiUnpacker;

/* What it points to is borrowed until the reply is ready. */
struct ApiRequest {
    ApiOperation operation;
    const char *body; /* with a NUL after it; "" for none */
    size_t body_size;
    const ApiOption *options;
    size_t option_count;
    const char *accept;   /* the Accept header, or NULL */
    const char *map_id;   /* the id or name in the path, or NULL */
    const char *if_match; /* these two headers too may be NULL */
    const char *if_none_match;
    bool colour;          /* a text picture may use terminal colours */
    uint64_t received_ns; /* when the whole body had arrived; the deadline counts from here */
    ApiUnpacker unpacker;
    FileFinder finder; /* of the files that the body names */
};

typedef struct {
    /* If its code is set, the rest is void but for the timings: send api_problem_json(). */
    Problem problem;
    unsigned status;
    const char *content_type; /* NULL with 204 */
    Buffer body;              /* the caller may take it over, leaving {0} */
    char location[96];        /* for the Location header, or empty */
    int64_t etag;             /* the version of the live map described, or 0 */
    int64_t map_version;      /* that of the live map which a question saw, or 0 */
    /* What a picture of a route cannot say: */
    bool reachable;
    int64_t length;
    double cost;
    const char *reason; /* why it is not reachable */
    char summary[112];  /* of a fleet, in a line */
    Hint hint;          /* a body of JSON has it too */
    uint64_t decode_ns;
    uint64_t solve_ns;
    uint64_t encode_ns;
} ApiReply;

typedef struct ApiCall ApiCall;

/* NULL when out of memory. */
ApiCall *api_call_new(const ApiService *service, const ApiRequest *request);
void api_call_free(ApiCall *call);

/* Whether decoding is sure to be brief. It never waits on the store. */
bool api_call_is_quick_to_decode(const ApiCall *call);

/* Returns false if the request was refused, and the reply is then ready. */
bool api_call_decode(ApiCall *call);

/* The call's deadline, which decoding may bring forward. Any thread may set `abandoned`. */
MazedStop *api_call_stop(ApiCall *call);

/* Decodes, if that is still to do, and makes the reply. `team` may be NULL. */
void api_call_run(ApiCall *call, MazedWorkspace *workspace, const MazedTeam *team);

ApiReply *api_call_reply(ApiCall *call);

/* The answer to GET /v1/info. */
void api_info_json(const ApiService *service, Buffer *out);

#endif
