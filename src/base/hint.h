/* Advice that goes with an answer or a problem. Its text is a message (base/message.h).
 *
 *     hint_add(hint, "floor", "The floor may be 0. If so, set `open=0`.");
 *
 * The code names the kind of advice for clients, and is listed under HintCodes in openapi.yaml. */
#ifndef MAZED_BASE_HINT_H
#define MAZED_BASE_HINT_H

#include "base/problem.h"

/* Start it as {0}, or with hint_clear(). */
typedef struct {
    char text[MESSAGE_TEXT_ROOM]; /* empty if there is no hint */
    MessageValues values;
} Hint;

static inline void hint_clear(Hint *hint) {
    hint->text[0] = '\0';
    hint->values.count = hint->values.code_count = 0;
}

/* These two add sentences. They are dropped if `hint` is NULL or has no room, or if both they and
 * the earlier ones propose options, since two such proposals may not hold together. */
void hint_add(Hint *hint, const char *code, const char *format, ...) PRINTF_FORMAT(3);
void hint_join(Hint *hint, const Hint *more);

/* For advice that is built in pieces, and then joined: appends just this, whatever it proposes. */
void hint_continue(Hint *advice, const char *format, ...) PRINTF_FORMAT(2);

static inline bool hint_proposes_options(const Hint *hint) {
    return message_proposes_options(&hint->values);
}

/* Adds the advice to the problem's detail, if it fits. */
void problem_advise(Problem *problem, const Hint *advice);

#endif
