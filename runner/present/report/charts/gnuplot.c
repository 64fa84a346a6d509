#include "runner/present/report/charts/chart.h"

Gnuplot gnuplot_new(Arena *arena) { return (Gnuplot){arena_string(arena), arena_string(arena), 0}; }

void gnuplot_line(Gnuplot *gnuplot, const char *format, ...) {
    g_autofree char *line = format_arguments(format);
    g_string_append_c(g_string_append(gnuplot->script, line), '\n');
}

void gnuplot_data(Gnuplot *gnuplot) { gnuplot_line(gnuplot, "$data%d << END", ++gnuplot->blocks); }

void gnuplot_row(Gnuplot *gnuplot, const double *numbers, int count) {
    for (int at = 0; at < count; at++)
        g_string_append_c(g_string_append(gnuplot->script, digits_rounded(numbers[at], 17).text),
                          at + 1 < count ? ' ' : '\n');
}

void gnuplot_layer(Gnuplot *gnuplot, const char *format, ...) {
    gnuplot_line(gnuplot, "END");
    g_autofree char *style = format_arguments(format);
    g_string_append_printf(gnuplot->layers, "%s$data%d %s", gnuplot->layers->len ? ", " : "plot ", gnuplot->blocks,
                           style);
}

static void replace_all(char **text, const char *pattern, const char *replacement) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autofree char *old = *text;
    *text = g_regex_replace(regex, old, -1, 0, replacement, 0, NULL);
}

// Leaves what is inside the <svg> element and draws something, and has ink take the canvas's colour.
static void tidy(char **svg) {
    replace_all(svg, "\\s{2,}|[^\\S ]", " ");
    replace_all(svg, "^.*?<svg[^>]*>|</svg>.*", "");
    replace_all(svg,
                "<(title|desc|filter)\\b.*?</\\1>|<g [^>]*> </g>| color=\"black\"| "
                "stroke-line(cap=\"butt\"|join=\"miter\")",
                "");
    replace_all(svg, "(?<=>) +(?=<)| +(?=/?>)|^ | $", "");
    replace_all(svg, "xlink:href", "href");
    replace_all(svg, "rgb\\( *28, *36, *48\\)", "currentColor");
    replace_all(svg, "stroke='rgb\\(230, *233, *239\\)'", "stroke='#e6e9ef'");
}

bool gnuplot_draw(const Gnuplot *gnuplot, Canvas *canvas, Plotter *plotter, int number, GError **error) {
    g_autofree char *script = g_strdup_printf("set terminal svg size %d,%d font ',%d'\n%s%s\n", canvas->width,
                                              canvas->height, FONT_SIZE, gnuplot->script->str, gnuplot->layers->str);
    g_autofree char *svg = plotter_run(plotter, script, error), *own_id = g_strdup_printf("\\1c%d-", number);
    if (!svg) return false;
    tidy(&svg);
    replace_all(&svg, "( id=['\"]|href=['\"]#|url\\(#)", own_id);
    g_string_prepend(canvas->body, svg);
    return true;
}
