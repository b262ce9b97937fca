#include "engines/rules/parse/reader.h"

#include <stdarg.h>

enum { MESSAGE_SIZE = 512 };

bool reader_fail(struct rule_reader *reader, struct place place, const char *format, ...)
{
    char cause[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    error_set(reader->error, "%s:%d:%d: %s", reader->input->name, place.line, place.column, cause);
    reader->error->located = true;
    return false;
}

void reader_warn(struct rule_reader *reader, struct place place, const char *format, ...)
{
    if (!reader->warnings)
        return;
    fprintf(reader->warnings, "%s:%d:%d: warning: ", reader->input->name, place.line, place.column);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(reader->warnings, format, arguments);
    va_end(arguments);
    fputc('\n', reader->warnings);
}

int reader_symbol(struct rule_reader *reader, const char *text)
{
    return dictionary_add(&reader->model->symbols, reader->pool, text);
}

int reader_function(struct rule_reader *reader, const char *name)
{
    struct model *model = reader->model;
    int count = model->function_names.count;
    int function = dictionary_add(&model->function_names, reader->pool, name);
    if (function == count)
        model->functions =
            pool_extend(reader->pool, model->functions, count, sizeof *model->functions);
    return function;
}

bool reader_open(struct rule_reader *reader)
{
    return reader_split(reader) && reader_read_parameters(reader);
}

const struct model *reader_build(struct rule_reader *reader)
{
    struct pool *pool = reader->pool;
    struct model *model = reader->model = pool_alloc(pool, 1, sizeof *model);
    model->file = reader->input->name;
    reader->calls = node_new(pool, (struct rule_node){NODE_STEPS}, 0, NULL);
    reader->variable_uses = node_new(pool, (struct rule_node){NODE_STEPS}, 0, NULL);
    reader_symbol(reader, "");
    /* No variable of a file has a space in its name. */
    for (int i = 0; i < HIDDEN_VARIABLES; i++)
        dictionary_add(&model->variables, pool, pool_format(pool, "hidden %d", i));
    if (!reader_read_pieces(reader) || !reader_read_logic(reader))
        return NULL;
    reader_link_names(reader);
    reader_write_script(reader);
    reader_trace_variables(reader);
    return model;
}
