/* A mutex for engine code that a team may run. WebAssembly has one thread, and no pthread.h. */
#ifndef MAZED_BASE_MUTEX_H
#define MAZED_BASE_MUTEX_H

#ifdef __wasi__

typedef char Mutex;
#define MUTEX_INITIALIZER 0
#define mutex_lock(mutex) ((void)(mutex))
#define mutex_unlock(mutex) ((void)(mutex))

#else

#include <pthread.h>

typedef pthread_mutex_t Mutex;
#define MUTEX_INITIALIZER PTHREAD_MUTEX_INITIALIZER
#define mutex_lock(mutex) ((void)pthread_mutex_lock(mutex))
#define mutex_unlock(mutex) ((void)pthread_mutex_unlock(mutex))

#endif

#endif
