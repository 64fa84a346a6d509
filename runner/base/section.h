// A section of a report, as the file gives it and the store keeps it.
#pragma once

// CHART_DEFAULTS stands for all the sections that a file with no `report` would get.
typedef enum { CHART_TABLE, CHART_LINE, CHART_BAR, CHART_SCATTER, CHART_HEATMAP, CHART_DEFAULTS } ChartKind;

// The parts of a chart that name a column of the query.
typedef enum {
    ROLE_X,
    ROLE_Y,
    ROLE_SERIES,
    ROLE_LOW,
    ROLE_HIGH,
    ROLE_CELL,
    ROLE_PANEL,
    ROLE_BASELINE,
    ROLE_COUNT
} Role;

typedef struct {
    const char *place; // in the file
    const char *title, *text, *sql;
    ChartKind chart;
    const char *columns[ROLE_COUNT];
    double y_from, y_to, baseline; // NAN where not given; a baseline is either this number or a column
    const char *facts;             // a query whose first row fills {column} in the title and the text
    const char *folded;            // of a default table: it is closed until this label is opened
} Section;

extern const char *const chart_names[], *const role_names[]; // both end with NULL

// What each kind of chart has room for.
enum { MOST_BARS = 600, MOST_LINE_POINTS = 10000, MOST_CELLS = 40000, LONGEST_SIDE = 1000, MOST_PANELS = 36 };
enum { DISTINCT_COLOURS = 8 };

// Cells of a heatmap that give no advice, and are grey.
#define EITHER "either"
#define DEPENDS "depends"
