# shellcheck shell=bash disable=SC2034
# What the benchmarks share. It builds the program unless $ODDSMITH names one, and moves to an empty folder.
#
# A benchmark's arguments are extended regular expressions, which pick rows by TABLE/ROW; with none it prints every row.
# So TABLE/ picks a table. Rows that share their work are picked only together, in that way.
root=$(realpath "$(dirname "$0")/..")
"$root/tools/install-packages" time
[ -n "${ODDSMITH:-}" ] || "$root/tools/build" oddsmith
ODDSMITH=$(realpath "${ODDSMITH:-$root/build/oddsmith}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
ln -s "$ODDSMITH" oddsmith
export ODDSMITH PATH=$work:$PATH XDG_CACHE_HOME=$work/cache
rounds=${ROUNDS:-3}
pattern=$(IFS='|' && echo "$*")

calc() { awk "BEGIN { printf \"$1\", $2 }"; }
row() { (IFS='|' && echo "|$*|" | sed 's/|/ | /g; s/^ //; s/ $//'); }

# Arguments: NAME TITLE HEADING...
begin_table() { table_name=$1 title=$2 heading=("${@:3}"); }

# Whether this row is picked, or with no argument the whole table. The first that is prints the table's heading.
picks() {
    [[ $table_name/${1:-} =~ $pattern ]] || return 1
    [ ${#heading[@]} -eq 0 ] || { printf '\n### %s\n\n' "$title" && row "${heading[@]}" && printf '|---%.0s' "${heading[@]}" && echo '|'; }
    heading=()
}

# Sets `seconds` to the best of some rounds, and `megabytes` to the peak. Each round starts from the store $from, or none,
# and reads the file $input. With CLOCK=processor, the time is the processor's.
measure() {
    local best=1e9 start round took TIMEFORMAT='%3U + %3S'
    for ((round = 0; round < ${once:-rounds}; round++)); do
        rm -f results.db*
        [ -z "${from:-}" ] || cp "$from" results.db
        start=$EPOCHREALTIME
        { time /usr/bin/time -f %M -o peak "$@" <"${input:-/dev/null}" >out 2>err; } 2>spent ||
            [ $? -eq "${status:-0}" ] || { cat err >&2 && exit 1; }
        took="$EPOCHREALTIME - $start"
        [ "${CLOCK:-}" != processor ] || took=$(<spent)
        best=$(calc %.6f "($took < $best) ? $took : $best")
    done
    seconds=$best megabytes=$(calc %.0f "$(tail -n 1 peak) / 1024")
}

per_trial() { calc %.3f "$seconds * 1e9 / $1"; }
shown() { calc "$(calc %s "($1 >= 100) ? \"%.0f\" : \"%.3g\"")" "$1"; }
