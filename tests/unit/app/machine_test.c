#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/machine.h"
#include "support/suite.h"

static void write_file(const char *path, const char *text) {
    char folder[256];
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        mkdir(folder, S_IRWXU);
    }
    FILE *file = fopen(path, "w");
    ck_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

/* `files` alternates paths and texts, and ends with NULL. */
static Machine machine_with(const char *const *files) {
    char folder[] = "/tmp/mazed-cgroup-XXXXXX";
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
    for (; *files; files += 2) {
        write_file(files[0], files[1]);
    }
    Machine machine = machine_read_cgroups("membership", "mount");
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return machine;
}

START_TEST(version_2_takes_the_tightest_level_and_rounds_cpus_up) {
    Machine machine = machine_with(
        (const char *[]){"membership", "0::/pod/app\n", "mount/pod/app/cpu.max", "250000 100000\n",
                         "mount/pod/app/memory.max", "max\n", "mount/pod/cpu.max", "max 100000\n",
                         "mount/pod/memory.max", "5000\n", "mount/memory.max", "9000\n", NULL});
    ck_assert(machine.cpus == 3 && machine.memory_limit == 5000);
}

START_TEST(version_1_is_found_at_the_top_of_a_containers_mount) {
    Machine machine = machine_with((const char *[]){
        "membership", "4:memory:/docker/a\n2:cpu,cpuacct:/docker/a\n",
        "mount/cpu,cpuacct/cpu.cfs_quota_us", "50000\n", "mount/cpu,cpuacct/cpu.cfs_period_us",
        "100000\n", "mount/memory/memory.limit_in_bytes", "7000\n", NULL});
    ck_assert(machine.cpus == 1 && machine.memory_limit == 7000);
}

START_TEST(no_limit_is_no_limit) {
    Machine machine = machine_with((const char *[]){"membership", "nonsense\n1:cpu:/\n",
                                                    "mount/cpu/cpu.cfs_quota_us", "-1\n", NULL});
    ck_assert(machine.cpus == UINT64_MAX && machine.memory_limit == UINT64_MAX);
    ck_assert(machine_with((const char *[]){NULL}).cpus == UINT64_MAX);
    ck_assert_uint_le(machine_measure().cpus, (uint64_t)sysconf(_SC_NPROCESSORS_CONF));
}

SUITE("machine", version_2_takes_the_tightest_level_and_rounds_cpus_up,
      version_1_is_found_at_the_top_of_a_containers_mount, no_limit_is_no_limit)
