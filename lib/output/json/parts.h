/* The objects that every JSON output is made of. Each is the caller's to put or to hand on. */
#pragma once

#include <stdio.h>

#include "base/json.h"
#include "rows/sink.h"

#define JSON_SCHEMA_NAME "gpuprof/1"

struct json_object *json_of_device(const struct gpu *gpu);
struct json_object *json_of_provenance(const struct result *result);
struct json_object *json_of_capture(const struct capture_totals *capture);
struct json_object *json_of_units(const struct table *table);
struct json_object *json_of_scaled(const struct table *table);
struct json_object *json_of_warnings(const struct warnings *warnings);
/* Adds those of the result's verdict to the array, and returns that. */
struct json_object *json_push_findings(struct json_object *array, const struct result *result);
struct json_object *json_of_flags(const struct row *row);
struct json_object *json_of_probe(const struct probe_profile *profile);
struct json_object *json_of_engines(const struct reading *usage);
struct json_object *json_of_sensors(const struct reading *usage);
struct json_object *json_of_processes(const struct reading *usage);

/* Indented. Takes the document, which is NULL if memory ran out. */
bool json_write_document(FILE *out, struct json_object *document, struct error *error);
