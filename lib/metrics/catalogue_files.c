#include "metrics/catalogue_files.h"

#include <errno.h>
#include <pwd.h>
#include <stdio.h>
#include <sys/stat.h>

#define UNDER_DATA "/gpuprof/catalogue"
#define UNDER_HOME "/.local/share" UNDER_DATA

struct search {
    const char *catalogue;
    const char *drivers[2];
    path_list *files;
    bool out_of_memory;
};

static void search_folder(struct search *search, const char *base, size_t length, const char *under)
{
    for (size_t i = 0; length && *search->catalogue && i < LENGTH(search->drivers); i++) {
        char path[PATH_MAX];
        struct stat status;
        int size = snprintf(path, sizeof path, "%.*s%s/%s/oa-%s.xml", (int)length, base, under,
                            search->drivers[i], search->catalogue);
        if (size < PATH_MAX && stat(path, &status) == 0)
            search->out_of_memory |= !array_extend(search->files, &path, 1);
    }
}

/* Plain getenv, also under setcap: the capability that gpuprof may have opens no further file. */
static const char *setting(const char *name, const char *unset)
{
    const char *value = getenv(name);
    return value && *value ? value : unset;
}

static const char *sudo_users_home(void)
{
    const char *name = setting("SUDO_USER", NULL);
    const struct passwd *user = name ? getpwnam(name) : NULL;
    return user ? user->pw_dir : "";
}

static void search_data_folders(struct search *search)
{
    const char *data_home = setting("XDG_DATA_HOME", NULL);
    const char *own = data_home ? data_home : setting("HOME", "");
    search_folder(search, own, strlen(own), data_home ? UNDER_DATA : UNDER_HOME);
    const char *invokers = sudo_users_home();
    search_folder(search, invokers, strlen(invokers), UNDER_HOME);
    for (const char *rest = setting("XDG_DATA_DIRS", "/usr/local/share:/usr/share"); *rest;) {
        size_t length = strcspn(rest, ":");
        search_folder(search, rest, length, UNDER_DATA);
        rest += length + strspn(rest + length, ":");
    }
}

static bool check_folder(const char *folder, struct error *error)
{
    struct stat status;
    int problem = stat(folder, &status) != 0 ? errno : S_ISDIR(status.st_mode) ? 0 : ENOTDIR;
    return !problem || fail_input(error,
                                  "cannot use the catalogue folder %s: %s; name the folder that "
                                  "holds i915/ and xe/",
                                  folder, strerror(problem));
}

bool catalogue_files_find(const struct catalogue_query *query, path_list *files,
                          struct error *error)
{
    if (query->folder && !check_folder(query->folder, error))
        return false;
    if (!query->platform)
        return true;
    bool is_xe = query->driver && *query->driver ? strcmp(query->driver, "xe") == 0
                                                 : query->platform->generation >= GENERATION_XE2;
    struct search search = {.catalogue = query->platform->catalogue,
                            .drivers = {is_xe ? "xe" : "i915", is_xe ? "i915" : "xe"},
                            .files = files};
    const char *named = query->folder ? query->folder : setting("GPUPROF_CATALOGUE", "");
    search_folder(&search, named, strlen(named), "");
    if (!query->folder)
        search_data_folders(&search);
    return !search.out_of_memory || fail_no_memory(error);
}
