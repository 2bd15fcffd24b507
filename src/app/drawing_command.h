/* What `mazed solve` and `mazed generate` share: one request through the core, whose fields are
 * flags, and whose answer is a drawing, a picture or JSON. */
#ifndef MAZED_APP_DRAWING_COMMAND_H
#define MAZED_APP_DRAWING_COMMAND_H

#include "app/field_flags.h"

typedef struct {
    FlagSet help; /* without its flags. With an operand, that is the file to send as the body */
    OperationKind operation;
    /* Says what the answer cannot, unless `out` is NULL, and returns the exit status. */
    int (*summarise)(const Reply *reply, FILE *out);
} DrawingCommand;

int run_drawing_command(const DrawingCommand *command, int argc, char **argv);

#endif
