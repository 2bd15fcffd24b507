#include "http/dispatch.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/inflate.h"
#include "base/memory.h"
#include "http/headers.h"
#include "http/multipart.h"

/* Suspending a connection costs three system calls, more than a tiny job does. So after a run of
 * such jobs, the thread waits a moment for the next ones instead. */
enum { TINY_JOB_NS = 50 * 1000, TINY_RUN = 16, TINY_WAIT_NS = 500 * 1000 };

enum { SMALL_JOB_BYTES = 64 * 1024 };

bool dispatcher_open(Dispatcher *dispatcher, Site *site) {
    *dispatcher = (Dispatcher){.site = site, .event_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
    TAILQ_INIT(&dispatcher->fresh);
    TAILQ_INIT(&dispatcher->out);
    return dispatcher->event_fd >= 0;
}

void dispatcher_close(Dispatcher *dispatcher) {
    close(dispatcher->event_fd);
}

void dispatcher_wake(Dispatcher *dispatcher) {
    eventfd_write(dispatcher->event_fd, 1);
}

static void run_on_worker(PoolJob *job, MazedWorkspace *workspace, const MazedTeam *team) {
    Request *request = (Request *)job;
    request->queue_ns = clock_now_ns() - job->submitted_ns;
    request->account.stop = job->stop;
    memory_use_account(&request->account);
    call_run(request->call, workspace, team);
    upload_free(&request->upload);
    ProblemCode code = call_reply(request->call)->problem.code;
    if (code == PROBLEM_OVERLOADED || code == PROBLEM_TOO_LARGE || request->account.displaced) {
        mazed_workspace_trim(workspace); /* what is left there would be in the way of others */
    }
    memory_use_account(NULL);
}

static void hand_back(PoolJob *job) {
    Request *request = (Request *)job;
    Dispatcher *dispatcher = request->dispatcher;
    request->next_finished = dispatcher->finished;
    while (!atomic_compare_exchange_weak(&dispatcher->finished, &request->next_finished, request)) {
    }
    size_t count = atomic_fetch_add(&dispatcher->finished_count, 1) + 1;
    if (count == dispatcher->wake_at) {
        dispatcher_wake(dispatcher);
    }
}

static enum MHD_Result add_option(void *context, enum MHD_ValueKind kind, const char *name,
                                  size_t name_size, const char *value, size_t value_size) {
    (void)kind;
    TextOption **end = context;
    if (name_size > 0 || value_size > 0) {
        *(*end)++ = (TextOption){name, name_size, value ? value : "", value_size};
    }
    return MHD_YES;
}

static bool read_options(Request *request, CallInput *asked) {
    int most = MHD_get_connection_values_n(request->connection, MHD_GET_ARGUMENT_KIND, NULL, NULL);
    if (most <= 0) {
        return true;
    }
    TextOption *end = request->options = memory_alloc((size_t)most, sizeof(TextOption));
    if (!end) {
        return false;
    }
    MHD_get_connection_values_n(request->connection, MHD_GET_ARGUMENT_KIND, add_option, &end);
    asked->options = request->options;
    asked->option_count = (size_t)(end - request->options);
    return true;
}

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
    const char *content_type = request_header(request, "Content-Type");
    return !body || !multipart_is_declared(content_type) ||
           form_read(&request->form, content_type, body, asked, stop, problem);
}

/* Inflating or splitting a body takes time, so a worker does it. {0} if there is no need. */
static BodyUnpacker unpacker_for(Request *request) {
    bool is_packed =
        request->upload.size > 0 &&
        (request->is_gzip || multipart_is_declared(request_header(request, "Content-Type")));
    return is_packed ? (BodyUnpacker){unpack, request} : (BodyUnpacker){0};
}

