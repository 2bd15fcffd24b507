/* Fails one allocation of mazed's own code, to walk its error paths:
 *
 *     for (long n = 0;; n++) {
 *         faults_fail_allocation(n);
 *         status = work();
 *         if (!faults_disarm()) break;
 *         ...expect an error...
 *     } */
#ifndef MAZED_TESTS_FAULTS_H
#define MAZED_TESTS_FAULTS_H

#include <stdbool.h>

/* The allocation after `successes` more, on any thread, fails. */
void faults_fail_allocation(long successes);

/* Returns whether that allocation was reached. */
bool faults_disarm(void);

#endif
