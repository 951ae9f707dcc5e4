#include "probe/opencl/arguments.h"

#include "base/array.h"
#include "probe/opencl/commands.h"
#include "probe/opencl/names.h"
#include "probe/opencl/queues.h"

/* A list's true length is an argument of its own, so a cut one shows. */
enum { LIST_MAX = 64, TEXT_MAX = 4096, DIMENSIONS = 3 };

/* What earlier arguments say about later ones. */
struct context {
    const struct call *call;
    bool succeeded;
    uint64_t id;
    size_t list_length;
    cl_mem image;
};

static struct span_argument number(enum argument_format format, uint64_t value)
{
    return (struct span_argument){.format = format, .number = value};
}

static struct span_argument list(enum argument_format format, const uint64_t *items, size_t length)
{
    return (struct span_argument){
        .format = items ? format : ARGUMENT_NULL, .list = items, .length = MIN(length, LIST_MAX)};
}

static struct span_argument text(const char *characters)
{
    if (!characters)
        return number(ARGUMENT_NULL, 0);
    return (struct span_argument){
        .format = ARGUMENT_TEXT, .text = characters, .length = strnlen(characters, TEXT_MAX)};
}

static uint64_t region_bytes(const size_t region[DIMENSIONS], cl_mem image)
{
    size_t element_size = 1;
    if (image && driver.clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof element_size,
                                       &element_size, NULL) != CL_SUCCESS)
        return 0;
    return region[0] * region[1] * region[2] * element_size;
}

/* A call that failed may have had a wrong count, so its lists are shown as addresses. */
static struct span_argument counted_list(const struct context *context, enum argument_format format,
                                         union word word)
{
    if (word.pointer && !context->succeeded)
        return number(ARGUMENT_HEX, word.number);
    return list(format, word.pointer, context->list_length);
}

static struct span_argument describe(enum meaning meaning, union word word,
                                     const struct context *context, span_name kernel)
{
    switch (meaning) {
    case MEANS_SIGNED:
        return number(ARGUMENT_SIGNED, word.number);
    case MEANS_HEX:
    case MEANS_IMAGE:
        return number(ARGUMENT_HEX, word.number);
    case MEANS_TEXT:
        return text(word.pointer);
    case MEANS_TRIPLE:
    case MEANS_REGION:
        return list(ARGUMENT_UNSIGNED_LIST, word.pointer, DIMENSIONS);
    case MEANS_WORK_SIZE:
        if (context->list_length <= DIMENSIONS)
            return list(ARGUMENT_UNSIGNED_LIST, word.pointer, context->list_length);
        return counted_list(context, ARGUMENT_UNSIGNED_LIST, word);
    case MEANS_SIZE_LIST:
        return counted_list(context, ARGUMENT_UNSIGNED_LIST, word);
    case MEANS_HEX_LIST:
        return counted_list(context, ARGUMENT_HEX_LIST, word);
    case MEANS_PROPERTIES:
        return list(ARGUMENT_HEX_LIST, word.pointer, properties_length(word.pointer));
    case MEANS_SIZE_OUT:
        if (word.pointer && context->succeeded)
            return number(ARGUMENT_UNSIGNED, *(size_t *)word.pointer);
        return number(ARGUMENT_HEX, word.number);
    case MEANS_KERNEL:
        return kernel ? number(ARGUMENT_NAME, kernel) : number(ARGUMENT_HEX, word.number);
    case MEANS_EVENT:
        return number(ARGUMENT_UNSIGNED, event_id(word.pointer));
    case MEANS_EVENT_OUT:
    case MEANS_REQUIRED_EVENT_OUT:
        if (!word.pointer || word.pointer == &context->call->own_event)
            return number(ARGUMENT_NULL, 0);
        return context->id ? number(ARGUMENT_UNSIGNED, context->id)
                           : number(ARGUMENT_HEX, word.number);
    default:
        return number(ARGUMENT_UNSIGNED, word.number);
    }
}

/* Returns whether the argument is to be listed: some are members of the span instead. */
static bool take_note(struct arguments *arguments, struct context *context, enum meaning meaning,
                      union word word)
{
    switch (meaning) {
    case MEANS_COUNT:
        context->list_length = word.number;
        return true;
    case MEANS_IMAGE:
        context->image = word.pointer;
        return true;
    case MEANS_KERNEL:
        arguments->kernel = kernel_name(word.pointer);
        return true;
    case MEANS_BYTES:
        arguments->bytes = word.number;
        return true;
    case MEANS_REGION:
        if (context->succeeded && word.pointer && context->call->function->role == ROLE_TRANSFER)
            arguments->bytes = region_bytes(word.pointer, context->image);
        return true;
    case MEANS_WAIT_COUNT:
        return word.number != context->call->wait_count;
    case MEANS_QUEUE:
    case MEANS_WAIT_LIST:
    case MEANS_STATUS_OUT:
        return false;
    default:
        return true;
    }
}

void arguments_describe(struct arguments *arguments, const struct call *call, bool succeeded,
                        uint64_t id)
{
    struct context context = {.call = call, .succeeded = succeeded, .id = id};
    arguments->count = arguments->bytes = arguments->kernel = 0;
    for (size_t i = 0; i < call->function->parameter_count; i++) {
        struct parameter *parameter = &call->function->parameters[i];
        if (!take_note(arguments, &context, parameter->meaning, call->words[i]))
            continue;
        struct span_argument *argument = &arguments->items[arguments->count++];
        *argument = describe(parameter->meaning, call->words[i], &context, arguments->kernel);
        argument->name = cached_name(&parameter->name, parameter->text);
    }
}