static bool make_call(Request *request, uint64_t now_ns) {
    upload_end(&request->upload);
    CallInput asked = {
        .operation = request->route->operation,
        .body = request->upload.data ? request->upload.data : "",
        .body_size = request->upload.size,
        .accept = request_header_list(request, "Accept"),
        .is_url_encoded = form_is_url_encoded(request_header(request, "Content-Type")),
        .map_id = routes_id(request->route, request->path),
        .received_ns = now_ns,
        .unpacker = unpacker_for(request),
    };
    if (asked.map_id) {
        asked.if_match = request_header_list(request, "If-Match");
        asked.if_none_match = request_header_list(request, "If-None-Match");
    }
    if (!request->problem.code && read_options(request, &asked)) {
        request->call = call_new(&request->site->service.front_end, &asked);
    }
    if (!request->call) {
        return problem_no_memory(&request->problem);
    }
    if (call_is_quick_to_decode(request->call) && !call_decode(request->call)) {
        request->problem = call_reply(request->call)->problem;
        return false;
    }
    return true;
}

bool dispatch(Dispatcher *dispatcher, Request *request, uint64_t now_ns) {
    request->account.started_ns = now_ns;
    memory_use_account(&request->account);
    bool has_call = make_call(request, now_ns);
    memory_use_account(NULL);
    if (!has_call) {
        return false;
    }
    request->deadline_ns = call_stop(request->call)->deadline_ns;
    request->dispatcher = dispatcher;
    request->job = (PoolJob){
        .run = run_on_worker,
        .done = hand_back,
        .stop = call_stop(request->call),
        .is_large = request->upload.size > SMALL_JOB_BYTES,
    };
    request->stage = REQUEST_FRESH;
    TAILQ_INSERT_TAIL(&dispatcher->fresh, request, dispatched);
    return true;
}

/* Asks to be woken once that many more jobs have finished. Returns false if they have. */
static bool wake_after(Dispatcher *dispatcher, size_t jobs) {
    dispatcher->wake_at = dispatcher->collected_count + jobs;
    return dispatcher->finished_count < dispatcher->wake_at;
}

bool dispatcher_may_sleep(Dispatcher *dispatcher) {
    return !dispatcher->has_answers && wake_after(dispatcher, 1);
}

/* A job that the server stopped knows only that it was stopped. */
static void adopt_problem(Request *request, const Problem *problem) {
    bool was_stopped = problem->code == PROBLEM_DEADLINE_EXCEEDED;
    if (request->site->stage == SITE_GIVING_UP) {
        problem_set(&request->problem, PROBLEM_DRAINING,
                    "This server stopped before it could answer (--drain-timeout-ms). Try again.");
    } else if (was_stopped && request->job.turned_away) {
        problem_set(&request->problem, PROBLEM_STORE_UNAVAILABLE,
                    "%d requests are waiting for the store already. Try again shortly.",
                    POOL_MOST_BLOCKED);
    } else if (was_stopped && request->account.displaced) {
        problem_no_memory(&request->problem);
    } else {
        request->problem = *problem;
    }
}

static bool was_tiny(Request *request) {
    const Reply *reply = call_reply(request->call);
    return reply->decode_ns + reply->solve_ns + reply->encode_ns < TINY_JOB_NS;
}

static void take_back(Dispatcher *dispatcher, Request *request) {
    TAILQ_REMOVE(&dispatcher->out, request, dispatched);
    if (request->stage == REQUEST_SUSPENDED) {
        MHD_resume_connection(request->connection);
    }
    request->stage = REQUEST_AT_HAND;
    dispatcher->collected_count++;
    dispatcher->has_answers = true;
    dispatcher->tiny_run = was_tiny(request) ? dispatcher->tiny_run + 1 : 0;
    const Problem *problem = &call_reply(request->call)->problem;
    if (problem->code) {
        adopt_problem(request, problem);
    }
}

static void take_back_finished(Dispatcher *dispatcher) {
    dispatcher->wake_at = 0;
    Request *oldest = NULL;
    for (Request *next, *each = atomic_exchange(&dispatcher->finished, NULL); each; each = next) {
        next = each->next_finished;
        each->next_finished = oldest;
        oldest = each;
    }
    for (; oldest; oldest = oldest->next_finished) {
        take_back(dispatcher, oldest);
    }
}

bool dispatcher_collect(Dispatcher *dispatcher) {
    take_back_finished(dispatcher);
    bool has_answers = dispatcher->has_answers;
    dispatcher->has_answers = false;
    return has_answers;
}

