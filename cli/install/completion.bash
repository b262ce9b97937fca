# shellcheck shell=bash
# Bash completion for marathon. `marathon manual --format bash` prints this with its table filled.
# The helpers share `words` and `current` with _marathon, and each adds to COMPREPLY.

declare -gA _marathon_table

# Sets `words` to the line up to the cursor. Bash splits at ":" and "=", which specs hold.
_marathon_split() {
    local line=${COMP_LINE:0:COMP_POINT} word
    words=()
    for word in "${COMP_WORDS[@]:0:COMP_CWORD}"; do
        _marathon_take "$word"
    done
    word=${line#"${line%%[![:space:]]*}"}
    _marathon_take "$word"
}

_marathon_take() {
    if [[ ${#words[@]} -eq 0 || $line == [[:space:]]* ]]; then
        words+=("$1")
    else
        words[-1]+=$1
    fi
    line=${line#*"$1"}
}

# Offers those of the words in $2 that, after the text $1, fit the current word.
_marathon_offer() {
    local word offered
    read -rd '' -a offered <<<"$2"
    for word in "${offered[@]}"; do
        [[ $1$word != "$current"* ]] || COMPREPLY+=("$1$word")
    done
}

_marathon_offer_files() {
    local file
    compopt -o filenames 2>/dev/null
    while IFS= read -r file; do
        COMPREPLY+=("$1$file")
    done < <(compgen -f -- "${current#"$1"}")
}

# $1 is GAME or AGENT. Offers names, then parameters, then their values.
_marathon_offer_spec() {
    local name=${current%%:*} setting=${current##*[:,]} values
    if [[ $current != *:* ]]; then
        _marathon_offer '' "${_marathon_table[$1]}"
    elif [[ $setting != *=* ]]; then
        _marathon_offer "${current%"$setting"}" "${_marathon_table[$1 $name]-}"
    else
        values=${_marathon_table[$1 $name ${setting%%=*}]-}
        if [[ $values == FILE ]]; then
            _marathon_offer_files "${current%=*}="
        else
            _marathon_offer "${current%=*}=" "$values"
        fi
    fi
}

# $1 is an operand or a value as the help shows it: "[EXAMPLE]", "text|json" or "FILE...".
_marathon_offer_kinds() {
    local kind kinds
    IFS='|' read -ra kinds <<<"${1//[].[]/}"
    for kind in "${kinds[@]}"; do
        case $kind in
        GAME | AGENT) _marathon_offer_spec "$kind" ;;
        FILE | CONFIG | PAGE | MODEL | PROBLEMS | RATINGS) _marathon_offer_files '' ;;
        EXAMPLE) _marathon_offer '' "$("${words[0]/#\~/$HOME}" init --list 2>/dev/null | cut -d' ' -f1)" ;;
        NAME) [[ $1 != *'|'* ]] || _marathon_offer '' "${_marathon_table[GAME]} ${_marathon_table[AGENT]}" ;;
        *) [[ $1 != *'|'* || $kind != *[[:lower:][:digit:]]* ]] || _marathon_offer '' "$kind" ;;
        esac
    done
}

_marathon_offer_arguments() {
    local command=${words[1]} at=2 position=0 value operands
    if [[ ${#words[@]} -gt 3 && ${_marathon_table[flags $command ${words[2]}]-} ]]; then
        command+=" ${words[at++]}"
    fi
    for (( ; at < ${#words[@]} - 1; at++)); do
        [[ ${words[at]} != -- ]] || return
        value=${_marathon_table[value $command ${words[at]}]-}
        if [[ $value ]] && ((++at == ${#words[@]} - 1)); then
            _marathon_offer_kinds "$value"
            return
        fi
        [[ $value || ${words[at]} == -* ]] || ((++position))
    done
    if [[ $current == --*=* ]]; then
        value=${_marathon_table[value $command ${current%%=*}]-}
        current=${current#*=}
        _marathon_offer_kinds "$value"
    elif [[ $current == -* ]]; then
        _marathon_offer '' "${_marathon_table[flags $command]-}"
    else
        read -ra operands <<<"${_marathon_table[operands $command]-}"
        # An operand with dots may be repeated.
        while ((position > 0)) && [[ ${operands[*]:0:position} == *...* ]]; do
            position=$((position - 1))
        done
        _marathon_offer_kinds "${operands[position]-}"
    fi
}

_marathon() {
    local words current kept
    _marathon_split
    current=${words[-1]}
    COMPREPLY=()
    if [[ ${#words[@]} -eq 2 && $current == -* ]]; then
        _marathon_offer '' '--help --version'
    elif [[ ${#words[@]} -eq 2 || (${#words[@]} -eq 3 && ${words[1]} == help) ]]; then
        _marathon_offer '' "${_marathon_table[COMMAND]}"
    else
        _marathon_offer_arguments
    fi
    [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace 2>/dev/null
    # Bash replaces only $2, the end of the word.
    kept=${current%"$2"}
    [[ $current != *"$2" ]] || COMPREPLY=("${COMPREPLY[@]#"$kept"}")
}

complete -F _marathon marathon
