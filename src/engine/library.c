/* The calls that concern the library as a whole. */
#include "mazed/status.h"

const char *mazed_status_text(MazedStatus status) {
    switch (status) {
    case MAZED_OK:
        return "success";
    case MAZED_NO_MEMORY:
        return "out of memory";
    case MAZED_TIMED_OUT:
        return "the deadline has passed";
    case MAZED_ABANDONED:
        return "the call was abandoned";
    case MAZED_UNSUPPORTED:
        return "the options cannot be combined";
    case MAZED_INVALID_ARGUMENT:
        return "an argument is NULL or out of range";
    }
    return "unknown status";
}
