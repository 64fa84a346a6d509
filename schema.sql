-- The store. Tables, and views that start with _, are private; the other views are described in docs/store.md.
-- This is format 3, as FORMAT in runner/store/store.c says. runner/store/schema.c makes an older store match it.
--
-- A new table or view needs only this file, and is then made in older stores too:
--
-- - A table whose first column is `run` or `sheet` belongs to that run or sheet, and is merged and forgotten with it.
--   One of a run needs `REFERENCES _runs ON DELETE CASCADE`.
-- - The name of a view for users is reserved in runner/experiment/basics.c. If an older store could have given it
--   away, it also goes in runner/store/old_names.c.
PRAGMA application_id = 0x6f646473; -- "odds"

-- Runs, with all that a report or a merge needs once the files are gone.

CREATE TABLE _runs (
    run         INTEGER PRIMARY KEY,
    identity    TEXT NOT NULL UNIQUE, -- random, so that merging a store twice adds nothing
    fingerprint TEXT NOT NULL,        -- equal for runs and shards of the same files and arguments
    experiment  TEXT NOT NULL,
    description TEXT,
    game        TEXT NOT NULL,
    status      TEXT NOT NULL CHECK (status IN ('running', 'interrupted', 'partial', 'failed', 'finished')),
    started     TEXT NOT NULL,
    moment      INTEGER NOT NULL,     -- orders an experiment's runs, also across stores: the start in microseconds
    seconds     REAL,
    seed        INTEGER NOT NULL,
    method      TEXT NOT NULL,
    engine      TEXT,
    version     TEXT NOT NULL,
    file        TEXT NOT NULL,
    source      TEXT NOT NULL,
    arguments   TEXT NOT NULL,        -- a JSON list of what the command line overrode
    tournament  INTEGER NOT NULL,
    shard       INTEGER,
    shards      INTEGER,
    passed      INTEGER,              -- checks
    missed      INTEGER,
    unchecked   INTEGER,
    can_be_won  INTEGER               -- 0 where `win` is 0 because the game is played for something else
) STRICT;
CREATE INDEX _runs_by_experiment ON _runs (experiment, status, moment);
CREATE INDEX _runs_by_folded_name ON _runs (experiment COLLATE NOCASE);
CREATE INDEX _runs_by_fingerprint ON _runs (fingerprint);

-- The last run of each experiment that was forgotten. New runs get higher numbers, since that one may still be going.
CREATE TABLE _forgotten (
    last_run INTEGER NOT NULL
) STRICT;

CREATE TABLE _scripts (
    run      INTEGER NOT NULL REFERENCES _runs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    path     TEXT NOT NULL,
    text     TEXT NOT NULL,
    PRIMARY KEY (run, position)
) STRICT;

-- Parameters and options: the columns of the experiment's view.
CREATE TABLE _settings (
    run      INTEGER NOT NULL REFERENCES _runs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    name     TEXT NOT NULL,
    swept    INTEGER NOT NULL, -- its place in the sweep, from 1; else 0
    PRIMARY KEY (run, position)
) STRICT, WITHOUT ROWID;

-- A series is a metric or its distribution.
CREATE TABLE _series (
    run         INTEGER NOT NULL REFERENCES _runs ON DELETE CASCADE,
    series      INTEGER NOT NULL,
    metric      TEXT NOT NULL,
    item        TEXT,
    item2       TEXT,
    description TEXT NOT NULL,
    count_series INTEGER, -- the series whose remark has a `most` above 0 where the metric is observed; NULL before format 3
    PRIMARY KEY (run, series)
) STRICT, WITHOUT ROWID;

CREATE TABLE _sections (
    run      INTEGER NOT NULL REFERENCES _runs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    place    TEXT NOT NULL,
    title    TEXT,
    text     TEXT,
    sql      TEXT,
    chart    TEXT NOT NULL,
    x        TEXT,
    y        TEXT,
    series   TEXT,
    low      TEXT,
    high     TEXT,
    cell     TEXT,
    y_from   REAL,
    y_to     REAL,
    baseline REAL,
    panel    TEXT,
    baseline_column TEXT,
    facts    TEXT,
    PRIMARY KEY (run, position)
) STRICT;

