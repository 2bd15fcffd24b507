/* POST /v1/solve */
#include <stdio.h>

#include "request/map.h"
#include "request/operations/algorithm.h"
#include "request/operations/picture.h"
#include "request/operations/route_read.h"

typedef struct {
    RoutePlan plan;
    MazedResult result;
    bool hides_solution;
} SolveQuestion;

static bool read_solve(Call *call) {
    SolveQuestion *question = call->question;
    question->hides_solution = call_has(call, FIELD_SOLUTION) && !call->options.solution;
    return request_map_read(call, true) && read_route_plan(call, &question->plan) &&
           check_ends_are_known(call, &question->plan.common);
}

static void summarise(const RouteAnswer *answer, Reply *reply) {
    const MazedResult *result = answer->result;
    reply->reachable = result->outcome == MAZED_REACHED;
    bool has_route = reply->reachable || result->has_closest;
    reply->length = has_route ? result->route.length : -1;
    reply->cost = has_route ? result->route.cost * answer->coordinates->unit : 0;
    reply->reason = reply->reachable ? NULL : outcome_name(result->outcome);
    if (result->has_closest) {
        snprintf(reply->summary, sizeof reply->summary, "closest cell %s",
                 cell_text(answer->coordinates, result->end).text);
    }
}

static bool draw(Call *call, const RouteAnswer *answer, PictureFormat format) {
    const MazedQuery *query = answer->query;
    const MazedResult *result = answer->result;
    Scene scene = {
        .sources = {&query->source, 1}, .destinations = query->destinations, .stops = query->via};
    scene.is_puzzle = ((const SolveQuestion *)call->question)->hides_solution;
    if (!scene.is_puzzle && (result->outcome == MAZED_REACHED || result->has_closest)) {
        scene.route = &result->route;
        scene.smooth = cell_list_view(&result->smooth);
        scene.smooth_jumps = result->smooth_jumps;
    }
    return reply_with_picture(call, &scene, format);
}

static bool answer_solve(Call *call, const MazedContext *context) {
    SolveQuestion *question = call->question;
    MazedResult *result = &question->result;
    const MazedMap *map = request_map_to_ask(call);
    if (!map) {
        return false;
    }
    PictureFormat format;
    bool wants_picture = accepts_picture(call->request.accept, &format);
    MazedQuery query = route_query(&question->plan, &call->map, &question->plan.common);
    query.want_path |= wants_picture;
    query.is_one_of_many = call->map.kept.is_asked_often && !call->map.own_map;
    MazedStatus status = mazed_solve(map, &query, context, result);
    call_end_phase(call, &call->reply.solve_ns);
    if (!check_engine(call, status, result->unsupported)) {
        return false;
    }
    MazedQuery used = mazed_snapped_query(&query, result);
    RouteAnswer answer = {.coordinates = &call->map.coordinates,
                          .asked = &query,
                          .query = &used,
                          .result = result,
                          .outputs = question->plan.outputs,
                          .snaps = call->map.snaps,
                          .stop = context->stop};
    MissingEnds missing = route_missing_ends(&question->plan, &question->plan.common, &query);
    hint_at_no_route(&call->map, missing, &used, result, &call->reply.hint);
    summarise(&answer, &call->reply);
    return wants_picture
               ? draw(call, &answer, format)
               : problem_check(call->problem, write_route_answer(&call->reply.body, &answer));
}

static void release_solve(void *data) {
    SolveQuestion *question = data;
    goal_list_free(&question->plan.goals);
    mazed_result_free(&question->result);
}

const Operation SOLVE_OPERATION = {sizeof(SolveQuestion), read_solve, answer_solve, release_solve};
