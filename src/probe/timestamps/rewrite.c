/*
 * The driver's preprocessor is out of reach, so this edits the text as written, in every branch of
 * every #if. The compiler then judges the result.
 */
#include "probe/timestamps/rewrite.h"

#include <stdio.h>
#include <strings.h>

#include "base/array.h"
#include "base/embed.h"
#include "probe/timestamps/tokens.h"

EMBED_TEXT(stamps_source, "src/probe/timestamps/stamps.cl") __attribute__((visibility("hidden")));

#define POINT_MACRO "GPUPROF_POINT"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum { CONDITIONALS_MAX = 64 };

enum phase { ELSEWHERE, IN_CALL, IN_PARAMETERS, BEFORE_BODY, IN_BODY };

/* Each branch of an #if starts from the place that its first one did. */
struct place {
    enum phase phase;
    int braces, parentheses;
    int list_depth; /* the parentheses around the kernel's list */
    bool list_is_empty;

    /* Of the declaration at program scope that is being read. */
    bool is_kernel, is_no_variable;
    size_t words;
};

struct rewriter {
    const char *kernel;
    struct tokens tokens;
    struct token previous;
    const char *copied; /* the source has been dealt with up to here */
    FILE *out;
    struct place place, branches[CONDITIONALS_MAX];
    size_t conditionals, bodies;
    struct rewritten result;
};

static void copy_until(struct rewriter *rewriter, const char *end)
{
    fwrite(rewriter->copied, 1, (size_t)(end - rewriter->copied), rewriter->out);
    rewriter->copied = end;
}

static void follow_conditional(struct rewriter *rewriter, struct token token)
{
    if (token_is(token, "if") || token_is(token, "ifdef") || token_is(token, "ifndef")) {
        if (rewriter->conditionals == CONDITIONALS_MAX)
            rewriter->result.refusal = "its #if lines are nested too deeply";
        else
            rewriter->branches[rewriter->conditionals++] = rewriter->place;
    } else if (rewriter->conditionals && (token_is(token, "else") || token_is(token, "elif"))) {
        rewriter->place = rewriter->branches[rewriter->conditionals - 1];
    } else if (rewriter->conditionals && token_is(token, "endif")) {
        rewriter->conditionals--;
    }
}

/* PROBE_POINTS_MAX when there is no room. Two marks of one name are one point. */
static size_t number_point(struct stamp_points *points, struct token label)
{
    int quotes = label.kind == TOKEN_QUOTED && label.length >= 2;
    char name[PROBE_NAME_SIZE];
    snprintf(name, sizeof name, "%.*s", (int)label.length - 2 * quotes, label.start + quotes);
    size_t number = 0;
    while (number < points->count && strcmp(points->names[number], name) != 0)
        number++;
    if (number == points->count && number < PROBE_POINTS_MAX)
        memcpy(points->names[points->count++], name, sizeof name);
    return number;
}

/* A mark that is left alone stays the empty macro that its author defined. */
static void take_point(struct rewriter *rewriter, struct token macro)
{
    struct tokens ahead = rewriter->tokens;
    if (!token_is(tokens_next(&ahead), "(") || token_is(rewriter->previous, "define"))
        return;
    struct token label = tokens_next(&ahead), close = tokens_next(&ahead);
    if (macro.in_directive || !token_is(close, ")") || rewriter->place.phase != IN_BODY) {
        rewriter->result.has_stray_points |=
            macro.in_directive || rewriter->place.phase == IN_BODY || !rewriter->place.is_kernel;
        return;
    }
    size_t number = number_point(&rewriter->result.points, label);
    if (number == PROBE_POINTS_MAX) {
        rewriter->result.has_excess_points = true;
        return;
    }
    copy_until(rewriter, macro.start);
    rewriter->tokens = ahead;
    rewriter->copied = ahead.next;
    fprintf(rewriter->out, "gpuprof_passed = gpuprof_mark(gpuprof_record, gpuprof_passed, %zu)%s",
            number, token_is(tokens_next(&ahead), ";") ? "" : ";");
    for (size_t line = macro.line; line < close.line; line++)
        fputc('\n', rewriter->out);
}

static void open_list(struct rewriter *rewriter)
{
    struct place *place = &rewriter->place;
    struct tokens ahead = rewriter->tokens;
    if (!token_is(tokens_next(&ahead), "("))
        return;
    struct token first = tokens_next(&ahead);
    bool is_void = token_is(first, "void") && token_is(tokens_next(&ahead), ")");
    if (is_void) {
        copy_until(rewriter, first.start);
        rewriter->copied += first.length;
    }
    place->phase = place->braces ? IN_CALL : IN_PARAMETERS;
    place->is_kernel |= place->phase == IN_PARAMETERS;
    place->list_depth = place->parentheses;
    place->list_is_empty = is_void || token_is(first, ")");
}

static void close_list(struct rewriter *rewriter, struct token close)
{
    struct place *place = &rewriter->place;
    copy_until(rewriter, close.start);
    fprintf(rewriter->out, "%s%s", place->list_is_empty ? "" : ", ",
            place->phase == IN_CALL ? "0" : "__global ulong *gpuprof_buffer");
    place->phase = place->phase == IN_CALL ? ELSEWHERE : BEFORE_BODY;
}