static bool submit(Dispatcher *dispatcher, Request *request) {
    TAILQ_REMOVE(&dispatcher->fresh, request, dispatched);
    if (!pool_submit(request->site->pool, &request->job)) {
        request->stage = REQUEST_AT_HAND;
        request->found_queue_full = true;
        dispatcher->has_answers = true;
        return problem_fail(&request->problem, PROBLEM_OVERLOADED,
                            "Every worker is busy and the queue of %zu is full (--workers, "
                            "--queue). Try again shortly.",
                            (size_t)request->site->options.queue);
    }
    request->stage = REQUEST_SUBMITTED;
    TAILQ_INSERT_TAIL(&dispatcher->out, request, dispatched);
    return true;
}

static void wait_for_tiny_jobs(Dispatcher *dispatcher, size_t jobs) {
    if (wake_after(dispatcher, jobs)) {
        struct pollfd wakeup = {.fd = dispatcher->event_fd, .events = POLLIN};
        if (ppoll(&wakeup, 1, &(struct timespec){.tv_nsec = TINY_WAIT_NS}, NULL) > 0) {
            eventfd_read(dispatcher->event_fd, &(eventfd_t){0});
        }
    }
    take_back_finished(dispatcher);
}

void dispatcher_flush(Dispatcher *dispatcher) {
    size_t submitted = 0;
    bool may_be_tiny = dispatcher->tiny_run >= TINY_RUN;
    for (Request *request; (request = TAILQ_FIRST(&dispatcher->fresh));) {
        may_be_tiny &= call_is_quick_to_decode(request->call);
        submitted += submit(dispatcher, request);
    }
    if (submitted == 0) {
        return;
    }
    pool_wake(dispatcher->site->pool);
    if (may_be_tiny) {
        wait_for_tiny_jobs(dispatcher, submitted);
    }
    Request *request = TAILQ_LAST(&dispatcher->out, RequestList);
    for (; request && request->stage == REQUEST_SUBMITTED;
         request = TAILQ_PREV(request, RequestList, dispatched)) {
        MHD_suspend_connection(request->connection);
        request->stage = REQUEST_SUSPENDED;
        dispatcher->tiny_run = may_be_tiny ? 0 : dispatcher->tiny_run;
    }
}

/* The library does not watch a suspended connection. */
static bool has_hung_up(int fd) {
    return poll(&(struct pollfd){.fd = fd, .events = POLLRDHUP}, 1, 0) > 0;
}

static void check_request(Request *request, uint64_t now_ns) {
    request->client_left = request->client_left || has_hung_up(request->fd);
    bool unwanted = request->client_left || request->account.displaced ||
                    request->site->stage == SITE_GIVING_UP;
    bool late = request->deadline_ns && now_ns >= request->deadline_ns;
    if (unwanted) {
        call_stop(request->call)->abandoned = true;
    }
    if ((unwanted || late) && pool_withdraw(request->site->pool, &request->job)) {
        request->queue_ns = now_ns - request->job.submitted_ns;
        problem_set_status(&call_reply(request->call)->problem,
                           late ? MAZED_TIMED_OUT : MAZED_ABANDONED);
        hand_back(&request->job);
    }
}

void dispatcher_check(Dispatcher *dispatcher, uint64_t now_ns) {
    Request *request = TAILQ_FIRST(&dispatcher->out);
    while (request && request->job.submitted_ns + DISPATCH_CHECK_MS * NS_PER_MS <= now_ns) {
        check_request(request, now_ns);
        request = TAILQ_NEXT(request, dispatched);
    }
    if (request != TAILQ_FIRST(&dispatcher->out)) {
        pool_wake(dispatcher->site->pool); /* the jobs in their way may count as long by now */
    }
}

void dispatch_release(Request *request) {
    if (request->stage == REQUEST_FRESH) {
        TAILQ_REMOVE(&request->dispatcher->fresh, request, dispatched);
        request->stage = REQUEST_AT_HAND;
    }
    call_free(request->call);
    memory_free(request->options);
    form_free(&request->form);
    request->call = NULL;
    request->options = NULL;
}