CREATE TABLE _findings (
    run      INTEGER NOT NULL REFERENCES _runs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    kind     TEXT NOT NULL CHECK (kind IN ('note', 'warning', 'miss', 'failure')),
    text     TEXT NOT NULL,
    PRIMARY KEY (run, position)
) STRICT;

CREATE TABLE _points (
    run    INTEGER NOT NULL REFERENCES _runs ON DELETE CASCADE,
    point  INTEGER NOT NULL,
    label  TEXT,
    params TEXT NOT NULL,
    PRIMARY KEY (run, point)
) STRICT, WITHOUT ROWID;

-- What `find` looked for, and its answer in words.
CREATE TABLE _goals (
    run     INTEGER PRIMARY KEY REFERENCES _runs ON DELETE CASCADE,
    measure TEXT NOT NULL,
    target  REAL,
    title   TEXT NOT NULL,
    text    TEXT NOT NULL,
    across  TEXT,   -- a JSON list of the settings that it did not choose, with `label` for the cases
    searched INTEGER -- its points are only the finalists of a search
) STRICT;

CREATE TABLE _ranks (
    run     INTEGER NOT NULL REFERENCES _runs ON DELETE CASCADE,
    point   INTEGER NOT NULL,
    rank    INTEGER NOT NULL,
    tied    INTEGER NOT NULL,
    value   REAL NOT NULL,
    ci_low  REAL,
    ci_high REAL,
    trials  INTEGER,
    PRIMARY KEY (run, rank)
) STRICT, WITHOUT ROWID;

-- What the seats' `win` adds up to, in a script's game.
CREATE TABLE _win_share_rows (
    run      INTEGER NOT NULL REFERENCES _runs ON DELETE CASCADE,
    share    TEXT NOT NULL CHECK (share IN ('team', 'no winner')),
    point    INTEGER NOT NULL,
    method   TEXT NOT NULL,
    value    REAL NOT NULL,
    ci_low   REAL,
    ci_high  REAL,
    fraction TEXT,
    PRIMARY KEY (run, share, point, method)
) STRICT, WITHOUT ROWID;

-- How good each `learned` bot became: a seat's mean of the aim against one opponent, before its practice and after.
CREATE TABLE _practices (
    run          INTEGER NOT NULL REFERENCES _runs ON DELETE CASCADE,
    practice     INTEGER NOT NULL,
    bot          TEXT NOT NULL,
    aim          TEXT NOT NULL,
    opponent     TEXT NOT NULL, -- in words, such as "against random"
    decisions    INTEGER NOT NULL,
    first        REAL,
    value        REAL,
    ci_low       REAL,
    ci_high      REAL,
    gain         REAL,          -- by its last three tenths
    gain_low     REAL,
    gain_high    REAL,
    is_improving INTEGER,       -- NULL where the practice was too short to tell
    mixes        INTEGER NOT NULL,
    PRIMARY KEY (run, practice)
) STRICT;

CREATE TABLE _learning_rows (
    run       INTEGER NOT NULL REFERENCES _runs ON DELETE CASCADE,
    practice  INTEGER NOT NULL,
    position  INTEGER NOT NULL,
    decisions INTEGER NOT NULL,
    value     REAL,
    ci_low    REAL,
    ci_high   REAL,
    PRIMARY KEY (run, practice, position)
) STRICT, WITHOUT ROWID;

-- Results. A sheet holds the rows of one method at one point. Its key is a hash of all that they depend on, so
-- runs share sheets and never compute one twice.

CREATE TABLE _sheets (
    sheet INTEGER PRIMARY KEY,
    key   TEXT NOT NULL UNIQUE
) STRICT;

