/* OA streams through xe's observation interface. */
#include <errno.h>
#include <fcntl.h>
#include <time.h>
#include <unistd.h>

#include "source/oa/xe_abi.h"
#include "source/oa/xe_facts.h"

static int observe(int node, enum xe_operation operation, const void *argument)
{
    struct xe_observation request = {.operation = operation, .argument = (uintptr_t)argument};
    return oa_ioctl(node, XE_IOCTL_OBSERVATION, &request);
}

/* xe takes the three lists as one. */
static int add_config(int node, const struct register_config *config)
{
    struct xe_oa_config request = {0};
    for (size_t i = 0; i < REGISTER_LIST_COUNT; i++)
        request.write_count += (uint32_t)config->lists[i].count;
    struct register_write *writes = calloc(request.write_count + 1, sizeof *writes), *end = writes;
    if (!writes)
        return -ENOMEM;
    for (size_t i = 0; i < REGISTER_LIST_COUNT; i++)
        ARRAY_FOREACH (write, &config->lists[i])
            *end++ = *write;
    request.writes = (uintptr_t)writes;
    memcpy(request.uuid, config->uuid, sizeof request.uuid);
    int id = observe(node, XE_ADD_CONFIG, &request);
    free(writes);
    return id;
}

static int open_stream(const struct oa_stream *stream)
{
    struct xe_property chain[] = {
        {.id = XE_PROPERTY_UNIT, .value = stream->unit_id},
        {.id = XE_PROPERTY_SAMPLE, .value = 1},
        {.id = XE_PROPERTY_CONFIG, .value = stream->config_id},
        {.id = XE_PROPERTY_FORMAT, .value = stream->layout->xe_descriptor},
        {.id = XE_PROPERTY_EXPONENT, .value = stream->exponent},
        {.id = XE_PROPERTY_DISABLED, .value = 1},
    };
    for (size_t i = 1; i < LENGTH(chain); i++)
        chain[i - 1].next = (uintptr_t)&chain[i];
    int fd = observe(stream->node, XE_STREAM_OPEN, chain);
    /* xe has no open flags. A command that inherited the stream would keep the unit busy. */
    if (fd >= 0) {
        fcntl(fd, F_SETFD, FD_CLOEXEC);
        fcntl(fd, F_SETFL, O_NONBLOCK);
    }
    return fd;
}

static int correlate(const struct oa_stream *stream, struct correlation *correlation,
                     int64_t *spread_ns)
{
    const struct oa_engine *engine = &stream->engine;
    struct xe_engine_cycles answer = {.engine = {engine->class, engine->instance, engine->gt, 0},
                                      .clock = CLOCK_MONOTONIC};
    struct xe_query request = {
        .id = XE_QUERY_ENGINE_CYCLES, .size = sizeof answer, .data = (uintptr_t)&answer};
    int result = oa_ioctl(stream->node, XE_IOCTL_QUERY, &request);
    *spread_ns = (int64_t)answer.cpu_delta_ns;
    *correlation = (struct correlation){(int64_t)answer.cpu_ns + *spread_ns / 2, answer.cycles};
    return result;
}

/* The next read overwrites the status, so this must come first. */
static int read_losses(const struct oa_stream *stream, struct oa_batch *batch)
{
    struct xe_stream_status answer = {0};
    int result = oa_ioctl(stream->fd, XE_STREAM_STATUS, &answer);
    if (result < 0 || !answer.status)
        return result < 0 ? result : -EIO;
    batch->report_lost = answer.status & XE_STATUS_REPORT_LOST;
    batch->buffer_lost = answer.status & XE_STATUS_OVERFLOW;
    if (!batch->buffer_lost)
        return 0;
    /* xe leaves an overflowed ring as it is, with old and new reports mixed. This empties it. */
    result = oa_ioctl(stream->fd, XE_STREAM_DISABLE, NULL);
    return result < 0 ? result : oa_ioctl(stream->fd, OA_STREAM_ENABLE, NULL);
}

static int read_batch(const struct oa_stream *stream, uint8_t *buffer, size_t size,
                      struct oa_batch *batch)
{
    *batch = (struct oa_batch){.reports = buffer};
    ssize_t length = read(stream->fd, buffer, size);
    if (length < 0)
        return errno == EIO ? read_losses(stream, batch) : -errno;
    batch->size = (size_t)length;
    return length ? 0 : -ENODEV;
}

const struct oa_driver xe_driver = {
    .name = "xe",
    .dialect = DIALECT_XE,
    .paranoid_sysctl = "observation_paranoid",
    .stream_link = "anon_inode:[xe_oa]",
    .no_oa_errno = ENODEV,
    .read_facts = xe_read_facts,
    .find_unit = xe_find_unit,
    .add_config = add_config,
    .open = open_stream,
    .correlate = correlate,
    .read = read_batch,
};
