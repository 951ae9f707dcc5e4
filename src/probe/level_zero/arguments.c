#include "probe/level_zero/arguments.h"

#include "base/array.h"
#include "probe/level_zero/kernels.h"

enum { LIST_MAX = 64, TEXT_MAX = 4096 };

static void widen(uint64_t *wide, const void *narrow, size_t count)
{
    for (size_t i = 0; narrow && i < count; i++) {
        uint32_t number;
        memcpy(&number, (const char *)narrow + i * sizeof number, sizeof number);
        wide[i] = number;
    }
}

/* A depth of 0 stands for two dimensions. */
static uint64_t region_bytes(const ze_copy_region_t *region)
{
    return region ? (uint64_t)region->width * region->height * MAX(region->depth, 1) : 0;
}

void arguments_read_command(struct call *call)
{
    struct command *command = &call->command;
    command->kind = call->function->manner.kind;
    command->name = command->origin = call->span.name;
    for (size_t i = 0; call->function->parameters[i].meaning != MEANS_END; i++) {
        const union word *word = &call->words[i];
        switch (call->function->parameters[i].meaning) {
        case MEANS_KERNEL:
            kernel_describe(word->pointer, command);
            break;
        case MEANS_GROUPS:
            widen(command->groups, word->pointer, DIMENSIONS);
            break;
        case MEANS_GROUPS_IN_PLACE:
            widen(command->groups, word, DIMENSIONS);
            break;
        case MEANS_GROUP_SIZE_IN_PLACE:
            widen(command->group_size, word, DIMENSIONS);
            kernel_forget_group_size(call_pointer(call, MEANS_KERNEL));
            break;
        case MEANS_BYTES:
            command->bytes = word->size;
            break;
        case MEANS_BYTE_REGION:
            command->bytes = region_bytes(word->pointer);
            break;
        default:
            break;
        }
    }
}

size_t arguments_of_sizes(const struct command *command, struct span_argument *items)
{
    static const char *const texts[SIZE_ARGUMENTS] = {"groups", "group_size"};
    static _Atomic span_name names[SIZE_ARGUMENTS];
    const uint64_t *const sizes[SIZE_ARGUMENTS] = {command->groups, command->group_size};
    size_t count = 0;
    for (size_t i = 0; i < SIZE_ARGUMENTS; i++)
        if (*sizes[i])
            items[count++] =
                (struct span_argument){cached_name(&names[i], texts[i]), ARGUMENT_UNSIGNED_LIST,
                                       .list = sizes[i], .length = DIMENSIONS};
    return count;
}

static struct span_argument as_hex(uint64_t value)
{
    return (struct span_argument){.format = value ? ARGUMENT_HEX : ARGUMENT_NULL, .number = value};
}

static struct span_argument as_text(const char *text)
{
    return (struct span_argument){.format = text ? ARGUMENT_TEXT : ARGUMENT_NULL,
                                  .text = text,
                                  .length = text ? strnlen(text, TEXT_MAX) : 0};
}

/* What the word points at, where that is worth more than its address. */
static struct span_argument follow(enum meaning meaning, const union word *word, uint64_t *region)
{
    switch (meaning) {
    case MEANS_MADE:
        return as_hex(*(const uint64_t *)word->pointer);
    case MEANS_REGION:
    case MEANS_BYTE_REGION:
        widen(region, word->pointer, REGION_NUMBERS);
        return (struct span_argument){
            .format = ARGUMENT_UNSIGNED_LIST, .list = region, .length = REGION_NUMBERS};
    case MEANS_HANDLES:
        return (struct span_argument){.format = ARGUMENT_HEX_LIST,
                                      .list = word->pointer,
                                      .length = MIN(word[-1].number, LIST_MAX)};
    case MEANS_MODULE_DESCRIPTION:
        return as_text(((const ze_module_desc_t *)word->pointer)->pBuildFlags);
    case MEANS_KERNEL_DESCRIPTION:
        return as_text(((const ze_kernel_desc_t *)word->pointer)->pKernelName);
    default:
        return as_hex(word->size);
    }
}

static struct span_argument describe(const struct call *call, size_t place, uint64_t *region)
{
    const union word *word = &call->words[place];
    enum meaning meaning = call->function->parameters[place].meaning;
    if (meaning == MEANS_NUMBER || meaning == MEANS_COUNT)
        return (struct span_argument){.format = ARGUMENT_UNSIGNED, .number = word->number};
    if (meaning == MEANS_SIZE || meaning == MEANS_BYTES || meaning == MEANS_TIMEOUT)
        return (struct span_argument){.format = ARGUMENT_UNSIGNED, .number = word->size};
    if (meaning == MEANS_KERNEL && call->command.name)
        return (struct span_argument){.format = ARGUMENT_NAME, .number = call->command.name};
    /* The pointers of a call that failed may lead anywhere. */
    bool is_sound = word->pointer && call->span.result == ZE_RESULT_SUCCESS;
    return is_sound ? follow(meaning, word, region) : as_hex(word->size);
}

void arguments_describe(struct arguments *arguments, struct call *call, size_t wait_count)
{
    arguments->count = 0;
    for (size_t i = 0; call->function->parameters[i].meaning != MEANS_END; i++) {
        struct parameter *parameter = &call->function->parameters[i];
        bool is_in_span = parameter->meaning == MEANS_COUNT &&
                          parameter[1].meaning == MEANS_WAITS &&
                          call->words[i].number == wait_count;
        if (!parameter->text || is_in_span)
            continue;
        struct span_argument *argument = &arguments->items[arguments->count++];
        *argument = describe(call, i, arguments->regions[i]);
        argument->name = cached_name(&parameter->name, parameter->text);
    }
    arguments->count += arguments_of_sizes(&call->command, arguments->items + arguments->count);
}
