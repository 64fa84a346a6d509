#include "runner/report/gnuplot.h"

#include "runner/base/text.h"
#include "runner/report/page.h"

#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

Drawing *drawing_new(Arena *arena) {
    Drawing *drawing = arena_zeros(arena, Drawing, 1);
    *drawing = (Drawing){arena,
                         arena_string(arena),
                         arena_string(arena),
                         arena_keep(arena, g_ptr_array_new_with_free_func(g_free), (GDestroyNotify)g_ptr_array_unref),
                         CHART_WIDTH,
                         370,
                         0};
    return drawing;
}

void drawing_set(Drawing *drawing, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(drawing->script, format, arguments);
    va_end(arguments);
    g_string_append_c(drawing->script, '\n');
}

const char *drawing_text(Drawing *drawing, const char *text, int most) {
    GString *shown = g_string_new(NULL);
    for (int width = 0, whole = text_width(text); *text; text = g_utf8_next_char(text)) {
        g_string_append_unichar(shown, g_utf8_get_char(text));
        width += g_unichar_iswide(g_utf8_get_char(text)) ? 2 : 1;
        if (whole <= most || width < most - 1) continue;
        g_string_append(shown, "…");
        break;
    }
    g_autofree char *number = g_strdup_printf("~%u", drawing->texts->len);
    g_autofree char *padding = g_strnfill((gsize)MAX(0, text_width(shown->str) - (int)strlen(number)), '~');
    g_ptr_array_add(drawing->texts, g_string_free(shown, false));
    return arena_keep(drawing->arena, g_strconcat("\"", number, padding, "\"", NULL), g_free);
}

void drawing_data(Drawing *drawing) { drawing_set(drawing, "$data%d << END", ++drawing->blocks); }

void drawing_layer(Drawing *drawing, const char *format, ...) {
    drawing_set(drawing, "END");
    g_string_append_printf(drawing->layers, "%s$data%d ", drawing->layers->len ? ", " : "plot ", drawing->blocks);
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(drawing->layers, format, arguments);
    va_end(arguments);
}

// -d leaves out the user's own settings, and the locale is fixed, so that every machine draws the same.
static char *run_gnuplot(const char *script, GError **error) {
    g_autofree char *path = NULL, *svg = NULL, *complaint = NULL, *program = g_find_program_in_path("gnuplot");
    if (!program) {
        fail(error, ERROR_FAILED,
             "charts need gnuplot, which is not installed; on Debian: apt-get install gnuplot-nox");
        return NULL;
    }
    int file = g_file_open_tmp("oddsmith-XXXXXX.gp", &path, error), status = 0;
    if (file < 0) return NULL;
    close(file);
    g_auto(GStrv) environment = g_environ_unsetenv(g_environ_setenv(g_get_environ(), "LC_ALL", "C", true), "GNUTERM");
    const char *words[] = {program, "-d", path, NULL};
    bool ran = g_file_set_contents_full(path, script, -1, G_FILE_SET_CONTENTS_NONE, 0600, error) &&
               g_spawn_sync(NULL, (char **)words, environment, G_SPAWN_STDIN_FROM_DEV_NULL, NULL, NULL, &svg,
                            &complaint, &status, error);
    g_unlink(path);
    if (ran && status == 0 && strstr(svg, "<svg") && strstr(svg, "</svg>")) return g_steal_pointer(&svg);
    if (ran) fail(error, ERROR_FAILED, "gnuplot failed: %.300s", g_strstrip(complaint));
    return NULL;
}

static gboolean restore_text(const GMatchInfo *match, GString *out, gpointer texts) {
    g_autofree char *number = g_match_info_fetch(match, 1);
    guint at = (guint)strtoul(number, NULL, 10);
    if (at < ((GPtrArray *)texts)->len) append_markup(out, ((GPtrArray *)texts)->pdata[at]);
    return false;
}

static void replace_all(char **text, const char *pattern, const char *replacement) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autofree char *old = *text;
    *text = g_regex_replace(regex, old, -1, 0, replacement, 0, NULL);
}

const char *drawing_render(Drawing *drawing, int number, GError **error) {
    g_autofree char *script =
        g_strdup_printf("set terminal svg size %d,%d font 'sans-serif,%d' noenhanced background '#ffffff'\n%s%s\n",
                        drawing->width, drawing->height, FONT_SIZE, drawing->script->str, drawing->layers->str);
    g_autofree char *svg = run_gnuplot(script, error), *own_id = g_strdup_printf("\\1c%d-", number);
    if (!svg) return NULL;
    // Titles would show as tooltips, and the rest is bulk that draws nothing.
    replace_all(&svg, "\\s+", " ");
    replace_all(&svg,
                "^.*?(?=<svg)|<(title|desc)>.*?</\\1>|<g [^>]*> </g>| font-family=\"sans-serif\"| "
                "stroke-line(cap=\"butt\"|join=\"miter\")",
                "");
    replace_all(&svg, "(?<=>) +(?=<)| +(?=/?>)| $", "");
    replace_all(&svg, "^<svg ", "<svg font-family=\"system-ui, sans-serif\" ");
    replace_all(&svg, "( id=['\"]|href=['\"]#|url\\(#)", own_id);
    g_autoptr(GRegex) placeholder = g_regex_new("~([0-9]+)~*", G_REGEX_RAW, 0, NULL);
    return arena_keep(drawing->arena,
                      g_regex_replace_eval(placeholder, svg, -1, 0, 0, restore_text, drawing->texts, NULL), g_free);
}
