/* Each thread plans on a replica of the shared solution, with no lock. To publish a change it
 * takes the lock, catches up with what the others have published, and checks that the change
 * still fits. The team's parts are short, so that a worker is soon free for a waiting request. */
#include "fleet/lns.h"

#include "base/blocking.h"
#include "base/memory.h"
#include "base/mutex.h"
#include "base/team.h"
#include "fleet/neighbourhood.h"
#include "fleet/space_time.h"

enum {
    MOST_REPLICAS = 8, /* more would mostly wait for the lock */
    PART_NS = 1000 * 1000,
};

typedef struct Replica {
    Solution solution;
    uint64_t version; /* of the shared solution that it equals */
    Reservations table;
    SpaceTime search;
    WayRecord record;
    Rng rng;
    Path drafts[LARGEST_NEIGHBOURHOOD];
    Agent *stale; /* scratch */
    struct Replica *next_idle;
} Replica;

typedef struct {
    const Instance *instance;
    uint64_t until_ns;
    int32_t horizon;
    Mutex lock; /* guards all below */
    Solution *solution;
    _Atomic uint64_t version; /* counts the changes; also read without the lock */
    _Atomic int64_t delay;    /* the cost above the lower bound; likewise */
    uint64_t *changed_at;     /* by agent: the version that last changed its path */
    Replica *idle;
    atomic_size_t replica_count;
    bool has_all_replicas; /* there may be no more, or one ran out of memory */
} Lns;

static void replica_free(Replica *replica) {
    if (replica) {
        solution_free(&replica->solution);
        reservations_free(&replica->table);
        space_time_free(&replica->search);
        for (size_t i = 0; i < LARGEST_NEIGHBOURHOOD; i++) {
            memory_free(replica->drafts[i].vertices);
        }
        memory_free(replica->stale);
        memory_free(replica);
    }
}

/* It has no paths until it catches up. NULL when out of memory. */
static Replica *replica_new(const Lns *lns) {
    size_t count = lns->instance->count;
    Replica *replica = memory_zeroed(1, sizeof *replica);
    if (!replica) {
        return NULL;
    }
    replica->rng.state = rng_next(&(Rng){lns->replica_count});
    replica->stale = memory_alloc(count, sizeof(Agent));
    if (!replica->stale || !solution_start(&replica->solution, count) ||
        !reservations_init(&replica->table, lns->instance, lns->horizon) ||
        !space_time_init(&replica->search, &replica->table)) {
        replica_free(replica);
        return NULL;
    }
    return replica;
}

/* With the lock held. */
static MazedStatus catch_up(const Lns *lns, Replica *replica, TimeLimit *limit) {
    size_t count = 0;
    for (size_t agent = 0; agent < lns->instance->count; agent++) {
        if (lns->changed_at[agent] > replica->version) {
            reservations_remove(&replica->table, (Agent)agent);
            replica->stale[count++] = (Agent)agent;
        }
    }
    MazedStatus status = MAZED_OK;
    for (size_t i = 0; i < count && status == MAZED_OK; i++) {
        Agent agent = replica->stale[i];
        Path *path = &replica->solution.paths[agent];
        bool ok = path_copy(path, &lns->solution->paths[agent]) &&
                  reservations_add(&replica->table, agent, path);
        status = ok ? time_limit_add(limit, (uint64_t)path->length + 1) : MAZED_NO_MEMORY;
    }
    replica->version = lns->version;
    return status;
}

static void remove_group(Replica *replica, const Neighbourhood *group) {
    for (size_t i = 0; i < group->count; i++) {
        reservations_remove(&replica->table, group->agents[i]);
    }
}

static int64_t gain_of_drafts(const Replica *replica, const Neighbourhood *group) {
    int64_t gain = 0;
    for (size_t i = 0; i < group->count; i++) {
        gain += replica->solution.paths[group->agents[i]].length - replica->drafts[i].length;
    }
    return gain;
}

