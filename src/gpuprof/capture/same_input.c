#include "gpuprof/capture/same_input.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/invoker.h"
#include "base/quiet_threads.h"
#include "base/temporary.h"

enum { CHUNK_SIZE = 64 << 10, LOOK_PERIOD_MS = 5 };

static bool fail_to_copy(struct error *error)
{
    return fail_measure(error,
                        "cannot keep standard input in %s for the next run: %m; free some room, "
                        "set TMPDIR, or redirect it from a file",
                        temporary_folder());
}

static bool fail_to_pass_on(struct error *error)
{
    return fail_measure(error, "cannot give the command its standard input: %m");
}

/* False once the run is over. An `fd` of -1 waits for the time alone. */
static bool await(const struct same_input *input, int fd, short events, int timeout_ms)
{
    struct pollfd watched[] = {{.fd = input->stop_fd, .events = POLLIN},
                               {.fd = fd, .events = events}};
    poll(watched, 2, timeout_ms);
    return !watched[0].revents;
}

/*
 * Shows the run the start of a pipe without taking it out, and waits until the run reads. So a
 * command that wants no input leaves it all to the `while read` loop around gpuprof. Returns how
 * many bytes the run has been given, or -1 once it is over.
 */
static ssize_t offer_start(const struct same_input *input)
{
    if (!await(input, input->source, POLLIN, -1))
        return -1;
    ssize_t offered = tee(input->source, input->feed_fd, CHUNK_SIZE, SPLICE_F_NONBLOCK);
    if (offered <= 0)
        return 0;
    for (int unread; ioctl(input->feed_fd, FIONREAD, &unread) == 0 && unread == offered;)
        if (!await(input, -1, 0, LOOK_PERIOD_MS))
            return -1;
    return offered;
}

/* Reads on in the source. False when no more is to come in this run. */
static bool extend_copy(struct same_input *input, char chunk[CHUNK_SIZE])
{
    if (input->has_ended || !await(input, input->source, POLLIN, -1))
        return false;
    ssize_t size = read(input->source, chunk, CHUNK_SIZE);
    if (size < 0)
        return errno == EAGAIN || fail_to_pass_on(&input->failure);
    input->has_ended = size == 0;
    return (fwrite(chunk, 1, (size_t)size, input->copy) == (size_t)size &&
            fflush(input->copy) == 0) ||
           fail_to_copy(&input->failure);
}

/* False when no more is to come in this run. */
static bool feed_chunk(struct same_input *input, off_t *given)
{
    char chunk[CHUNK_SIZE];
    ssize_t size = pread(fileno(input->copy), chunk, sizeof chunk, *given);
    if (size <= 0)
        return size == 0 ? extend_copy(input, chunk) : fail_to_copy(&input->failure);
    if (!await(input, input->feed_fd, POLLOUT, -1))
        return false;
    ssize_t written = write(input->feed_fd, chunk, (size_t)size);
    if (written < 0)
        return errno == EAGAIN || fail_to_pass_on(&input->failure);
    *given += written;
    return true;
}

static void *feed(void *argument)
{
    struct same_input *input = argument;
    off_t given = ftello(input->copy) == 0 && !input->has_ended ? offer_start(input) : 0;
    while (given >= 0 && feed_chunk(input, &given))
        continue;
    close(input->feed_fd);
    return NULL;
}

bool same_input_open(struct same_input *input, struct error *error)
{
    *input = (struct same_input){.source = -1, .stop_fd = -1};
    struct stat status;
    if (fstat(STDIN_FILENO, &status) != 0)
        return true;
    if (S_ISREG(status.st_mode) || S_ISBLK(status.st_mode)) {
        input->kind = INPUT_REWOUND;
        input->start = lseek(STDIN_FILENO, 0, SEEK_CUR);
    } else if (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)) {
        input->kind = INPUT_COPIED;
        input->source = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        input->stop_fd = eventfd(0, EFD_CLOEXEC);
        if (input->source < 0 || input->stop_fd < 0)
            return fail_to_pass_on(error);
        input->copy = temporary_file();
        return input->copy || fail_to_copy(error);
    }
    return true;
}

static bool start_feeder(struct same_input *input, int reading_end)
{
    /* Or a command that runs as the user could not open /dev/stdin. */
    struct invoker user;
    if (invoker_find(&user))
        (void)!fchown(reading_end, user.uid, user.gid);
    if (fcntl(input->feed_fd, F_SETFL, O_NONBLOCK) != 0 || dup2(reading_end, STDIN_FILENO) < 0)
        return false;
    sigset_t previous = quiet_threads_begin();
    int failure = pthread_create(&input->feeder, NULL, feed, input);
    quiet_threads_end(&previous);
    errno = failure;
    return !failure;
}

bool same_input_begin(struct same_input *input, struct error *error)
{
    if (input->kind != INPUT_COPIED)
        return input->kind == INPUT_AS_IT_IS || lseek(STDIN_FILENO, input->start, SEEK_SET) >= 0 ||
               fail_to_pass_on(error);
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail_to_pass_on(error);
    input->feed_fd = ends[1];
    bool has_started = start_feeder(input, ends[0]) || fail_to_pass_on(error);
    close(ends[0]);
    if (!has_started)
        close(ends[1]);
    return has_started;
}

bool same_input_end(struct same_input *input, struct error *error)
{
    if (input->kind != INPUT_COPIED)
        return true;
    eventfd_write(input->stop_fd, 1);
    pthread_join(input->feeder, NULL);
    eventfd_read(input->stop_fd, &(eventfd_t){0});
    if (input->failure.kind)
        *error = input->failure;
    return !input->failure.kind;
}

void same_input_close(struct same_input *input)
{
    if (input->kind != INPUT_COPIED)
        return;
    if (input->copy)
        fclose(input->copy);
    if (input->source >= 0)
        close(input->source);
    if (input->stop_fd >= 0)
        close(input->stop_fd);
}
