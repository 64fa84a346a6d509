// A process that is killed cannot clean up, and the kernel can be asked to end its children but not theirs. So a warden
// is started first, at the head of a new process group, which the child then joins. The warden waits for the end of a
// pipe, the lifeline, that only this process holds open. When that closes, whether by process_free or by our death, it
// asks the group to end, removes the scratch folder, and kills the group with itself in it.
#include "runner/platform/process.h"

#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

// One that is slow to end can make a file while the folder is being removed, so that is tried again.
static const char WARDEN_SCRIPT[] = "trap '' TERM HUP; read -r line; kill -TERM 0; "
                                    "for try in 1 2 3 4 5; do command -p rm -rf -- \"$1\" && break; done; kill -KILL 0";

#define MAX_MEMORY_BYTES ((rlim_t)2 << 30)
#define MAX_WRITTEN_BYTES ((rlim_t)64 << 20) // in any one file, its output included

enum { POLL_MICROSECONDS = 2000 };

struct Process {
    GPid warden;
    GPid child; // 0 once it has been waited for
    int lifeline;
};

static void lower_limit(int resource, rlim_t most) {
    struct rlimit limit;
    getrlimit(resource, &limit);
    limit.rlim_cur = limit.rlim_max = MIN(limit.rlim_cur, most);
    setrlimit(resource, &limit);
}

// These two run between fork and exec. Without its own group, the warden would kill that of the user's shell.
static void prepare_warden(gpointer unused G_GNUC_UNUSED) {
    if (setpgid(0, 0) != 0) _exit(EXIT_FAILURE);
}

static void prepare_child(gpointer process) {
    if (setpgid(0, ((const Process *)process)->warden) != 0) _exit(EXIT_FAILURE);
    lower_limit(RLIMIT_AS, MAX_MEMORY_BYTES);
    lower_limit(RLIMIT_FSIZE, MAX_WRITTEN_BYTES);
    lower_limit(RLIMIT_CORE, 0);
}

Process *process_start(GStrv command, GStrv environment, int input, int output, const char *scratch, GError **error) {
    Process *process = g_new0(Process, 1);
    const char *warden[] = {"/bin/sh", "-c", WARDEN_SCRIPT, "oddsmith-warden", scratch, NULL};
    GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL;
    if (!g_spawn_async_with_pipes(NULL, (char **)warden, (char *[]){NULL}, flags | G_SPAWN_CLOEXEC_PIPES,
                                  prepare_warden, NULL, &process->warden, &process->lifeline, NULL, NULL, error)) {
        g_free(process);
        return NULL;
    }
    if (mkdir(scratch, 0700) != 0)
        g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED, "cannot make a temporary folder: %s",
                    g_strerror(errno));
    else if (g_spawn_async_with_fds(NULL, command, environment, G_SPAWN_DO_NOT_REAP_CHILD, prepare_child, process,
                                    &process->child, input, output, output, error))
        return process;
    process_free(process);
    return NULL;
}

ProcessEnd process_wait(Process *process, int seconds, const atomic_bool *abandoned) {
    gint64 deadline = g_get_monotonic_time() + seconds * G_TIME_SPAN_SECOND;
    // Where SIGCHLD is ignored, waitpid fails once the child has ended, and what it wrote must speak for it.
    int status = 0;
    while (waitpid(process->child, &status, WNOHANG) == 0) {
        if (*abandoned) return (ProcessEnd){PROCESS_ABANDONED};
        if (g_get_monotonic_time() > deadline) return (ProcessEnd){PROCESS_TOO_SLOW};
        g_usleep(POLL_MICROSECONDS);
    }
    process->child = 0;
    return (ProcessEnd){PROCESS_ENDED, status};
}

static void reap(GPid child) {
    while (waitpid(child, NULL, 0) < 0 && errno == EINTR) continue;
}

void process_free(Process *process) {
    if (process->child) {
        kill(process->child, SIGKILL);
        reap(process->child);
    }
    close(process->lifeline);
    reap(process->warden);
    g_free(process);
}
