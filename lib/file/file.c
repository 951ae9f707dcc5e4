/* Writing an output, and giving it its name. */
#include "file/file.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/text.h"
#include "file/claim.h"
#include "file/draft.h"
#include "file/place.h"

static int open_descriptor(struct output_file *file)
{
    if (output_file_is_regular(file))
        return draft_create(file);
    return file->descriptor >= 0 ? fcntl(file->descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)
                                 : open(file->name, O_WRONLY | O_NOCTTY | O_CLOEXEC);
}

bool output_file_begin(struct output_file *file, struct error *error)
{
    int fd = open_descriptor(file);
    file->out = fd < 0 ? NULL : fdopen(fd, "w");
    if (file->out)
        return true;
    output_file_fail(file, error);
    if (fd >= 0)
        close(fd);
    return false;
}

/* Fails with EEXIST if somebody was quicker. Unlike renameat2(), link() can do that on NFS. */
static bool take_vacant(const char *draft, const char *target)
{
    if (link(draft, target) == 0)
        return unlink(draft), true;
    return errno != EEXIST && rename(draft, target) == 0;
}

static bool go_beside(struct output_file *file)
{
    char target[PATH_MAX], suffix[sizeof file->beside_suffix];
    /* Recorders on other hosts or in other containers may have our pid. */
    for (unsigned int copy = 1;; copy++) {
        snprintf(suffix, sizeof suffix, copy > 1 ? ".pid%d-%u" : ".pid%d", getpid(), copy);
        if (!place_print(target, "%s%s", file->target, suffix))
            return false;
        if (take_vacant(file->draft, target))
            break;
        if (errno != EEXIST)
            return false;
    }
    struct stat status;
    bool is_link = lstat(file->name, &status) == 0 && S_ISLNK(status.st_mode);
    TEXT_SET(file->beside_suffix, suffix);
    file->has_moved = true;
    return place_print(file->name, "%s%s", is_link ? file->target : file->name, suffix) &&
           place_print(file->target, "%s", target);
}

static bool take_free_name(struct output_file *file, struct error *error)
{
    return take_vacant(file->draft, file->target) || (errno == EEXIST && go_beside(file)) ||
           output_file_fail(file, error);
}

static bool replace_earlier(struct output_file *file, struct error *error)
{
    /* An empty file is not worth the place of the one that was kept before. */
    if (!*file->old_suffix || file->found.st_size == 0)
        return rename(file->draft, file->target) == 0 || output_file_fail(file, error);
    char old[PATH_MAX];
    if (!place_print(old, "%s%s", file->target, file->old_suffix) || rename(file->target, old) != 0)
        return fail_measure(error, "cannot keep the earlier %s as %s%s: %m; name another file",
                            file->name, file->name, file->old_suffix);
    return take_free_name(file, error);
}

static struct claim claim_target(const struct output_file *file)
{
    struct stat now;
    bool is_own =
        file->target_lock && stat(file->target, &now) == 0 && place_is_same(&now, &file->found);
    return is_own || file->overrides ? (struct claim){.is_granted = true, .fd = -1}
                                     : claim_make(file->target, &file->found, file->job_start_ns);
}

static bool flush(const struct output_file *file, struct error *error)
{
    return (fflush(file->out) == 0 && !ferror(file->out)) || output_file_fail(file, error);
}

static bool give_name(struct output_file *file, struct error *error)
{
    if (!*file->draft)
        return true;
    struct claim claim = claim_target(file);
    bool is_named = claim.is_granted ? replace_earlier(file, error) : take_free_name(file, error);
    claim_release(claim);
    if (is_named)
        draft_hand_over(file);
    return is_named;
}

bool output_file_publish(struct output_file *file, struct error *error)
{
    return flush(file, error) && give_name(file, error);
}

bool output_file_finish(struct output_file *file, struct error *error)
{
    /* Or a power cut could leave neither the earlier file nor this one. */
    bool must_last = *file->draft && file->found.st_size && !file->overrides;
    bool is_whole = flush(file, error) && (!must_last || fdatasync(fileno(file->out)) == 0 ||
                                           errno == EINVAL || output_file_fail(file, error));
    /* Some file systems tell only now that a write failed. */
    if (fclose(file->out) != 0 && is_whole)
        is_whole = output_file_fail(file, error);
    file->out = NULL;
    bool is_finished = is_whole && give_name(file, error);
    draft_remove(file);
    return is_finished;
}

void output_file_insure_earlier(struct output_file *file, bool has_failed)
{
    char earlier[PATH_MAX], insured[PATH_MAX];
    if (!output_file_is_regular(file) ||
        !place_print(earlier, "%s%s", file->target, file->old_suffix) ||
        !place_print(insured, "%s" OUTPUT_INSURED_SUFFIX, file->target))
        return;
    if (has_failed)
        file->has_insured = link(earlier, insured) == 0;
    else
        unlink(insured);
}

void output_file_withdraw(struct output_file *file)
{
    if (!output_file_is_regular(file))
        return;
    struct claim claim = claim_make(file->target, &file->found, 0);
    if (claim.is_granted)
        unlink(file->target);
    claim_release(claim);
}

void output_file_close(struct output_file *file)
{
    if (file->out)
        fclose(file->out);
    draft_remove(file);
    if (file->target_lock)
        fclose(file->target_lock);
    file->out = file->target_lock = NULL;
}
