#include "base/hint.h"

void hint_add(Hint *hint, const char *code, const char *format, ...) {
    Hint more;
    hint_clear(&more);
    message_add_code(&more.values, code);
    va_list arguments;
    va_start(arguments, format);
    bool is_whole = hint && message_append(more.text, &more.values, format, arguments);
    va_end(arguments);
    if (is_whole) {
        hint_join(hint, &more);
    }
}

void hint_join(Hint *hint, const Hint *more) {
    if (hint && !(hint_proposes_options(hint) && hint_proposes_options(more))) {
        message_join(hint->text, &hint->values, more->text, &more->values);
    }
}

void hint_continue(Hint *advice, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    message_append(advice->text, &advice->values, format, arguments);
    va_end(arguments);
}

void problem_advise(Problem *problem, const Hint *advice) {
    message_join(problem->detail, &problem->values, advice->text, &advice->values);
}
