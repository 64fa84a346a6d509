# shellcheck shell=bash disable=SC2034
# What the benchmarks share. It builds the program unless $ODDSMITH names one, and moves to an empty folder.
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

calc() { awk "BEGIN { printf \"$1\", $2 }"; }
row() { (IFS='|' && echo "|$*|" | sed 's/|/ | /g; s/^ //; s/ $//'); }
table() { printf '\n### %s\n\n' "$1" && shift && row "$@" && printf '|---%.0s' "$@" && echo '|'; }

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
