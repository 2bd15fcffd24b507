/* What the machine, or the container, lets this process use. */
#ifndef MAZED_APP_MACHINE_H
#define MAZED_APP_MACHINE_H

#include <stdint.h>

typedef struct {
    uint64_t cpus;
    uint64_t memory_limit; /* UINT64_MAX for none */
} Machine;

/* The tightest limits of the process's control groups (version 1 or 2) and its CPU affinity. */
Machine machine_measure(void);

/* The limits of the control groups alone; `cpus` is UINT64_MAX for none. `membership` is a file
 * like /proc/self/cgroup, and `mount` a folder like /sys/fs/cgroup. */
Machine machine_read_cgroups(const char *membership, const char *mount);

/* Raises the limit on open files as far as it will go, and returns it. */
uint64_t machine_allow_open_files(void);

#endif
