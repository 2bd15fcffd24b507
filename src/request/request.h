/* The request core: bytes and options in, bytes out. It knows no store, thread or socket, so the
 * server, the command line and the JavaScript package can each drive it.
 *
 *     call = call_new(front_end, &input);
 *     if (!call_is_quick_to_decode(call) || call_decode(call))    on any thread
 *         call_run(call, workspace, team);                        on a worker
 *     send(call_reply(call));
 *     call_free(call);
 *
 * One thread uses a call at a time. */
#ifndef MAZED_REQUEST_REQUEST_H
#define MAZED_REQUEST_REQUEST_H

#include "base/buffer.h"
#include "base/hint.h"
#include "format/file_finder.h"
#include "format/typed_cells.h"
#include "grid/maze.h"
#include "mazed/context.h"
#include "mazed/fleet.h"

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
} RequestLimits;

RequestLimits request_default_limits(void);

/* The limits by name, for front ends that report or set them. */
typedef struct {
    const char *name;
    size_t offset; /* in RequestLimits */
} LimitSpec;

enum { LIMIT_COUNT = sizeof(RequestLimits) / sizeof(uint64_t) };

extern const LimitSpec LIMITS[];

static inline uint64_t *limit_in(RequestLimits *limits, const LimitSpec *spec) {
    return (uint64_t *)((char *)limits + spec->offset);
}

typedef struct Call Call;

/* A map that outlives the request. It is read-only until it is released. */
typedef struct {
    const Maze *maze;
    MazedRules rules;
    const MazedMap *map;
    int64_t version;     /* 0 unless it is a live map */
    const void *handle;  /* the resolver's own */
    bool is_asked_often; /* so that a solver's view of all of it will pay */
} KeptMap;

/* Finds the maps that requests name in `map`. It is all {0} where none are kept. */
typedef struct {
    /* May wait until the call's deadline. On failure it sets the call's problem. */
    bool (*acquire)(Call *call, const char *name, KeptMap *map);
    void (*release)(void *owner, const KeptMap *map);
    void *owner;
} MapResolver;

/* What a front end gives the core. It is read-only, and shared by all calls. */
typedef struct {
    RequestLimits limits;
    MapResolver maps;
    MazedFleetCache *fleet_cache; /* NULL where nothing is kept between requests */
    /* The operations that keep maps, by OperationKind; NULL where there are none. */
    const struct Operation *const *map_operations;
} FrontEnd;

/* Call it once, before any thread starts. */
void request_init(void);

typedef enum {
    OP_SOLVE,
    OP_BATCH,
    OP_TABLE,
    OP_FIELD,
    OP_FLEET,
    OP_FLEET_NEXT,
    OP_GENERATE,
    OP_CREATE_MAP,
    OP_LIST_MAPS,
    OP_GET_MAP,
    OP_DELETE_MAP,
    OP_PUT_LIVE,
    OP_PATCH_LIVE,
    OP_LIST_LIVE,
    OP_GET_LIVE,
    OP_DELETE_LIVE,
    OP_COUNT,
} OperationKind;

/* One option of a query string, percent-decoded, or one flag. Both texts may hold any bytes, and
 * have a NUL after them. An option without "=" has an empty value. */
typedef struct {
    const char *name;
    size_t name_size;
    const char *value;
    size_t value_size;
} TextOption;

typedef struct CallInput CallInput;

/* For a body that the transport has yet to inflate or split. It is the first step of decoding, and
 * points the request at what comes out. */
typedef struct {
    bool (*unpack)(void *context, CallInput *request, const MazedStop *stop, Problem *problem);
    void *context;
} BodyUnpacker;

/* What it points to is borrowed until the reply is ready. */
struct CallInput {
    OperationKind operation;
    const char *body; /* with a NUL after it; "" for none */
    size_t body_size;
    const TextOption *options;
    size_t option_count;
    const char *accept;   /* the Accept header, or NULL */
    const char *map_id;   /* the id or name in the path, or NULL */
    const char *if_match; /* these two headers too may be NULL */
    const char *if_none_match;
    bool is_url_encoded;  /* by its Content-Type, which `curl -d` sets */
    bool colour;          /* a text picture may use terminal colours */
    uint64_t received_ns; /* when the whole body had arrived; the deadline counts from here */
    BodyUnpacker unpacker;
    TypedCells typed_cells; /* they stand for the empty `data` of the body's flat maze */
    FileFinder finder;      /* of the files that the body names */
};

typedef struct {
    /* If its code is set, the rest is void but for the timings: send problem_json(). */
    Problem problem;
    unsigned status;
    const char *content_type; /* NULL with 204 */
    Buffer body;              /* the caller may take it over, leaving {0} */
    char location[96];        /* for the Location header, or empty */
    int64_t etag;             /* the version of the live map described, or 0 */
    int64_t map_version;      /* that of the live map which a question saw, or 0 */
    /* What a picture of a route cannot say: */
    bool reachable;
    int64_t length; /* this and the cost are of the route, or of the one to the closest cell */
    double cost;
    const char *reason; /* why it is not reachable */
    char summary[112];  /* in a line: a fleet, a generated maze, or which cell is the closest */
    Hint hint;          /* a body of JSON has it too */
    uint64_t decode_ns;
    uint64_t solve_ns;
    uint64_t encode_ns;
} Reply;

/* NULL when out of memory. */
Call *call_new(const FrontEnd *front_end, const CallInput *request);
void call_free(Call *call);

/* Whether decoding is sure to be brief. It never waits in the resolver. */
bool call_is_quick_to_decode(const Call *call);

/* Returns false if the request was refused, and the reply is then ready. */
bool call_decode(Call *call);

/* The call's deadline, which decoding may bring forward. Any thread may set `abandoned`. */
MazedStop *call_stop(Call *call);

/* Decodes, if that is still to do, and makes the reply. `team` may be NULL. */
void call_run(Call *call, MazedWorkspace *workspace, const MazedTeam *team);

Reply *call_reply(Call *call);

#endif