CREATE TABLE _rows (
    sheet    INTEGER NOT NULL,
    series   INTEGER NOT NULL,
    position INTEGER NOT NULL,
    item     ANY,     -- a whole number or a name
    item2    ANY,
    value    REAL NOT NULL,
    ci_low   REAL,    -- these three are NULL in an exact row
    ci_high  REAL,
    stderr   REAL,
    trials   INTEGER, -- of a kept row: the trial's number
    fraction TEXT,
    PRIMARY KEY (sheet, series, position)
) STRICT, WITHOUT ROWID;

-- A row for each value of each kept trial would take longer to store than the trials take to play. So a kept row of
-- _rows may stand for itself and the next ones of its series, which are then all listed here as a JSON array of
--   value × 2^24 + (trial - that row's trial) × 2^12 + item, with 4095 for no item.
CREATE TABLE _kept_runs (
    sheet    INTEGER NOT NULL,
    series   INTEGER NOT NULL,
    position INTEGER NOT NULL,
    entries  TEXT NOT NULL,
    PRIMARY KEY (sheet, series, position)
) STRICT;

-- Why a series has no exact value, or the range that the solver found for it.
CREATE TABLE _remarks (
    sheet  INTEGER NOT NULL REFERENCES _sheets ON DELETE CASCADE,
    series INTEGER NOT NULL,
    reason TEXT,
    least  REAL,
    most   REAL,
    PRIMARY KEY (sheet, series)
) STRICT, WITHOUT ROWID;

-- What every run that uses a sheet must say about it, such as how much play the solver left out.
CREATE TABLE _caveats (
    sheet    INTEGER NOT NULL REFERENCES _sheets ON DELETE CASCADE,
    position INTEGER NOT NULL,
    warning  INTEGER NOT NULL, -- else it is a note
    topic    TEXT NOT NULL,    -- of a topic's caveats, a run tells the one with the most weight
    weight   REAL,
    text     TEXT NOT NULL,
    PRIMARY KEY (sheet, position)
) STRICT;

-- How the solved seats play, in an exact sheet.
CREATE TABLE _strategy_rows (
    sheet    INTEGER NOT NULL,
    position INTEGER NOT NULL,
    seat     INTEGER NOT NULL,
    view     TEXT NOT NULL, -- JSON
    history  TEXT,          -- JSON
    action   ANY NOT NULL,  -- a whole number or a name
    chance   REAL NOT NULL,
    value    REAL,
    reached  REAL,
    same_as  INTEGER,       -- the position of the row that holds its view and history in its place, where they are long
    PRIMARY KEY (sheet, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE _mistake_rows (
    sheet    INTEGER NOT NULL,
    position INTEGER NOT NULL,
    seat     INTEGER NOT NULL,
    view     TEXT NOT NULL,
    chose    ANY NOT NULL,
    best     ANY NOT NULL,
    loss     REAL,
    per_game REAL,
    PRIMARY KEY (sheet, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE _point_sheets (
    run   INTEGER NOT NULL REFERENCES _runs ON DELETE CASCADE,
    point INTEGER NOT NULL,
    role  INTEGER NOT NULL, -- 0 simulated, 1 exact, 2 and 3 their differences, 4 kept trials
    sheet INTEGER NOT NULL REFERENCES _sheets,
    PRIMARY KEY (run, point, role)
) STRICT, WITHOUT ROWID;
CREATE INDEX _point_sheets_by_sheet ON _point_sheets (sheet);

-- Work. A span is the packed tally of the trials from `first` up to but not including `last`. Tallies add exactly,
-- so any spans that join end to end give the rows of an unbroken run.

CREATE TABLE _spans (
    work     TEXT NOT NULL, -- a hash of all that a trial depends on
    first    INTEGER NOT NULL,
    last     INTEGER NOT NULL,
    tally    BLOB NOT NULL,
    checksum TEXT,          -- of the other four; NULL in a span from format 1
    PRIMARY KEY (work, first, last)
) STRICT;

-- The spans and sheets that a run has made or used, which `forget` must leave while the run stays.
CREATE TABLE _run_works (
    run  INTEGER NOT NULL REFERENCES _runs ON DELETE CASCADE,
    work TEXT NOT NULL,
    PRIMARY KEY (run, work)
) STRICT, WITHOUT ROWID;

-- What bots have prepared, such as a solved game or a practice, under a hash of all that it depends on.
CREATE TABLE _prepared (
    work  TEXT PRIMARY KEY,
    stage INTEGER NOT NULL, -- rises as the work goes on
    size  INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE _prepared_pieces (
    work     TEXT NOT NULL REFERENCES _prepared ON DELETE CASCADE,
    start    INTEGER NOT NULL,
    checksum TEXT NOT NULL,
    bytes    BLOB NOT NULL,
    PRIMARY KEY (work, start)
) STRICT;

-- The experiments that have made or read it, and the games that `play` did so for. `forget` removes it with the last.
CREATE TABLE _prepared_users (
    work TEXT NOT NULL,
    user TEXT NOT NULL,
    PRIMARY KEY (work, user)
) STRICT, WITHOUT ROWID;

-- Views. CROSS JOIN fixes the order of the loops, so rows come in the order of the file.

CREATE VIEW _latest AS
SELECT run FROM _runs AS r
WHERE run = (SELECT run FROM _runs WHERE experiment = r.experiment AND status = 'finished' ORDER BY moment DESC LIMIT 1);

CREATE VIEW _values AS
SELECT r.experiment, r.run, ifnull(p.params ->> 'game', r.game) AS game, p.label, p.params,
       CASE WHEN l.role IN (1, 3) THEN 'exact' ELSE 'simulate' END AS method,
       s.metric, v.item, v.item2, v.value,
       CASE WHEN l.role IN (1, 3) THEN v.value ELSE v.ci_low END AS ci_low,
       CASE WHEN l.role IN (1, 3) THEN v.value ELSE v.ci_high END AS ci_high,
       CASE WHEN l.role IN (1, 3) THEN 0.0 ELSE v.stderr END AS stderr,
       v.trials, v.fraction, p.point, l.role, s.series, v.sheet, v.position,
       r.run = (SELECT run FROM _runs WHERE experiment = r.experiment AND status = 'finished' ORDER BY moment DESC LIMIT 1) AS latest
FROM _runs AS r
CROSS JOIN _points AS p ON p.run = r.run
CROSS JOIN _point_sheets AS l ON l.run = p.run AND l.point = p.point
CROSS JOIN _series AS s ON s.run = r.run
CROSS JOIN _rows AS v ON v.sheet = l.sheet AND v.series = s.series;

CREATE VIEW all_results AS
SELECT experiment, run, game, label, params, method, metric, item, item2, value, ci_low, ci_high, stderr, trials, fraction
FROM _values WHERE role < 2;

CREATE VIEW results AS
SELECT experiment, run, game, label, params, method, metric, item, item2, value, ci_low, ci_high, stderr, trials, fraction
FROM _values WHERE role < 2 AND latest;

CREATE VIEW differences AS
SELECT experiment, run, game, label, params, method, metric, item, item2, value, ci_low, ci_high, stderr, trials, fraction
FROM _values WHERE role IN (2, 3) AND latest;

CREATE VIEW trial_results AS
SELECT experiment, run, label, params, CAST(trials + ifnull(e.value >> 12 & 4095, 0) AS INTEGER) AS trial, metric,
       iif(e.value IS NULL, item, nullif(e.value & 4095, 4095)) AS item, item2,
       CAST(ifnull(e.value >> 24, v.value) AS REAL) AS value
FROM _values AS v LEFT JOIN _kept_runs AS k USING (sheet, series, position) LEFT JOIN json_each(k.entries) AS e
WHERE role = 4 AND latest;

CREATE VIEW runs AS
SELECT run, experiment, game, status, started, seconds, seed, engine, version, source FROM _runs;

CREATE VIEW metrics AS
SELECT game, metric, item, item2, description
FROM (SELECT game, metric, item, item2, s.description, series, max(moment)
      FROM _series AS s JOIN _runs USING (run) GROUP BY game, metric)
ORDER BY game, series;

-- Pairings share deals, so their errors may all lean one way. The mean of their bounds holds even then.
CREATE VIEW _standings AS
WITH seatings AS (
    SELECT experiment, run, label, json_remove(params, '$.seats') AS params, point, item, value, ci_low, ci_high, trials,
           json_extract(params, CASE item % 2 WHEN 1 THEN '$.seats[0]' ELSE '$.seats[1]' END) AS bot,
           json_extract(params, CASE item % 2 WHEN 1 THEN '$.seats[1]' ELSE '$.seats[0]' END) AS opponent
    FROM _values AS v
    WHERE metric = 'win' AND role = (SELECT method = 'exact' FROM _runs WHERE run = v.run AND tournament)
), matches AS (
    SELECT experiment, run, label, params, bot, min(point) AS point, sum(trials) FILTER (WHERE item <= 2) AS games,
           avg(value) AS score, avg(ci_low) AS ci_low, avg(ci_high) AS ci_high
    FROM seatings GROUP BY experiment, run, label, params, bot, opponent
)
SELECT experiment, run, label, params, bot, sum(games) AS games, avg(score) AS score, avg(ci_low) AS ci_low,
       avg(ci_high) AS ci_high, min(score) AS worst,
       min(min(point)) OVER (PARTITION BY experiment, run, label, params) AS point
FROM matches GROUP BY experiment, run, label, params, bot
ORDER BY run, point, score DESC, bot;

CREATE VIEW standings AS
SELECT experiment, run, label, params, bot, games, score, ci_low, ci_high, worst
FROM _standings WHERE run IN _latest
ORDER BY run, point, score DESC, bot;

CREATE VIEW _win_shares AS
SELECT experiment, label, params, w.* FROM _runs JOIN _win_share_rows AS w USING (run) JOIN _points USING (run, point);

-- Each tail is summed from its own end, which keeps the digits of a small one. A sum within rounding of a whole
-- percentage is taken to be that, so that the chances of a die's first three faces reach one half. Each term
-- of a sum may add 1.2e-16 to its rounding.
--
-- SQLite applies a query's condition before a window only if it is on columns that every window is partitioned by. So
-- the partition names each column that is the same throughout it.
CREATE VIEW distributions AS
SELECT experiment, run, label, params, method, metric, item, value, chance,
       iif(at_least > 0.005 AND abs(at_least - round(at_least, 2)) < 1e-12 + 1.2e-16 * above, round(at_least, 2), at_least) AS at_least,
       iif(at_most > 0.005 AND abs(at_most - round(at_most, 2)) < 1e-12 + 1.2e-16 * below, round(at_most, 2), at_most) AS at_most
FROM (
    SELECT *, count(*) OVER (distribution ORDER BY value ROWS UNBOUNDED PRECEDING) AS below,
           count(*) OVER (distribution ORDER BY value DESC ROWS UNBOUNDED PRECEDING) AS above,
           sum(chance) OVER (distribution ORDER BY value ROWS UNBOUNDED PRECEDING) AS at_most,
           sum(chance) OVER (distribution ORDER BY value DESC ROWS UNBOUNDED PRECEDING) AS at_least
    FROM (SELECT experiment, run, label, params, method, substr(metric, 1, length(metric) - 13) AS metric, item,
                 item2 AS value, value AS chance, point, role, series
          FROM _values WHERE role < 2 AND latest AND metric GLOB '*.distribution')
    WINDOW distribution AS (PARTITION BY run, point, role, series, item, experiment, label, params, method, metric)
);

-- A distribution's rows stand together by ascending value, so each is found by its first row and read without a sort.
-- Joining json_each makes SQLite work out a subquery once for a row, however many columns use it.
CREATE VIEW _summaries AS
SELECT experiment, run, label, params, method, substr(metric, 1, length(metric) - 13) AS metric, item,
       (SELECT sum(item2 * value) / sum(value) FROM _rows
        WHERE sheet = v.sheet AND series = v.series AND position BETWEEN v.position AND last.value) AS mean,
       (SELECT sqrt(sum(value * (item2 - mean) * (item2 - mean)))
        FROM (SELECT sum(item2 * value) / sum(value) AS mean FROM _rows
              WHERE sheet = v.sheet AND series = v.series AND position BETWEEN v.position AND last.value)
        CROSS JOIN _rows WHERE sheet = v.sheet AND series = v.series AND position BETWEEN v.position AND last.value) AS sd,
       item2 AS min, cuts.value ->> 0 AS p5, cuts.value ->> 1 AS p25, cuts.value ->> 2 AS median,
       cuts.value ->> 3 AS p75, cuts.value ->> 4 AS p95, cuts.value ->> 5 AS max, point, latest
FROM _values AS v
CROSS JOIN json_each(ifnull(
    (SELECT min(position) - 1 FROM _rows
     WHERE sheet = v.sheet AND series = v.series AND position > v.position AND item IS NOT v.item),
    (SELECT max(position) FROM _rows WHERE sheet = v.sheet AND series = v.series))) AS last
CROSS JOIN json_each((
    SELECT json_array(json_array(min(item2) FILTER (WHERE reached > 0.05), min(item2) FILTER (WHERE reached > 0.25),
                                 min(item2) FILTER (WHERE reached > 0.5), min(item2) FILTER (WHERE reached > 0.75),
                                 min(item2) FILTER (WHERE reached > 0.95), max(item2)))
    FROM (SELECT item2, 1e-12 + 1.2e-16 * (position - v.position)
                        + sum(value) OVER (ORDER BY position ROWS UNBOUNDED PRECEDING) AS reached
          FROM _rows WHERE sheet = v.sheet AND series = v.series AND position BETWEEN v.position AND last.value))) AS cuts
WHERE role < 2 AND v.metric GLOB '*.distribution' AND NOT EXISTS (
    SELECT 1 FROM _rows WHERE sheet = v.sheet AND series = v.series AND position = v.position - 1 AND item IS v.item);

CREATE VIEW summaries AS
SELECT experiment, run, label, params, method, metric, item, mean, sd, min, p5, p25, median, p75, p95, max
FROM _summaries WHERE latest;

CREATE VIEW _found AS
SELECT r.experiment, r.run, p.label, p.params, rank, tied, value, ci_low, ci_high, trials
FROM _runs AS r CROSS JOIN _ranks AS k ON k.run = r.run CROSS JOIN _points AS p ON p.run = k.run AND p.point = k.point;

CREATE VIEW found AS SELECT * FROM _found WHERE run IN _latest;

CREATE VIEW _learning AS
SELECT r.experiment, r.run, p.bot, l.decisions, l.value, l.ci_low, l.ci_high
FROM _runs AS r
CROSS JOIN _practices AS p ON p.run = r.run
CROSS JOIN _learning_rows AS l ON l.run = p.run AND l.practice = p.practice;

CREATE VIEW learning AS SELECT * FROM _learning WHERE run IN _latest;

CREATE VIEW _latest_sheets AS
SELECT r.experiment, r.run, p.label, p.params, p.point, l.role, l.sheet
FROM _runs AS r
CROSS JOIN _points AS p ON p.run = r.run
CROSS JOIN _point_sheets AS l ON l.run = p.run AND l.point = p.point
WHERE r.run IN _latest;

CREATE VIEW strategies AS
SELECT experiment, run, label, params, seat,
       iif(same_as IS NULL, view, (SELECT view FROM _strategy_rows WHERE sheet = s.sheet AND position = s.same_as)) AS view,
       iif(same_as IS NULL, history, (SELECT history FROM _strategy_rows WHERE sheet = s.sheet AND position = s.same_as)) AS history,
       action, chance, value, reached
FROM _latest_sheets CROSS JOIN _strategy_rows AS s USING (sheet);

CREATE VIEW mistakes AS
SELECT experiment, run, label, params, iif(role = 1, 'exact', 'simulate') AS method, seat, view, chose, best, loss, per_game
FROM _latest_sheets CROSS JOIN _mistake_rows USING (sheet);
