#include "runner/cli/cli.h"

#include "runner/simulate/isa.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

static const Command *const commands[] = {
    &review_command, &roll_command,  &run_command,    &check_command,  &query_command, &report_command,
    &diff_command,   &games_command, &new_command,    &replay_command, &play_command,  &test_command,
    &draw_command,   &merge_command, &forget_command, &schema_command,
};

void say(const char *format, ...) {
    g_autofree char *line = format_arguments(format);
    fflush(stdout);
    fprintf(stderr, "%s\n", line);
}

static void print_help(FILE *out) {
    fputs("Usage: oddsmith COMMAND [OPTION...]\n\nAnswers questions about games of chance, by simulation and "
          "exactly.\n\n",
          out);
    for (size_t at = 0; at < G_N_ELEMENTS(commands); at++) {
        g_autofree char *usage = g_strjoin(" ", commands[at]->name, commands[at]->operands, NULL);
        fprintf(out, "  %-25s %s\n", usage, commands[at]->help);
    }
    fputs(
        "\n`oddsmith COMMAND --help` lists a command's options, and `oddsmith --version` the instruction set in use.\n"
        "To start: oddsmith roll 4d6kh3\n"
        "          oddsmith new lua > mygame.lua && oddsmith review mygame.lua\n"
        "          oddsmith new concentration > mine.yaml && oddsmith run mine.yaml\n",
        out);
}

static int dispatch(Invocation *call) {
    const char *word = call->argv[0], *names[G_N_ELEMENTS(commands) + 1] = {0};
    if (g_strv_contains((const char *const[]){"--help", "-h", "help", NULL}, word)) {
        print_help(stdout);
        return 0;
    }
    if (strcmp(word, "--version") == 0) {
        Isa isa;
        if (isa_choose(&isa, &call->error)) printf("oddsmith %s (%s)\n", ODDSMITH_VERSION, isa_name(isa));
        return 0;
    }
    for (size_t at = 0; at < G_N_ELEMENTS(commands); at++) {
        names[at] = commands[at]->name;
        if (strcmp(word, names[at]) == 0) return (call->command = commands[at])->run(call);
    }
    g_autofree char *shown = text_excerpt(word), *help = text_suggest(shown, names);
    return fail(&call->error, ERROR_INPUT, "oddsmith: unknown command '%s'; %s", shown,
                *word == '-' ? "options follow the command" : help);
}

static bool reader_has_left(void) {
    int cause = errno;
    struct pollfd out = {STDOUT_FILENO, 0, 0};
    bool left = poll(&out, 1, 0) > 0 && out.revents & POLLERR;
    errno = cause;
    return left;
}

int cli_main(int argc, char **argv, const Game *const *games) {
    if (argc < 2) {
        print_help(stderr);
        return ERROR_INPUT;
    }
    Invocation call = {NULL, argc - 1, argv + 1, games};
    // Past a limit on file size, a write then fails like any other on a full disk.
    signal(SIGXFSZ, SIG_IGN);
    store_on_waiting(stopping_keep_waiting);
    int status = dispatch(&call);
    invocation_clear(&call);
    if ((fflush(stdout) != 0 || ferror(stdout)) && !call.error && !reader_has_left())
        fail(&call.error, ERROR_FAILED, "oddsmith: cannot write the output: %s", g_strerror(errno));
    if (!call.error) return status;
    say("%s", call.error->message);
    status = call.error->domain == ODDSMITH_ERROR ? call.error->code : ERROR_FAILED;
    g_error_free(call.error);
    return status;
}
