#include "fleet/shift/committed.h"

#include <string.h>

size_t committed_length(const MazedNextAgent *agent) {
    return agent->committed ? strlen(agent->committed) : 0;
}

/* `link` is NULL if the agent names none. */
static MazedCommittedError take_link(const Roadmap *roadmap, const uint32_t *link, Pose *pose) {
    const ArcLists *forward = &roadmap->forward;
    Pose from = *pose;
    size_t found = 0;
    for (const Arc *arc = arcs_begin(forward, from); arc < arcs_end(forward, from); arc++) {
        if (arc->action == ACTION_LINK &&
            (!link || edges_way(&roadmap->graph.forward, pose_vertex(roadmap, from),
                                pose_vertex(roadmap, arc->other)) -
                              WAY_LINK ==
                          *link)) {
            *pose = arc->other;
            found++;
        }
    }
    return found == 1   ? MAZED_COMMITTED_OK
           : found == 0 ? MAZED_COMMITTED_IMPOSSIBLE
                        : MAZED_COMMITTED_WHICH_LINK;
}

/* Leaves the number of the last move that it looked at in `step`. */
static MazedCommittedError walk(const Roadmap *roadmap, const MazedNextAgent *agent, Pose pose,
                                Pose *poses, int32_t *step) {
    size_t links = 0;
    for (*step = 1; agent->committed[*step - 1]; ++*step) {
        const char *letter = strchr(ACTION_LETTERS, agent->committed[*step - 1]);
        Action action = letter ? (Action)(letter - ACTION_LETTERS) : ACTION_COUNT;
        MazedCommittedError error = MAZED_COMMITTED_OK;
        if (action == ACTION_LINK) {
            error = take_link(roadmap, links < agent->link_count ? &agent->links[links++] : NULL,
                              &pose);
        } else if ((pose = roadmap_follow(roadmap, pose, action)) == NO_PLACE) {
            error = MAZED_COMMITTED_IMPOSSIBLE;
        }
        if (error != MAZED_COMMITTED_OK) {
            return error;
        }
        *poses++ = pose;
    }
    return MAZED_COMMITTED_OK;
}

static Pose pose_at(const Window *window, size_t agent, uint32_t step) {
    return step == 0 ? window_path(window, agent)[0]
                     : window->itineraries[agent].committed[step - 1];
}

/* The window's table is borrowed to say who enters each place at the step in hand. */
static Agent *entering(const Window *window, size_t agent, uint32_t step) {
    return window_occupants(window, pose_at(window, agent, step));
}

/* Follows the line of agents behind this one. If it is a ring, returns its length. */
static size_t ring_length(const Window *window, Agent agent, uint32_t step) {
    size_t most = window->forbids_cycles ? SIZE_MAX : 2;
    Agent follower = agent;
    for (size_t length = 1; length <= most; length++) {
        follower = *entering(window, follower, step - 1);
        if (follower == agent || follower == NO_AGENT) {
            return follower == agent ? length : 0;
        }
    }
    return 0;
}

static bool check_step(const Window *window, uint32_t step, MazedCommittedFault *fault) {
    *fault = (MazedCommittedFault){.step = (int32_t)step};
    for (size_t agent = 0; !fault->error && agent < window->agent_count; agent++) {
        if (window->itineraries[agent].committed_count < step) {
            continue;
        }
        Agent other = *entering(window, agent, step);
        *entering(window, agent, step) = (Agent)agent;
        size_t ring = other == NO_AGENT ? ring_length(window, (Agent)agent, step) : 0;
        if (other != NO_AGENT || ring > 1) {
            fault->error = ring > 2 ? MAZED_COMMITTED_RING : MAZED_COMMITTED_COLLIDES;
            fault->agent_index = agent;
            fault->other_index = ring > 1 ? *entering(window, agent, step - 1) : other;
        }
    }
    for (size_t agent = 0; agent < window->agent_count; agent++) {
        if (window->itineraries[agent].committed_count >= step) {
            *entering(window, agent, step) = NO_AGENT;
        }
    }
    return !fault->error;
}

bool committed_read(const MazedNextAgent *agents, Window *window, Pose *poses,
                    MazedCommittedFault *fault) {
    uint32_t longest = 0;
    for (size_t agent = 0; agent < window->agent_count; agent++) {
        uint32_t count = (uint32_t)committed_length(&agents[agent]);
        window->itineraries[agent].committed = poses;
        window->itineraries[agent].committed_count = count;
        int32_t step = 0;
        MazedCommittedError error = count > 0 ? walk(window->roadmap, &agents[agent],
                                                     pose_at(window, agent, 0), poses, &step)
                                              : MAZED_COMMITTED_OK;
        if (error != MAZED_COMMITTED_OK) {
            *fault = (MazedCommittedFault){error, agent, agent, step};
            return false;
        }
        poses += count;
        longest = count > longest ? count : longest;
    }
    for (uint32_t step = 1; step <= longest; step++) {
        if (!check_step(window, step, fault)) {
            return false;
        }
    }
    *fault = (MazedCommittedFault){0};
    return true;
}

MazedCommittedFault committed_blame(const Window *window, Agent trapped) {
    const Roadmap *roadmap = window->roadmap;
    uint32_t last = window->itineraries[trapped].committed_count;
    MazedCell cell = roadmap->cells[pose_place(roadmap, pose_at(window, trapped, last))];
    MazedCommittedFault fault = {MAZED_COMMITTED_RUNS_OVER, trapped, trapped, 1};
    int32_t nearest = INT32_MAX;
    for (size_t agent = 0; agent < window->agent_count; agent++) {
        for (uint32_t step = 1;
             agent != trapped && step <= window->itineraries[agent].committed_count; step++) {
            MazedCell other = roadmap->cells[pose_place(roadmap, pose_at(window, agent, step))];
            int32_t distance =
                abs(other.row - cell.row) + abs(other.col - cell.col) + (step <= last);
            if (distance < nearest) {
                nearest = distance;
                fault.agent_index = agent;
                fault.step = (int32_t)step;
            }
        }
    }
    return fault;
}
