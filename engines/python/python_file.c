#include "engines/python/python_file.h"

#include "base/input_path.h"
#include "engines/python/helper.h"
#include "engines/python/interpreter.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

/* The parameters of each file that this process has met, by role and hash. A sweep of a thousand
 * agents thus imports the file once. */
static json_t *descriptions;

static const char *path_in(const char *source)
{
    return strlen(source) > SHA256_TEXT_SIZE ? source + SHA256_TEXT_SIZE : "";
}

/* Takes `settings`. Release the result with free(). */
static char *write_request(const struct python_file *file, const char *role, json_t *settings,
                           void *data, struct error *error)
{
    const struct input *input = file->input;
    json_t *request = json_pack("{ss ss ss ss% so sI}", "role", role, "name", input->name, "path",
                                input_path(input) ? input_path(input) : path_in(file->source),
                                "text", input->content, input->size, "settings", settings, "data",
                                (json_int_t)(intptr_t)data);
    char *text = json_dumps(request, 0);
    json_decref(request);
    if (!text)
        error_set(error, "%s: a Python file and its path must be UTF-8", input->name);
    return text;
}

static json_t *describe(const struct python_file *file, const char *role, struct error *error)
{
    const struct input *input = file->input;
    if (!python_trusts(input)) {
        error_set(error,
                  "this needs the Python file %s (SHA-256 %.12s), which would run with your "
                  "rights; if you trust it, give your copy with --trust",
                  input->name, input->sha256);
        return NULL;
    }
    char key[2 * SHA256_TEXT_SIZE];
    snprintf(key, sizeof key, "%s %s", role, input->sha256);
    descriptions = descriptions ? descriptions : json_object();
    if (json_object_get(descriptions, key))
        return json_object_get(descriptions, key);
    char *request = write_request(file, role, json_object(), NULL, error);
    const char *reply =
        request && python_reach(error) ? python_request(0, "describe", request, error) : NULL;
    json_t *params = reply ? json_loads(reply, JSON_DECODE_INT_AS_REAL, NULL) : NULL;
    if (params)
        json_object_set_new(descriptions, key, params);
    else if (reply)
        error_set(error, "%s: its parameters hold text that cannot be stored", input->name);
    else
        error->located = strncmp(error->message, input->name, strlen(input->name)) == 0;
    free(request);
    return params;
}

/* Its texts last as long as the process. */
static struct param read_param(json_t *params, size_t index)
{
    static const char *const types[] = {
        [PARAM_TYPE_INT] = "",      [PARAM_TYPE_COUNT] = "int",     [PARAM_TYPE_REAL] = "float",
        [PARAM_TYPE_BOOL] = "bool", [PARAM_TYPE_CHOICE] = "choice", [PARAM_TYPE_TEXT] = "str"};
    struct param param = {.offset = offsetof(struct python_file, values) +
                                    index * sizeof(union python_value)};
    const char *type = "";
    json_unpack(json_array_get(params, index), "{ss ss sF ss sF sF ss ss}", "name", &param.name,
                "type", &type, "number", &param.number, "text", &param.text, "min", &param.min,
                "max", &param.max, "choices", &param.choices, "help", &param.help);
    for (int i = 0; i < COUNT_OF(types); i++)
        if (strcmp(type, types[i]) == 0)
            param.type = (enum param_type)i;
    return param;
}

bool python_file_declare(const struct python_file *file, const char *role,
                         struct param_table *table, struct pool *pool, struct error *error)
{
    (void)pool;
    if (!file->input)
        return true;
    json_t *params = describe(file, role, error);
    if (json_array_size(params) > MOST_PYTHON_PARAMS) {
        error_set(error, "a class may declare at most %d parameters", MOST_PYTHON_PARAMS);
        return error_locate(error, file->input->name, 0);
    }
    for (size_t i = 0; i < json_array_size(params); i++) {
        struct param param = read_param(params, i);
        if (param_table_find(table, param.name)) {
            error_set(error, "the parameter name \"%s\" is taken; choose another", param.name);
            return error_locate(error, file->input->name, 0);
        }
        table->items[table->count++] = param;
    }
    return params;
}

bool python_file_prepare(struct spec *spec, const char *key, const struct inputs *inputs,
                         struct error *error)
{
    const char *pin = spec_get(spec, key);
    const struct input *input = pin && *pin ? inputs_find(inputs, strchr(pin, ':') + 1) : NULL;
    return !input ||
           spec_set(spec, PYTHON_SOURCE_KEY,
                    pool_format(spec->pool, "%s:%s", input->sha256, input_path(input)), error);
}

bool python_file_is_in(const char *pinned)
{
    return strstr(pinned, PYTHON_SOURCE_KEY "=");
}

bool python_file_is_named(const char *pinned, struct pool *pool, const char **sha256,
                          const char **path)
{
    struct spec spec;
    struct error unused;
    const char *source = python_file_is_in(pinned) && spec_parse(&spec, pool, pinned, &unused)
                             ? spec_get(&spec, PYTHON_SOURCE_KEY)
                             : NULL;
    if (!source)
        return false;
    *sha256 = pool_span(pool, source, strcspn(source, ":"));
    *path = path_in(source);
    return true;
}

static json_t *write_value(enum param_type type, union python_value value)
{
    switch (type) {
    case PARAM_TYPE_COUNT:
        return json_integer(value.count);
    case PARAM_TYPE_REAL:
        return json_real(value.real);
    case PARAM_TYPE_BOOL:
        return json_boolean(value.truth);
    case PARAM_TYPE_CHOICE:
        return json_integer(value.choice);
    default:
        return json_string(value.text);
    }
}

int python_open(const struct python_file *file, const char *role, void *data, struct error *error)
{
    json_t *params = describe(file, role, error);
    if (!params)
        return 0;
    if (data && !python_is_here()) {
        error_fail(error, "this command cannot run Python code");
        return 0;
    }
    json_t *settings = json_object();
    for (size_t i = 0; i < json_array_size(params); i++) {
        struct param param = read_param(params, i);
        json_object_set_new(settings, param.name, write_value(param.type, file->values[i]));
    }
    char *request = write_request(file, role, settings, data, error);
    const char *reply =
        request && python_reach(error) ? python_request(0, "open", request, error) : NULL;
    free(request);
    return reply ? (int)strtol(reply, NULL, 10) : 0;
}

bool python_call(int object, const char *method, struct error *error)
{
    return python_request(object, method, NULL, error);
}

void python_close(int object)
{
    if (object)
        python_call(object, "close", &(struct error){0});
}
