#include "gpuprof/list.h"

#include "base/suggest.h"
#include "output/json/parts.h"

static const struct list_subject *const subjects[] = {&list_devices, &list_sets, &list_metrics,
                                                      &list_platforms};

const struct json_object *list_item(const struct json_object *document, const char *key,
                                    size_t index)
{
    const struct json_object *array = json_object_object_get(document, key);
    return array ? json_object_array_get_idx(array, index) : NULL;
}

void list_add_cell(struct grid *grid, enum style style, const struct json_object *item,
                   const char *key)
{
    struct json_object *member = json_object_object_get(item, key);
    grid_add(grid, style, "%s", member ? json_object_get_string(member) : "-");
}

static bool option_format(const char *text, void *field, struct error *error)
{
    bool *is_json = field;
    *is_json = strcasecmp(text, "json") == 0;
    return *is_json || strcasecmp(text, "table") == 0 ||
           fail_input(error, "a list has no format '%s'; choose from table, json", text);
}

static const struct option_spec format_specs[] = {
    {"format", 'f', "FORMAT", "table (default) or json", option_format, 0},
    {0},
};

static const struct list_subject *find_subject(struct operands operands, struct error *error)
{
    struct suggestions suggestions = {.wrong = operands.count == 1 ? operands.words[0] : ""};
    for (size_t i = 0; operands.count == 1 && i < LENGTH(subjects); i++) {
        if (strcasecmp(subjects[i]->name, suggestions.wrong) == 0)
            return subjects[i];
        suggestions_offer(&suggestions, subjects[i]->name);
    }
    error_set(error, ERROR_INPUT, "list takes one of devices, sets, metrics and platforms%s",
              suggestions_text(&suggestions));
    return NULL;
}

static bool print_json(struct json_object *document, const struct warnings *warnings,
                       struct error *error)
{
    json_put(document, "warnings", json_of_warnings(warnings));
    return json_write_document(stdout, json_object_get(document), error);
}

static int run_list(const struct command *command, int argc, char **argv)
{
    struct listing listing = {0};
    bool is_json = false;
    const struct option_group groups[] = {{one_device_option_specs, &listing.options},
                                          {definition_option_specs, &listing.options},
                                          {format_specs, &is_json},
                                          {0}};
    struct error error;
    const struct list_subject *subject =
        find_subject(options_parse(command, argc, argv, groups, OPERANDS_FILES), &error);
    if (!subject)
        return command_fail(&error);

    struct terminal terminal = terminal_of(stdout);
    struct json_object *document = listing.document = json_object_new_object();
    json_put(document, "schema", json_text_or_null(JSON_SCHEMA_NAME));
    bool listed = (document || fail_no_memory(&error)) && subject->gather(&listing, &error) &&
                  (is_json ? print_json(document, &listing.warnings, &error)
                           : subject->print(document, &terminal, &error));
    json_object_put(document);
    fflush(stdout);
    command_warn_all(&listing.warnings);
    return listed ? EXIT_SUCCESS : command_fail(&error);
}

const struct command list_command = {
    .name = "list",
    .arguments = "devices|sets|metrics|platforms [OPTION...]",
    .summary = "show the GPUs, their metric sets, or the metrics of a set",
    .run = run_list,
};
