#include "app/machine.h"

#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

typedef struct {
    long long first;
    long long second;
} Numbers;

/* A missing file gives zeros, and so does "max". */
static Numbers read_numbers(const char *folder, const char *name) {
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    Numbers numbers = {0};
    FILE *file = fopen(path, "re");
    char line[64];
    if (file && fgets(line, sizeof line, file)) {
        char *rest;
        numbers.first = strtoll(line, &rest, 10);
        numbers.second = strtoll(rest, NULL, 10);
    }
    if (file) {
        fclose(file);
    }
    return numbers;
}

static void tighten(uint64_t *limit, long long value) {
    *limit = value > 0 && (uint64_t)value < *limit ? (uint64_t)value : *limit;
}

static void tighten_cpus(Machine *machine, long long quota, long long period) {
    if (quota > 0 && period > 0) {
        tighten(&machine->cpus, (quota + period - 1) / period);
    }
}

static void read_group(const char *folder, Machine *machine) {
    Numbers cpu = read_numbers(folder, "cpu.max");
    tighten_cpus(machine, cpu.first, cpu.second);
    tighten_cpus(machine, read_numbers(folder, "cpu.cfs_quota_us").first,
                 read_numbers(folder, "cpu.cfs_period_us").first);
    tighten(&machine->memory_limit, read_numbers(folder, "memory.max").first);
    tighten(&machine->memory_limit, read_numbers(folder, "memory.limit_in_bytes").first);
}

/* `line` is "id:controllers:/path". A parent's limit binds too, and a container often sees its own
 * group at the top of the mount, so every level counts. */
static void read_hierarchy(char *line, const char *mount, Machine *machine) {
    strsep(&line, ":");
    const char *controllers = strsep(&line, ":");
    char *path = strsep(&line, "\n");
    for (char *end = path ? path + strlen(path) : NULL; end; end = strrchr(path, '/')) {
        *end = '\0';
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%s/%s%s", mount, controllers, path);
        read_group(folder, machine);
    }
}

Machine machine_read_cgroups(const char *membership, const char *mount) {
    Machine machine = {UINT64_MAX, UINT64_MAX};
    FILE *file = fopen(membership, "re");
    char line[PATH_MAX / 2];
    while (file && fgets(line, sizeof line, file)) {
        read_hierarchy(line, mount, &machine);
    }
    if (file) {
        fclose(file);
    }
    return machine;
}

Machine machine_measure(void) {
    Machine machine = machine_read_cgroups("/proc/self/cgroup", "/sys/fs/cgroup");
    cpu_set_t allowed;
    bool known = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    tighten(&machine.cpus, known ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN));
    return machine;
}

uint64_t machine_allow_open_files(void) {
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    struct rlimit raised = {limit.rlim_max, limit.rlim_max};
    return setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
}
