#include "support/asking.h"

#include "base/cpu.h"
#include "request/call.h"

Reply ask(const FrontEnd *service, const CallInput *request, Lane lane) {
    Reply reply = {0};
    MazedWorkspace *workspace = mazed_workspace_new();
    Call *call = workspace ? call_new(service, request) : NULL;
    cpu_force_portable(lane == LANE_PORTABLE);
    if (call) {
        call->fast_lane = lane != LANE_NONE;
        if (!call_is_quick_to_decode(call) || call_decode(call)) {
            call_run(call, workspace, NULL);
        }
        reply = call->reply;
        call->reply.body = (Buffer){0};
    } else {
        problem_no_memory(&reply.problem);
    }
    cpu_force_portable(false);
    call_free(call);
    mazed_workspace_free(workspace);
    return reply;
}

static bool replies_agree(const Reply *a, const Reply *b) {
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

bool lanes_agree(const FrontEnd *service, const CallInput *request) {
    Reply plain = ask(service, request, LANE_NONE);
    bool agree = true;
    for (Lane lane = LANE_FAST; lane < LANE_NONE; lane++) {
        Reply reply = ask(service, request, lane);
        bool timed_out = reply.problem.code == PROBLEM_DEADLINE_EXCEEDED ||
                         plain.problem.code == PROBLEM_DEADLINE_EXCEEDED;
        agree &= timed_out || replies_agree(&plain, &reply);
        buffer_free(&reply.body);
    }
    buffer_free(&plain.body);
    return agree;
}
