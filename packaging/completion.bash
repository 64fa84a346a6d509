# Bash completion for oddsmith. Commands, options and games come from the program, so they cannot go stale.
_oddsmith() {
    local program=$1 current=$2 previous=$3 words=
    if [ "$COMP_CWORD" -eq 1 ]; then
        words="$("$program" --help | sed -n 's/^  \([a-z][a-z]*\) .*/\1/p') --help --version"
    elif [[ $current == -* ]]; then
        words=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null | grep -o -- ' --[a-z-]*')
    else
        case $previous in
        --format) words="table csv json" ;;
        --method) words="simulate exact both" ;;
        --where) compopt +o default ;;
        --emit-c) words="tuned general" ;;
        --engine) words="kernel rules" ;;
        --encoding) words="fair base decimal sum shift_jis gbk big5 euc-kr windows-1250 windows-1251 windows-1252" ;;
        games | new | play) words=$("$program" games --format csv | sed '1d; s/,.*//') ;;
        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _oddsmith oddsmith
