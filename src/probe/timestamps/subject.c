#include "probe/timestamps/subject.h"

#include <stdatomic.h>

#include "base/array.h"
#include "probe/channel/channel.h"
#include "probe/common/handles.h"

enum { LAUNCHES_ALL_PROBED = 256 };

static char request[PROBE_REQUEST_SIZE];
static char patterns[PROBE_REQUEST_SIZE]; /* the same with a NUL for each comma */
static size_t patterns_size;
static struct subject *subjects;

/* Runs before the program can change its environment. */
__attribute__((constructor(101))) static void read_patterns(void)
{
    const char *value = secure_getenv(PROBE_VARIABLE);
    if (!value || !*value || strlen(value) >= sizeof request)
        return;
    patterns_size = strlen(value) + 1;
    memcpy(request, value, patterns_size);
    memcpy(patterns, value, patterns_size);
    for (char *comma = patterns; (comma = strchr(comma, ',')); comma++)
        *comma = '\0';
}

bool subjects_exist(void)
{
    return patterns_size && channel_active();
}

static bool is_asked_for(const char *name)
{
    for (size_t at = 0; at < patterns_size; at += strlen(patterns + at) + 1)
        if (probe_glob_matches(patterns + at, name))
            return true;
    return false;
}

struct subject *subject_of(cl_kernel kernel)
{
    static atomic_flag has_told = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&has_told))
        channel_send(SPAN_EVENT_PROBE_REQUEST, request, patterns_size - 1);
    char name[PROBE_KERNEL_SIZE];
    if (driver.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL) !=
            CL_SUCCESS ||
        !is_asked_for(name))
        return NULL;
    books_lock();
    struct subject *subject = subjects;
    while (subject && strcmp(subject->name, name) != 0)
        subject = subject->next;
    if (!subject && (subject = calloc(1, sizeof *subject + strlen(name) + 1))) {
        memcpy(subject->name, name, strlen(name) + 1);
        subject->next = subjects;
        subjects = subject;
    }
    books_unlock();
    return subject;
}

/* The finaliser of SplitMix64. */
static uint64_t scramble(uint64_t number)
{
    number = (number ^ number >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    number = (number ^ number >> 27) * UINT64_C(0x94d049bb133111eb);
    return number ^ number >> 31;
}

static bool is_news(struct subject *subject, const char *text)
{
    uint64_t hash = 0;
    for (; *text; text++)
        hash = scramble(hash + (unsigned char)*text);
    books_lock();
    size_t index = 0;
    while (index < subject->note_count && subject->notes_sent[index] != hash)
        index++;
    bool is_new = index == subject->note_count && index < LENGTH(subject->notes_sent);
    if (is_new)
        subject->notes_sent[subject->note_count++] = hash;
    books_unlock();
    return is_new;
}

void subject_note(struct subject *subject, const char *text)
{
    if (!is_news(subject, text))
        return;
    char body[sizeof(struct probe_note)];
    char *end = stpncpy(stpcpy(body, subject->name) + 1, text, PROBE_NOTE_SIZE - 1);
    channel_send(SPAN_EVENT_PROBE_NOTE, body, (size_t)(end - body));
    if (strncmp(text, UNTOUCHED, strlen(UNTOUCHED)) == 0)
        channel_warn(WARN_PROBE_REFUSED, "%.100s %s; --by kernel lists every such kernel",
                     subject->name, text);
}

/* A fixed step could follow a rhythm of the program's, so the choice is made by a hash. */
bool subject_wants_launch(struct subject *subject)
{
    uint64_t number = ++subject->launches;
    if (scramble(number) % number < LAUNCHES_ALL_PROBED)
        return true;
    subject_note(subject, "after a process's first 256 launches, ever fewer were probed");
    return false;
}
