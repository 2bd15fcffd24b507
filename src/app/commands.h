/* The subcommands. argv[0] is the subcommand's name, and each returns the exit status. */
#ifndef MAZED_APP_COMMANDS_H
#define MAZED_APP_COMMANDS_H

int serve_command(int argc, char **argv);
int solve_command(int argc, char **argv);
int generate_command(int argc, char **argv);
int fleet_command(int argc, char **argv);
int health_command(int argc, char **argv);

#endif
