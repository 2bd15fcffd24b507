#include "store/live/freshness.h"

#include "base/blocking.h"

/* A worker waits this long before it gives its place to another thread. The questions that queue
 * up behind it meanwhile share its look, and need no thread of their own to wait in. */
enum { BRIEF_WAIT_MS = 2 };

static void confirm_stamp(void *owner, const LiveName *name, int64_t stamp) {
    LiveMaps *maps = owner;
    monitor_lock(&maps->table);
    LiveMap *map = replica_find(maps, name);
    if (map && map->version && map->version->tag.stamp == stamp &&
        map->confirmed_ns < maps->looks.began_ns) {
        map->confirmed_ns = maps->looks.began_ns;
    }
    monitor_unlock(&maps->table);
}

void freshness_look(void *owner, const MazedStop *stop) {
    LiveMaps *maps = owner;
    Looks *looks = &maps->looks;
    LiveName names[LIVE_MOST_NAMES];
    monitor_lock(&maps->table);
    uint64_t began_ns = clock_now_ns();
    bool is_due =
        !LIST_EMPTY(&maps->all) && began_ns - looks->swept_ns >= FRESHNESS_SWEEP_MS * NS_PER_MS;
    if (!is_due && looks->wanted_count == 0) {
        monitor_unlock(&maps->table);
        return;
    }
    size_t count = is_due || looks->wanted_count > LIVE_MOST_NAMES ? 0 : looks->wanted_count;
    memcpy(names, looks->wanted, count * sizeof *names);
    looks->begun++;
    looks->began_ns = began_ns;
    looks->name_count = looks->wanted_count;
    looks->wanted_count = 0;
    monitor_unlock(&maps->table);

    Problem problem;
    bool ok = live_rows_read_stamps(maps->store, names, count, confirm_stamp, maps, stop, &problem);

    monitor_lock(&maps->table);
    looks->ended = looks->begun;
    looks->name_count = 0;
    if (!ok) {
        looks->failed = looks->ended;
        looks->failed_ns = began_ns;
        looks->failure = problem;
    } else if (count == 0) {
        looks->swept_ns = began_ns;
    }
    monitor_unlock(&maps->table);
    monitor_notify(&maps->table);
}

typedef struct {
    LiveMaps *maps;
    const LiveName *name;
    uint64_t since_ns;
    uint64_t look;
} LookWait;

/* These three need the table locked. */

/* Returns whether the looking thread must be woken. */
static bool join_look(Looks *looks, LiveMap *map, uint64_t since_ns) {
    bool is_under_way = map->look > looks->ended && looks->began_ns >= since_ns;
    if (is_under_way || map->look > looks->begun) {
        return false;
    }
    map->look = looks->begun + 1;
    if (looks->wanted_count < LIVE_MOST_NAMES) {
        looks->wanted[looks->wanted_count] = map->name;
    }
    return looks->wanted_count++ == 0;
}

static bool is_fresh(const LookWait *wait) {
    const LiveMap *map = replica_find(wait->maps, wait->name);
    return map && replica_is_fresh(map, wait->since_ns);
}

static bool is_over(const LookWait *wait) {
    return wait->maps->looks.ended >= wait->look || is_fresh(wait);
}

static bool wait_briefly(const LookWait *wait) {
    Monitor *table = &wait->maps->table;
    uint64_t until_ns = clock_now_ns() + BRIEF_WAIT_MS * NS_PER_MS;
    monitor_lock(table);
    bool has_ended;
    while (!(has_ended = is_over(wait)) && clock_now_ns() < until_ns) {
        monitor_wait_until(table, until_ns);
    }
    monitor_unlock(table);
    return has_ended;
}

static MazedStatus wait_blocked(const LookWait *wait, const MazedStop *stop) {
    Monitor *table = &wait->maps->table;
    MazedStatus status = MAZED_OK;
    blocking_begin();
    monitor_lock(table);
    while (status == MAZED_OK && !is_over(wait)) {
        status = monitor_wait(table, stop);
    }
    monitor_unlock(table);
    blocking_end();
    return status;
}

bool freshness_await(LiveMaps *maps, const LiveName *name, uint64_t since_ns, const MazedStop *stop,
                     Problem *problem) {
    Looks *looks = &maps->looks;
    monitor_lock(&maps->table);
    LiveMap *map = replica_find(maps, name);
    bool wakes = map && join_look(looks, map, since_ns);
    LookWait wait = {maps, name, since_ns, map ? map->look : 0};
    /* A question about another map gains nothing by queueing behind this one. Nor does any while
     * the store is slow. */
    bool is_brief = looks->name_count <= 1 && looks->wanted_count <= 1 &&
                    (looks->ended == looks->begun ||
                     clock_now_ns() - looks->began_ns < BRIEF_WAIT_MS * NS_PER_MS);
    monitor_unlock(&maps->table);
    if (wakes) {
        ticker_wake(&maps->looking);
    }
    if (!(is_brief && wait_briefly(&wait)) && !problem_check(problem, wait_blocked(&wait, stop))) {
        return false;
    }
    monitor_lock(&maps->table);
    bool failed = wait.look > 0 && looks->failed >= wait.look && !is_fresh(&wait);
    if (failed) {
        *problem = looks->failure;
    }
    monitor_unlock(&maps->table);
    return !failed;
}

bool freshness_is_behind(LiveMaps *maps, const LiveMap *map) {
    monitor_lock(&maps->table);
    bool is_behind = !replica_is_fresh(map, maps->looks.swept_ns);
    monitor_unlock(&maps->table);
    return is_behind;
}
