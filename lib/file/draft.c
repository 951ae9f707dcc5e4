#include "file/draft.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <sys/file.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/invoker.h"
#include "file/place.h"

#define ACCESS_LIST "system.posix_acl_access"

static const char *_Atomic newest_draft;

/* With a list, the mode's group bits are only its mask, and would give the group too much. */
static void copy_access_list(int fd, const char *earlier)
{
    char list[XATTR_SIZE_MAX];
    ssize_t size = getxattr(earlier, ACCESS_LIST, list, sizeof list);
    if (size > 0)
        fsetxattr(fd, ACCESS_LIST, list, (size_t)size, 0);
    else
        fremovexattr(fd, ACCESS_LIST);
}

/* The file whose access a draft takes. Its status is zeroed when there is none. */
struct model {
    const char *path;
    struct stat status;
};

static struct model model_for(const struct output_file *file)
{
    struct model model = {file->target, file->found};
    /* Looked at again, since a long capture leaves time for a chmod. */
    if (stat(model.path, &model.status) != 0 && file->access_model) {
        model.path = file->access_model;
        stat(model.path, &model.status);
    }
    return model;
}

static void inherit_access(int fd, const struct model *model, gid_t group)
{
    mode_t mode = model->status.st_mode & ACCESSPERMS;
    /* A group that is not the earlier file's gets no more than everybody does. */
    if (fchown(fd, (uid_t)-1, group) != 0)
        mode &= (mode_t)~S_IRWXG | (mode & S_IRWXO) << 3;
    copy_access_list(fd, model->path);
    fchmod(fd, mode);
}

/* Nothing fails here: where files have no owner, as on FAT, the output matters more. */
static void give_access(int fd, const struct model *model, bool keeps_root)
{
    const struct stat *earlier = &model->status;
    struct invoker owner = {(uid_t)-1, (gid_t)-1};
    if (earlier->st_mode && !keeps_root)
        owner = (struct invoker){earlier->st_uid, earlier->st_gid};
    if (earlier->st_uid == 0 && !keeps_root)
        invoker_find(&owner);
    if (earlier->st_mode)
        inherit_access(fd, model, owner.gid);
    (void)!fchown(fd, owner.uid, owner.gid);
}

int draft_create(struct output_file *file)
{
    /* Hidden, so that neither a glob of the user's nor a collector takes it for an output. */
    char draft[PATH_MAX];
    if (!place_print(draft, "%.*s.gpuprof-%d-%" PRIx64, place_folder_length(file->target),
                     file->target, getpid(), (uint64_t)clock_now_ns()))
        return -1;
    struct model model = model_for(file);
    /* Named before it exists, or a signal in between would leave it behind. */
    place_print(file->draft, "%s", draft);
    const char *earlier = atomic_exchange(&newest_draft, file->draft);
    int fd = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                  model.status.st_mode ? S_IRUSR | S_IWUSR : DEFFILEMODE);
    if (fd < 0) {
        newest_draft = earlier;
        *file->draft = '\0';
        return -1;
    }
    give_access(fd, &model, file->keeps_root);
    flock(fd, LOCK_EX | LOCK_NB);
    file->draft_lock = fdopen(fd, "w");
    if (file->draft_lock)
        return fcntl(fd, F_DUPFD_CLOEXEC, 0);
    close(fd);
    return -1;
}

static void forget(struct output_file *file)
{
    const char *own = file->draft;
    atomic_compare_exchange_strong(&newest_draft, &own, NULL);
    *file->draft = '\0';
    file->draft_lock = NULL;
}

void draft_hand_over(struct output_file *file)
{
    if (file->target_lock)
        fclose(file->target_lock);
    file->target_lock = file->draft_lock;
    fstat(fileno(file->target_lock), &file->found);
    forget(file);
}

void draft_remove(struct output_file *file)
{
    if (file->draft_lock)
        fclose(file->draft_lock);
    if (*file->draft)
        unlink(file->draft);
    forget(file);
}

void output_file_drop_draft(void)
{
    const char *draft = newest_draft;
    if (draft)
        unlink(draft);
}
