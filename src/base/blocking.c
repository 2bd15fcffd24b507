#include "base/blocking.h"

static _Thread_local BlockingHandler *thread_handler;
static _Thread_local unsigned depth;

void blocking_begin(void) {
    if (depth++ == 0 && thread_handler) {
        thread_handler->begin(thread_handler);
    }
}

void blocking_end(void) {
    if (--depth == 0 && thread_handler) {
        thread_handler->end(thread_handler);
    }
}

bool blocking_yield(uint64_t until_ns) {
    return depth > 0 || !thread_handler || thread_handler->yield(thread_handler, until_ns);
}

void blocking_set_handler(BlockingHandler *handler) {
    thread_handler = handler;
}
