#include "support/asking.h"

#include "api/call.h"
#include "base/cpu.h"

ApiReply ask(const ApiService *service, const ApiRequest *request, Lane lane) {
    ApiReply reply = {0};
    MazedWorkspace *workspace = mazed_workspace_new();
    ApiCall *call = workspace ? api_call_new(service, request) : NULL;
    cpu_force_portable(lane == LANE_PORTABLE);
    if (call) {
        call->fast_lane = lane != LANE_NONE;
        if (!api_call_is_quick_to_decode(call) || api_call_decode(call)) {
            api_call_run(call, workspace, NULL);
        }
        reply = call->reply;
        call->reply.body = (Buffer){0};
    } else {
        problem_no_memory(&reply.problem);
    }
    cpu_force_portable(false);
    api_call_free(call);
    mazed_workspace_free(workspace);
    return reply;
}

static bool replies_agree(const ApiReply *a, const ApiReply *b) {
    if (a->problem.code != b->problem.code) {
        return false;
    }
    if (a->problem.code == PROBLEM_NONE) {
        return a->body.size == b->body.size &&
               memcmp(a->body.data, b->body.data, a->body.size) == 0;
    }
    return a->problem.code == PROBLEM_INVALID_JSON ||
           (strcmp(a->problem.detail, b->problem.detail) == 0 &&
            strcmp(a->problem.pointer, b->problem.pointer) == 0);
}

bool lanes_agree(const ApiService *service, const ApiRequest *request) {
    ApiReply plain = ask(service, request, LANE_NONE);
    bool agree = true;
    for (Lane lane = LANE_FAST; lane < LANE_NONE; lane++) {
        ApiReply reply = ask(service, request, lane);
        bool timed_out = reply.problem.code == PROBLEM_DEADLINE_EXCEEDED ||
                         plain.problem.code == PROBLEM_DEADLINE_EXCEEDED;
        agree &= timed_out || replies_agree(&plain, &reply);
        buffer_free(&reply.body);
    }
    buffer_free(&plain.body);
    return agree;
}
