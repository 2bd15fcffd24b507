/* Each allocation of a request fails in turn. The suite's fixture checks for leaks. */
#include "base/array.h"
#include "support/asking.h"
#include "support/faults.h"
#include "support/suite.h"

#define MAZE "\"maze\":[[\"S\",1,1e0,2],[1,0,1,1],[1,1,1,\"E\"]],\"costs\":{\"2\":3}"

static const struct {
    OperationKind operation;
    const char *accept;
    const char *body;
} REQUESTS[] = {
    {OP_SOLVE, NULL, "[[1,1],[0,1]]"},
    {OP_SOLVE, NULL,
     "{" MAZE ",\"via\":[[2,0],[0,2]],\"optimize_order\":true,\"fewest_turns\":true,"
     "\"output\":[\"path\",\"moves\",\"corners\",\"smooth\",\"matrix\",\"maze\"]}"},
    {OP_SOLVE, NULL, "{" MAZE ",\"destination\":[1,1],\"closest\":true}"},
    {OP_SOLVE, "image/png", "1,1\n0,1\n"},
    {OP_SOLVE, NULL,
     "<map width='3' height='2' tilewidth='8' tileheight='8'><tileset firstgid='1'><tile id='1' "
     "type='A'><properties><property name='collides' value='false'/></properties><objectgroup>"
     "<object width='8' height='8'><ellipse/></object></objectgroup></tile></tileset><layer>"
     "<data encoding='csv'>1,2,1,1,1,1</data></layer><objectgroup><properties><property "
     "name='collides' value='true'/></properties><object x='16'><polygon points='0,0 8,0 4,8'/>"
     "</object></objectgroup></map>"},
    {OP_SOLVE, NULL,
     "{\"width\":2,\"height\":2,\"layers\":[{\"data\":[1,10,1,1]}],\"walls\":[10]}"},
    {OP_SOLVE, NULL, "{\"maze\":[[{\"w\":[1,0,0,1]}],[{\"w\":[0,1,1,1]}]],\"wall_keys\":[\"w\"]}"},
    {OP_BATCH, NULL, "{" MAZE ",\"queries\":[{},{\"source\":[0,1],\"via\":[[0,0]]},{}]}"},
    {OP_FLEET_NEXT, NULL,
     "{\"maze\":[\"...\",\"...\"],\"output\":\"after\",\"agents\":[{\"source\":[0,0],\"goals\":[[0,"
     "2]],\"committed\":\"R\"},{\"source\":[0,1]}]}"},
    {OP_SOLVE, NULL,
     "{\"maze\":[\".....\",\".###.\",\".....\"],\"via\":[[1,1],[1,3]],\"snap\":1,"
     "\"optimize_order\":true,\"occupied\":[[0,0]],\"clearance\":{\"distance\":2,\"cost\":1}}"},
    {OP_BATCH, NULL,
     "{\"maze\":[[1,\"deep water\"],[1,1]],\"costs\":{\"1\":2},\"profiles\":{\"boat\":{\"open\":"
     "[\"deep water\"]},\"tank\":{\"agent_size\":2}},\"edits\":[{\"cell\":[1,0],\"value\":0}],"
     "\"queries\":[{\"profile\":\"boat\",\"blocked\":[[1,1]]},{\"profile\":\"tank\"},{}]}"},
    {OP_SOLVE, NULL,
     "{\"maze\":{\"width\":1,\"height\":2,\"layers\":[{\"data\":[1000,1]},{\"data\":[1001,0]}]},"
     "\"profiles\":{\"all\":{\"walls\":[]}},\"profile\":\"all\"}"},
    {OP_TABLE, NULL, "{" MAZE ",\"sources\":[[0,0],[2,2]],\"destinations\":[[0,3]]}"},
    {OP_FIELD, NULL, "{" MAZE ",\"destinations\":[[0,0]],\"output\":[\"flow\",\"cells\"]}"},
    {OP_FIELD, "image/svg+xml", "{" MAZE ",\"sources\":[[0,0]]}"},
};

static void fail_each_allocation(const FrontEnd *service, const CallInput *request) {
    Reply whole = ask(service, request, LANE_FAST);
    ck_assert_msg(whole.problem.code == PROBLEM_NONE, "%s", whole.problem.detail);
    long refusals = 0;
    bool failed = true;
    for (long successes = 0; failed; successes++) {
        faults_fail_allocation(successes);
        Reply reply = ask(service, request, LANE_FAST);
        failed = faults_disarm();
        if (reply.problem.code == PROBLEM_NONE) {
            ck_assert_uint_eq(reply.body.size, whole.body.size);
            ck_assert_mem_eq(reply.body.data, whole.body.data, whole.body.size);
        } else {
            ck_assert_msg(reply.problem.code == PROBLEM_OVERLOADED, "%s", reply.problem.detail);
            refusals++;
        }
        buffer_free(&reply.body);
    }
    ck_assert_int_gt(refusals, 5);
    buffer_free(&whole.body);
}

START_TEST(a_failed_allocation_is_an_answer) {
    request_init();
    FrontEnd service = {.limits = request_default_limits()};
    service.limits.timeout_ms = 0;
    TextOption option = {"blocked", 7, "1,0", 3};
    for (size_t i = 0; i < COUNT_OF(REQUESTS); i++) {
        fail_each_allocation(&service, &(CallInput){.operation = REQUESTS[i].operation,
                                                    .body = REQUESTS[i].body,
                                                    .body_size = strlen(REQUESTS[i].body),
                                                    .options = &option,
                                                    .option_count = 1,
                                                    .accept = REQUESTS[i].accept});
    }
}
END_TEST

SUITE("api faults", a_failed_allocation_is_an_answer)