/* Puts drafts in place of the group's paths, while they can still cost no more. Equal ones are
 * kept too, as they open other ways. */
static MazedStatus draft_group(Replica *replica, const Neighbourhood *group, TimeLimit *limit,
                               bool *is_drafted) {
    const int32_t *alone = replica->table.instance->distances.alone;
    int64_t delay_left = 0;
    for (size_t i = 0; i < group->count; i++) {
        delay_left += replica->solution.paths[group->agents[i]].length - alone[group->agents[i]];
        replica->search.work += 2 * (uint64_t)replica->solution.paths[group->agents[i]].length + 32;
    }
    remove_group(replica, group);
    for (size_t i = 0; i < group->count; i++) {
        Agent agent = group->agents[i];
        Path *draft = &replica->drafts[i];
        int64_t longest = alone[agent] + delay_left;
        MazedStatus status = space_time_search(&replica->search, agent,
                                               longest < INT32_MAX ? (int32_t)longest : INT32_MAX,
                                               &replica->rng, limit, draft);
        if (status != MAZED_OK || draft->length < 0) {
            return status;
        }
        if (!reservations_add(&replica->table, agent, draft)) {
            return MAZED_NO_MEMORY;
        }
        delay_left -= draft->length - alone[agent];
    }
    *is_drafted = true;
    return MAZED_OK;
}

/* With the lock held: catches up beneath the drafts, and says whether they still fit. */
static MazedStatus rebase_drafts(const Lns *lns, Replica *replica, const Neighbourhood *group,
                                 TimeLimit *limit, bool *fits) {
    remove_group(replica, group);
    MazedStatus status = catch_up(lns, replica, limit);
    remove_group(replica, group);
    for (size_t i = 0; status == MAZED_OK && *fits && i < group->count; i++) {
        *fits = reservations_fit(&replica->table, &replica->drafts[i]);
        if (*fits && !reservations_add(&replica->table, group->agents[i], &replica->drafts[i])) {
            status = MAZED_NO_MEMORY;
        }
    }
    return status;
}

static void swap_paths(Path *a, Path *b) {
    Path kept = *a;
    *a = *b;
    *b = kept;
}

/* With the lock held. The shared solution changes only once nothing can fail. */
static MazedStatus publish(Lns *lns, Replica *replica, const Neighbourhood *group, int64_t gain) {
    for (size_t i = 0; i < group->count; i++) {
        if (!path_copy(&replica->solution.paths[group->agents[i]], &replica->drafts[i])) {
            return MAZED_NO_MEMORY;
        }
    }
    replica->version = ++lns->version;
    for (size_t i = 0; i < group->count; i++) {
        Agent agent = group->agents[i];
        replica->table.paths[agent] = &replica->solution.paths[agent];
        swap_paths(&lns->solution->paths[agent], &replica->drafts[i]);
        lns->changed_at[agent] = replica->version;
    }
    lns->solution->cost -= gain;
    lns->delay -= gain;
    return MAZED_OK;
}

static MazedStatus restore_group(Replica *replica, const Neighbourhood *group) {
    remove_group(replica, group);
    for (size_t i = 0; i < group->count; i++) {
        Agent agent = group->agents[i];
        if (!reservations_add(&replica->table, agent, &replica->solution.paths[agent])) {
            return MAZED_NO_MEMORY;
        }
    }
    return MAZED_OK;
}

/* After a failure the replica is of no more use. */
static MazedStatus try_one_change(Lns *lns, Replica *replica, TimeLimit *limit) {
    uint64_t work_before = replica->search.work;
    Neighbourhood group = neighbourhood_choose(&replica->table, &replica->record,
                                               replica->search.options, &replica->rng);
    int64_t gain = 0;
    bool is_kept = false;
    MazedStatus status = draft_group(replica, &group, limit, &is_kept);
    if (is_kept) {
        mutex_lock(&lns->lock);
        if (replica->version != lns->version) {
            status = rebase_drafts(lns, replica, &group, limit, &is_kept);
        }
        gain = gain_of_drafts(replica, &group);
        is_kept &= status == MAZED_OK && gain >= 0;
        status = is_kept ? publish(lns, replica, &group, gain) : status;
        mutex_unlock(&lns->lock);
    }
    way_record_add(&replica->record, group.way, is_kept ? gain : 0,
                   replica->search.work - work_before);
    return is_kept || status != MAZED_OK ? status : restore_group(replica, &group);
}

