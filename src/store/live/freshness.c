/* A worker keeps its place while it waits briefly. The questions that queue up behind it meanwhile
 * share the next look, and need no thread of their own to wait in. */
#include "store/live/freshness.h"

#include <sched.h>

#include "base/blocking.h"

enum { SLOW_YIELD_NS = 1000 * 1000, YIELD_PAUSE_MS = 100 };

typedef struct {
    LiveMaps *maps;
    uint64_t began_ns;
} Look;

static void confirm_stamp(void *owner, const LiveName *name, int64_t stamp) {
    const Look *look = owner;
    monitor_lock(&look->maps->table);
    LiveMap *map = replica_find(look->maps, name);
    if (map && map->version && map->version->tag.stamp == stamp &&
        map->confirmed_ns < look->began_ns) {
        map->confirmed_ns = look->began_ns;
    }
    monitor_unlock(&look->maps->table);
}

static void note_lost_contact(Looks *looks, uint64_t began_ns) {
    if (began_ns > looks->lost_contact_ns) {
        looks->lost_contact_ns = began_ns;
    }
}

void freshness_sweep(void *owner, const MazedStop *stop) {
    LiveMaps *maps = owner;
    monitor_lock(&maps->table);
    bool has_maps = !LIST_EMPTY(&maps->all);
    monitor_unlock(&maps->table);
    if (!has_maps) {
        return;
    }
    Look look = {maps, clock_now_ns()};
    Problem problem; /* the store has warned of it */
    bool ok = live_rows_read_stamps(maps->store, NULL, 0, confirm_stamp, &look, stop, &problem);
    monitor_lock(&maps->table);
    if (ok) {
        maps->looks.swept_ns = look.began_ns;
    } else {
        note_lost_contact(&maps->looks, look.began_ns);
    }
    monitor_unlock(&maps->table);
}

bool freshness_is_behind(LiveMaps *maps, const LiveMap *map) {
    monitor_lock(&maps->table);
    bool is_behind = !replica_is_fresh(map, maps->looks.swept_ns);
    monitor_unlock(&maps->table);
    return is_behind;
}

/* A question that waits. The functions that take one need the table locked, and may unlock it
 * meanwhile. */
typedef struct {
    LiveMaps *maps;
    const LiveName *name;
    uint64_t since_ns;
    const MazedStop *stop;
    uint64_t look; /* the number of the one that will serve it */
    bool may_keep_worker;
    bool has_yielded;
    bool is_blocked;
} Waiter;

static void join_look(Waiter *waiter, LiveMap *map) {
    Looks *looks = &waiter->maps->looks;
    bool is_under_way = map->look > looks->ended && looks->began_ns >= waiter->since_ns;
    if (!is_under_way && map->look <= looks->begun) {
        map->look = looks->begun + 1;
        if (looks->wanted_count < LIVE_MOST_NAMES) {
            looks->wanted[looks->wanted_count] = map->name;
        }
        looks->wanted_count++;
    }
    waiter->look = map->look;
    /* The questions in the queue can share a look only if they are about the same map. */
    waiter->may_keep_worker = looks->wanted_count <= 1;
}

static bool is_fresh(const Waiter *waiter) {
    const LiveMap *map = replica_find(waiter->maps, waiter->name);
    return map && replica_is_fresh(map, waiter->since_ns);
}

/* If it fails only because this question was stopped, the others catch up by themselves. */
static void make_look(const Waiter *waiter) {
    LiveMaps *maps = waiter->maps;
    Looks *looks = &maps->looks;
    LiveName names[LIVE_MOST_NAMES];
    size_t count = looks->wanted_count > LIVE_MOST_NAMES ? 0 : looks->wanted_count;
    memcpy(names, looks->wanted, count * sizeof *names);
    Look look = {maps, clock_now_ns()};
    looks->begun++;
    looks->began_ns = look.began_ns;
    looks->wanted_count = 0;
    monitor_unlock(&maps->table);

    Problem problem;
    bool ok = live_rows_read_stamps(maps->store, names, count, confirm_stamp, &look, waiter->stop,
                                    &problem);
    monitor_lock(&maps->table);
    looks->ended = looks->begun;
    if (!ok && problem.code == PROBLEM_STORE_UNAVAILABLE) {
        looks->failed = looks->ended;
        looks->failure = problem;
        note_lost_contact(looks, look.began_ns);
    }
    monitor_notify(&maps->table);
}

/* On a busy CPU, the threads that read requests go first, so that more questions share the look.
 * If the CPU went to a long search instead, that is not tried again for a while. */
static void yield_before_look(Waiter *waiter) {
    Looks *looks = &waiter->maps->looks;
    uint64_t began_ns = clock_now_ns();
    waiter->has_yielded = true;
    if (began_ns < looks->may_yield_ns) {
        return;
    }
    monitor_unlock(&waiter->maps->table);
    sched_yield();
    monitor_lock(&waiter->maps->table);
    if (clock_now_ns() - began_ns > SLOW_YIELD_NS) {
        looks->may_yield_ns = clock_now_ns() + YIELD_PAUSE_MS * NS_PER_MS;
    }
}

static void wait_for_look(Waiter *waiter) {
    Monitor *table = &waiter->maps->table;
    uint64_t slow_ns = waiter->maps->looks.began_ns + DATABASE_BRIEF_WAIT_MS * NS_PER_MS;
    if (waiter->is_blocked) {
        monitor_wait(table, waiter->stop);
    } else if (waiter->may_keep_worker && clock_now_ns() < slow_ns) {
        monitor_wait_until(table, slow_ns);
    } else {
        monitor_unlock(table);
        blocking_begin();
        waiter->is_blocked = true;
        monitor_lock(table);
    }
}

bool freshness_await(LiveMaps *maps, const LiveName *name, uint64_t since_ns, const MazedStop *stop,
                     Problem *problem) {
    Looks *looks = &maps->looks;
    Waiter waiter = {.maps = maps, .name = name, .since_ns = since_ns, .stop = stop};
    MazedStatus status = MAZED_OK;
    monitor_lock(&maps->table);
    LiveMap *map = replica_find(maps, name);
    if (map && !is_fresh(&waiter)) {
        join_look(&waiter, map);
    }
    while (looks->ended < waiter.look && !is_fresh(&waiter) && status == MAZED_OK) {
        if (looks->ended < looks->begun) {
            wait_for_look(&waiter);
        } else if (!waiter.has_yielded) {
            yield_before_look(&waiter);
        } else {
            make_look(&waiter);
        }
        status = stop_check(stop);
    }
    bool failed = waiter.look > 0 && looks->failed >= waiter.look && !is_fresh(&waiter);
    if (failed) {
        *problem = looks->failure;
    }
    monitor_unlock(&maps->table);
    if (waiter.is_blocked) {
        blocking_end();
    }
    return !failed && problem_check(problem, status);
}
