#include "source/monitor/identity.h"

#include <pwd.h>
#include <stdio.h>

#include "base/files.h"
#include "base/text.h"

/* Docker, Podman, containerd and CRI-O name a cgroup by an id, and show people its start. */
enum { ID_DIGITS = 64, SHORT_ID_DIGITS = 12 };

/* LXC and systemd-nspawn name it by the container: what follows these, up to a suffix. */
static const char *const name_prefixes[] = {"/lxc.payload.", "/lxc/", "/systemd-nspawn@"};

/* The last one: where containers nest, the innermost. */
static const char *find_id(const char *text)
{
    const char *id = NULL;
    while (*text) {
        size_t digits = strspn(text, "0123456789abcdef");
        if (digits == ID_DIGITS)
            id = text;
        text += MAX(digits, 1);
    }
    return id;
}

void identity_parse_container(struct identity *identity, const char *cgroups)
{
    const char *name = find_id(cgroups);
    size_t length = name ? SHORT_ID_DIGITS : 0;
    for (size_t i = 0; i < LENGTH(name_prefixes) && !name; i++) {
        if (!(name = strstr(cgroups, name_prefixes[i])))
            continue;
        name += strlen(name_prefixes[i]);
        length = strcspn(name, "/\n");
        const char *suffix = memmem(name, length, ".service", strlen(".service"));
        length = suffix ? (size_t)(suffix - name) : length;
    }
    text_clean(identity->container, sizeof identity->container, name ? name : "", length);
}

static void name_user(struct identity *identity, uid_t uid)
{
    char room[4096];
    struct passwd entry, *found;
    if (getpwuid_r(uid, &entry, room, sizeof room, &found) == 0 && found)
        TEXT_SET(identity->user, found->pw_name);
    else
        snprintf(identity->user, sizeof identity->user, "%u", uid);
}

struct identity identity_read(const char *proc, uint32_t pid)
{
    static const char uid_key[] = "\nUid:";
    struct identity identity = {0};
    char text[4096];
    const char *uids = file_read_text(path_of("%s/%u/status", proc, pid).text, text, sizeof text)
                           ? strstr(text, uid_key)
                           : NULL;
    if (uids)
        name_user(&identity, (uid_t)strtoul(uids + strlen(uid_key), NULL, 10));
    if (file_read_text(path_of("%s/%u/cgroup", proc, pid).text, text, sizeof text))
        identity_parse_container(&identity, text);
    return identity;
}