/* As a macro, `return` is caught inside other macros too, and stays one statement. */
static void open_body(struct rewriter *rewriter, struct token brace)
{
    copy_until(rewriter, brace.start + 1);
    fprintf(rewriter->out,
            " gpuprof_words gpuprof_record = gpuprof_enter(gpuprof_buffer);"
            " uint gpuprof_passed = 0;\n"
            "#define return for (gpuprof_leave(gpuprof_record);;) return\n#line %zu\n",
            brace.line);
    rewriter->place.phase = IN_BODY;
}

static void close_body(struct rewriter *rewriter, struct token brace)
{
    copy_until(rewriter, brace.start);
    fprintf(rewriter->out, "gpuprof_leave(gpuprof_record);\n#undef return\n#line %zu\n",
            brace.line);
    rewriter->place.phase = ELSEWHERE;
    rewriter->bodies++;
}

static void end_declaration(struct place *place)
{
    *place = (struct place){.phase = ELSEWHERE};
}

/* Whether what has been read so far, with `=` or `;` after it, declares a variable. */
static void judge_declaration(struct rewriter *rewriter)
{
    struct place *place = &rewriter->place;
    bool is_prototype = token_is(rewriter->previous, ")") || token_is(rewriter->previous, "}");
    rewriter->result.has_variables |= !place->is_no_variable && !is_prototype && place->words > 1;
    place->is_no_variable = true;
}

static void take_sign(struct rewriter *rewriter, struct token token)
{
    struct place *place = &rewriter->place;
    char sign = *token.start;
    place->parentheses += (sign == '(') - (sign == ')');
    place->braces += (sign == '{') - (sign == '}');
    bool is_in_list = place->phase == IN_CALL || place->phase == IN_PARAMETERS;
    bool is_at_top = place->braces == 0 && place->parentheses == 0;
    if (sign == ')' && is_in_list && place->parentheses == place->list_depth)
        close_list(rewriter, token);
    if (sign == '{' && place->phase == BEFORE_BODY)
        open_body(rewriter, token);
    if (sign == '{' && place->braces == 1 && token_is(rewriter->previous, ")"))
        place->words = 0; /* a function, which ends with its brace */
    if (sign == '}' && place->braces == 0 && place->phase == IN_BODY)
        close_body(rewriter, token);
    if (is_at_top && (sign == '=' || sign == ';'))
        judge_declaration(rewriter);
    if (is_at_top && (sign == ';' || (sign == '}' && place->words == 0)))
        end_declaration(place);
}

static void take_word(struct rewriter *rewriter, struct token token)
{
    struct place *place = &rewriter->place;
    if (place->braces == 0 && place->parentheses == 0) {
        /* Portable sources spell these keywords as macros in capitals. */
        char word[sizeof "constant" + 1];
        size_t underscores = strspn(token.start, "_");
        snprintf(word, sizeof word, "%.*s", (int)(token.length - underscores),
                 token.start + underscores);
        place->words++;
        place->is_kernel |= strcasecmp(word, "kernel") == 0;
        place->is_no_variable |= strcasecmp(word, "constant") == 0 || token_is(token, "typedef") ||
                                 token_is(token, "sampler_t");
    }
    if (place->phase == ELSEWHERE && token_is(token, rewriter->kernel))
        open_list(rewriter);
    rewriter->result.has_variables |= place->braces > 0 && token_is(token, "static");
    if (token_is(token, "enqueue_kernel"))
        rewriter->result.refusal = "its program enqueues kernels on the device";
}

static void edit(struct rewriter *rewriter)
{
    struct token token;
    while ((token = tokens_next(&rewriter->tokens)).kind != TOKEN_END) {
        if (token.kind == TOKEN_DIRECTIVE)
            follow_conditional(rewriter, token);
        else if (token_is(token, POINT_MACRO))
            take_point(rewriter, token);
        else if (token.kind == TOKEN_SIGN && !token.in_directive)
            take_sign(rewriter, token);
        else if (token.kind == TOKEN_WORD && !token.in_directive)
            take_word(rewriter, token);
        rewriter->previous = token;
    }
    copy_until(rewriter, token.start);
    if (rewriter->bodies == 0)
        rewriter->result.refusal = "a macro or an #include hides its definition; write its name, "
                                   "parameters and braces out in the program's own source";
}

#define AS_DEFINITION(name, index) "#define GPUPROF_" #name " " #index "\n"

struct rewritten rewrite_kernel(const char *source, const char *kernel, const char *clock)
{
    if (strncmp(source, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        source += strlen(BYTE_ORDER_MARK);
    struct rewriter rewriter = {
        .kernel = kernel, .tokens = {.next = source, .line = 1}, .copied = source};
    struct rewritten *result = &rewriter.result;
    char *edited = NULL;
    size_t size;
    if (!(rewriter.out = open_memstream(&edited, &size)))
        return (struct rewritten){.refusal = "memory ran out"};
    edit(&rewriter);
    bool failed = ferror(rewriter.out);
    failed |= fclose(rewriter.out) != 0;
    if (!result->refusal &&
        (failed || asprintf(&result->source,
                            "#define GPUPROF_CLOCK_%s\n#define GPUPROF_RECORD_WORDS %zu\n%s%s"
                            "#line 1\n%s",
                            clock, stamp_record_words(result->points.count),
                            STAMP_LAYOUT(AS_DEFINITION), stamps_source, edited) < 0))
        *result = (struct rewritten){.refusal = "memory ran out"};
    free(edited);
    return *result;
}