static MazedStatus work_for_a_while(Lns *lns, Replica *replica, const MazedStop *stop) {
    TimeLimit limit = {{.stop = stop}, .until_ns = lns->until_ns};
    uint64_t now_ns = clock_now_ns();
    uint64_t end_ns = now_ns + PART_NS;
    MazedStatus status = stop_check(stop); /* a slow part may end before its meter looks */
    for (; status == MAZED_OK && now_ns < end_ns; now_ns = clock_now_ns()) {
        if (now_ns >= lns->until_ns || lns->delay == 0) {
            return MAZED_TIMED_OUT;
        }
        if (replica->version != lns->version) {
            mutex_lock(&lns->lock);
            status = catch_up(lns, replica, &limit);
            mutex_unlock(&lns->lock);
        }
        if (status == MAZED_OK) {
            status = try_one_change(lns, replica, &limit);
        }
    }
    return status;
}

static Replica *take_replica(Lns *lns) {
    mutex_lock(&lns->lock);
    Replica *replica = lns->idle;
    if (replica) {
        lns->idle = replica->next_idle;
    } else if (!lns->has_all_replicas) {
        replica = replica_new(lns);
        lns->replica_count += replica != NULL;
        lns->has_all_replicas = !replica || lns->replica_count == MOST_REPLICAS;
    }
    mutex_unlock(&lns->lock);
    return replica;
}

/* A replica that runs out of memory is given up, and the others go on. */
static MazedStatus run_part(void *job, size_t part, const MazedContext *context) {
    (void)part;
    Lns *lns = job;
    if (!blocking_yield(lns->until_ns)) {
        return MAZED_TIMED_OUT;
    }
    Replica *replica = take_replica(lns);
    if (!replica) {
        nanosleep(&(struct timespec){.tv_nsec = PART_NS}, NULL);
        return lns->replica_count > 0 ? MAZED_OK : MAZED_NO_MEMORY;
    }
    MazedStatus status = work_for_a_while(lns, replica, context->stop);
    mutex_lock(&lns->lock);
    if (status == MAZED_OK) {
        replica->next_idle = lns->idle;
        lns->idle = replica;
    } else {
        lns->replica_count--;
        lns->has_all_replicas = true;
    }
    mutex_unlock(&lns->lock);
    if (status != MAZED_OK) {
        replica_free(replica);
    }
    return status == MAZED_NO_MEMORY ? MAZED_OK : status;
}

MazedStatus lns_improve(const Instance *instance, uint64_t until_ns, const MazedContext *context,
                        Solution *solution) {
    int32_t makespan = solution_makespan(solution);
    Lns lns = {.instance = instance,
               .until_ns = until_ns,
               .horizon = makespan + makespan / 8 + PERIOD_STEPS,
               .lock = MUTEX_INITIALIZER,
               .solution = solution,
               .version = 1,
               .delay = solution->cost - instance->lower_bound,
               .changed_at = memory_alloc(instance->count, sizeof(uint64_t))};
    MazedStatus status = lns.changed_at ? MAZED_OK : MAZED_NO_MEMORY;
    for (size_t agent = 0; lns.changed_at && agent < instance->count; agent++) {
        lns.changed_at[agent] = lns.version;
    }
    if (status == MAZED_OK) {
        status = team_run(context, run_part, &lns, SIZE_MAX / 2); /* until a part says to stop */
    }
    while (lns.idle) {
        Replica *replica = lns.idle;
        lns.idle = replica->next_idle;
        replica_free(replica);
    }
    memory_free(lns.changed_at);
    return status;
}
