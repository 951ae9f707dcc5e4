#include "gpuprof/capture/child.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <limits.h>
#include <poll.h>
#include <pwd.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/invoker.h"
#include "base/quiet_threads.h"
#include "gpuprof/capture/family.h"
#include "gpuprof/capture/signals.h"

enum { USER_SETTING_COUNT = 3 };

/* Worked out before the fork, after which a threaded program may not allocate. */
struct preparation {
    ARRAY(char *) environment; /* borrows its strings, and ends with NULL */
    bool leaves_root;
    struct invoker user;
    ARRAY(gid_t) groups;
    char user_settings[USER_SETTING_COUNT][PATH_MAX];
};

/* What the child sends back if it does not get as far as the program. */
struct launch_failure {
    bool in_leaving_root;
    int error_number;
};

static bool put_setting(struct preparation *prepared, char *setting)
{
    size_t name_length = strcspn(setting, "=") + 1;
    ARRAY_FOREACH (present, &prepared->environment) {
        if (strncmp(*present, setting, name_length) == 0) {
            *present = setting;
            return true;
        }
    }
    return array_extend(&prepared->environment, &setting, 1);
}

/* Undoes what sudo did to the groups and the environment. */
static bool prepare_user(struct preparation *prepared)
{
    const struct passwd *account = getpwuid(prepared->user.uid);
    if (!account)
        return true;
    int count = NGROUPS_MAX;
    if (!array_reserve(&prepared->groups, NGROUPS_MAX))
        return false;
    count = getgrouplist(account->pw_name, prepared->user.gid, prepared->groups.items, &count);
    prepared->groups.count = (size_t)MAX(count, 0);
    const char *const settings[USER_SETTING_COUNT][2] = {
        {"HOME", account->pw_dir}, {"USER", account->pw_name}, {"LOGNAME", account->pw_name}};
    for (size_t i = 0; i < USER_SETTING_COUNT; i++) {
        snprintf(prepared->user_settings[i], PATH_MAX, "%s=%s", settings[i][0], settings[i][1]);
        if (!put_setting(prepared, prepared->user_settings[i]))
            return false;
    }
    return true;
}

static bool prepare(struct preparation *prepared, const struct launch *launch)
{
    for (char **setting = environ; *setting; setting++)
        if (!array_extend(&prepared->environment, setting, 1))
            return false;
    prepared->leaves_root = !launch->keep_root && invoker_find(&prepared->user);
    if (prepared->leaves_root && !prepare_user(prepared))
        return false;
    ARRAY_FOREACH (setting, launch->environment)
        if (!put_setting(prepared, *setting))
            return false;
    return array_append(&prepared->environment) != NULL;
}

static _Noreturn void become_command(const struct launch *launch,
                                     const struct preparation *prepared, int failure_fd)
{
    struct launch_failure failure = {
        .in_leaving_root = prepared->leaves_root &&
                           (setgroups(prepared->groups.count, prepared->groups.items) != 0 ||
                            setgid(prepared->user.gid) != 0 || setuid(prepared->user.uid) != 0),
    };
    if (!failure.in_leaving_root) {
        /* Capabilities from setcap end with the exec by themselves. */
        prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0);
        /* In case gpuprof is killed outright. A change of user would clear this. */
        prctl(PR_SET_PDEATHSIG, launch->outlives_us ? 0 : SIGTERM);
        signals_restore();
        for (int fd = 0; launch->streams && fd <= STDERR_FILENO; fd++)
            dup2(launch->streams[fd], fd);
        execvpe(launch->words[0], launch->words, prepared->environment.items);
    }
    failure.error_number = errno;
    _exit(write(failure_fd, &failure, sizeof failure) < 0 ? EXIT_FAILURE : EXIT_SUCCESS);
}

static bool explain_failure(struct launch_failure failure, const char *program, struct error *error)
{
    const char *reason = strerror(failure.error_number);
    if (failure.in_leaving_root)
        return fail_measure(error,
                            "cannot run '%s' as the user who ran sudo: %s; give --keep-root to run "
                            "it as root",
                            program, reason);
    if (failure.error_number == ENOENT && !strchr(program, '/'))
        return fail_input(error, "cannot run '%s': it is not in PATH; give its full path", program);
    return fail_input(error, "cannot run '%s': %s", program, reason);
}

static bool spawn(struct child *child, const struct launch *launch,
                  const struct preparation *prepared, struct error *error)
{
    int failures[2];
    if (pipe2(failures, O_CLOEXEC) != 0)
        return fail_measure(error, "cannot start a process: %s", strerror(errno));
    /* So that none of our handlers runs in the child. */
    sigset_t previous = quiet_threads_begin();
    pid_t pid = fork();
    if (pid == 0)
        become_command(launch, prepared, failures[1]);
    int fork_errno = errno;
    quiet_threads_end(&previous);
    close(failures[1]);
    struct launch_failure failure;
    bool failed = read(failures[0], &failure, sizeof failure) == sizeof failure;
    close(failures[0]);
    if (pid < 0)
        return fail_measure(error, "cannot start a process: %s", strerror(fork_errno));
    if (failed) {
        waitpid(pid, NULL, 0);
        return explain_failure(failure, launch->words[0], error);
    }
    child->pid = pid;
    return true;
}

bool child_start(struct child *child, const struct launch *launch, struct error *error)
{
    struct preparation prepared = {0};
    bool started =
        prepare(&prepared, launch) ? spawn(child, launch, &prepared, error) : fail_no_memory(error);
    array_free(&prepared.environment);
    array_free(&prepared.groups);
    return started;
}

bool child_running(struct child *child)
{
    int status;
    for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
        if (pid != child->pid)
            continue;
        child->status =
            WIFSIGNALED(status) ? STATUS_SIGNALLED + WTERMSIG(status) : WEXITSTATUS(status);
        child->pid = 0;
    }
    return child->pid != 0;
}

/* By descriptor, since its pid may be reused once it has ended. */
static void await_end(struct child *child, pid_t descendant)
{
    int fd = (int)syscall(SYS_pidfd_open, descendant, 0);
    if (fd >= 0 && !array_extend(&child->ending, &fd, 1))
        close(fd);
}

void child_signal(struct child *child, int signal_number)
{
    while (signal_number == SIGKILL && child->ending.count) {
        int fd = child->ending.items[--child->ending.count];
        syscall(SYS_pidfd_send_signal, fd, SIGKILL, NULL, 0);
        close(fd);
    }
    if (!child->pid)
        return;
    /* Listed first: once a parent has ended, its children can no longer be found. */
    pid_list descendants = {0};
    family_add_children(&descendants, child->pid);
    family_add_descendants(&descendants);
    kill(child->pid, signal_number);
    ARRAY_FOREACH (pid, &descendants) {
        if (signal_number == SIGTERM)
            await_end(child, *pid);
        kill(*pid, signal_number);
    }
    array_free(&descendants);
}

int child_straggler_fd(struct child *child)
{
    for (; child->ending.count; child->ending.count--) {
        int fd = child->ending.items[child->ending.count - 1];
        if (poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, 0) <= 0)
            return fd;
        close(fd);
    }
    array_free(&child->ending);
    return -1;
}
