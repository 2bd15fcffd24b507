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

void blocking_set_handler(BlockingHandler *handler) {
    thread_handler = handler;
}
