/* What an output may replace, settled before any work is done for it. */
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "file/file.h"
#include "file/place.h"
#include "recording/reader.h"

#define IN_PLACE_HINT "to write into it instead, give /dev/fd/3 and add 3>FILE"

bool output_file_fail(const struct output_file *file, struct error *error)
{
    bool is_full = errno == ENOSPC || errno == EDQUOT || errno == EFBIG;
    const char *remedy = file->content == CONTENT_RECORDING
                             ? "; make room, or record less with a longer --period or with --ring"
                             : "; make room, or name another place";
    return fail_measure(error, "cannot write %s: %s%s", file->name,
                        errno == EPIPE ? "the program that read it has closed it" : strerror(errno),
                        is_full ? remedy : "");
}

/* False when it is shorter, or cannot be read. */
static bool read_start(const char *path, struct record_header *start)
{
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool is_whole = pread(fd, start, sizeof *start, 0) == sizeof *start;
    close(fd);
    return is_whole;
}

bool file_is_recording(const char *path)
{
    struct record_header start;
    enum dialect dialect;
    struct error ignored;
    return read_start(path, &start) && recording_recognise(&start, &dialect, &ignored);
}

/* An executable, a library or a script: a wrapper such as `sh -c` hides which one is profiled. */
static bool is_program(const char *path)
{
    struct record_header start;
    return read_start(path, &start) &&
           (memcmp(&start, ELFMAG, SELFMAG) == 0 || memcmp(&start, "#!", 2) == 0);
}

static bool check_content(const struct output_file *file, struct error *error)
{
    if (is_program(file->target))
        return fail_input(error, "writing %s would overwrite a program; name another file",
                          file->name);
    return file->content == CONTENT_RECORDING || !file_is_recording(file->target) ||
           fail_input(error, "writing %s would overwrite a recording; name another file",
                      file->name);
}

/* As one that was passed into a container by itself is. */
static bool is_mounted(const char *path)
{
    struct statx status;
    return statx(AT_FDCWD, path, 0, 0, &status) == 0 &&
           (status.stx_attributes & STATX_ATTR_MOUNT_ROOT);
}

static bool may_rename_in(const char *folder, const struct stat *entry)
{
    struct stat status;
    if (access(folder, W_OK) != 0 || stat(folder, &status) != 0)
        return false;
    uid_t user = geteuid();
    errno = EPERM;
    return !entry->st_mode || !(status.st_mode & S_ISVTX) || user == 0 || user == status.st_uid ||
           user == entry->st_uid;
}

static bool check_replacing(const struct output_file *file, struct error *error)
{
    char folder[PATH_MAX];
    place_print(folder, "%.*s", place_folder_length(file->target), file->target);
    if (!file->found.st_mode)
        return may_rename_in(folder, &file->found) || output_file_fail(file, error);
    if (!check_content(file, error))
        return false;
    /* A rename would take no notice that the user has made it read-only. */
    if (!*file->old_suffix && access(file->target, W_OK) != 0)
        return output_file_fail(file, error);
    if (is_mounted(file->target))
        return fail_measure(error,
                            "cannot replace %s, which is mounted by itself; mount its folder, "
                            "or, " IN_PLACE_HINT,
                            file->name);
    return may_rename_in(folder, &file->found) ||
           fail_measure(error, "cannot replace %s in its folder: %m; " IN_PLACE_HINT, file->name);
}

static bool check_descriptor(const struct output_file *file, struct error *error)
{
    int flags = fcntl(file->descriptor, F_GETFL);
    errno = EBADF;
    return (flags >= 0 && (flags & O_ACCMODE) != O_RDONLY) || output_file_fail(file, error);
}

static bool check_device(const struct output_file *file, struct error *error)
{
    errno = EISDIR;
    return (!S_ISDIR(file->found.st_mode) && access(file->name, W_OK) == 0) ||
           output_file_fail(file, error);
}

/* A file that is refused is forgotten, so that nothing can be done to it afterwards. */
static bool locate(struct output_file *file, struct error *error)
{
    *file->target = '\0';
    file->found = (struct stat){0};
    char target[PATH_MAX];
    /* The kernel looks first, since it refuses the links that strangers plant in /tmp. */
    if ((stat(file->name, &file->found) != 0 && errno != ENOENT) ||
        !place_resolve(target, &file->descriptor, file->name))
        return output_file_fail(file, error);
    if (file->descriptor >= 0)
        return check_descriptor(file, error);
    if (file->found.st_mode && !S_ISREG(file->found.st_mode))
        return check_device(file, error);
    memcpy(file->target, target, sizeof target);
    if (check_replacing(file, error))
        return true;
    *file->target = '\0';
    return false;
}

bool output_file_plan(struct output_file *file, const char *path, enum output_content content,
                      struct error *error)
{
    *file = (struct output_file){
        .name = "standard output", .content = content, .descriptor = STDOUT_FILENO};
    TEXT_SET(file->old_suffix, content == CONTENT_RECORDING ? ".old" : "");
    return !path || strcmp(path, "-") == 0 ||
           (place_expand(file->name, path, error) && locate(file, error));
}

bool output_file_divert(struct output_file *file, const char *suffix, struct error *error)
{
    return place_print(file->name, "%s%s", file->name, suffix) ? locate(file, error)
                                                               : output_file_fail(file, error);
}

static bool is_at(const struct stat *input, const char *target, const char *suffix)
{
    char path[PATH_MAX];
    struct stat status;
    return place_print(path, "%s%s", target, suffix) && stat(path, &status) == 0 &&
           place_is_same(input, &status);
}

bool output_file_spares(struct output_file *file, const char *input, struct error *error)
{
    struct stat status;
    if (!input || !output_file_is_regular(file) ||
        (strcmp(input, "-") == 0 ? fstat(STDIN_FILENO, &status) : stat(input, &status)) != 0)
        return true;
    bool is_target = is_at(&status, file->target, "");
    if (!is_target && !(file->found.st_size && is_at(&status, file->target, file->old_suffix)))
        return true;
    *file->target = '\0';
    return fail_input(error, "writing %s%s would overwrite an input; name another file", file->name,
                      is_target ? "" : file->old_suffix);
}
