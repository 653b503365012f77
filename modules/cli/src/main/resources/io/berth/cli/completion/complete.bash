# shellcheck shell=bash
# Completion for berth in bash, from `berth completion bash`.
#
# _berth_describe sets three variables for a command: its commands, its options, each as NAME or NAME=VALUE, and the
# VALUE of its operand. A VALUE is a kind, and then any words to choose from, with colons between.

# Adds the lines of `compgen ARGUMENTS...` to the reply, each after PREFIX.
_berth_offer() {
  local prefix=$1 line
  shift
  while IFS= read -r line; do COMPREPLY+=("$prefix$line"); done < <(compgen "$@")
}

_berth_offer_value() {
  local value=$1 typed=$2 choices=${1#*:}
  case ${value%%:*} in
    # Readline's own completion of names knows about quotes, tildes and variables.
    file) compopt -o default 2>/dev/null ;;
    folder) compopt -o dirnames 2>/dev/null ;;
    user) _berth_offer '' -u -- "$typed" ;;
    word) _berth_offer '' -W "${choices//:/ }" -- "$typed" ;;
    words) _berth_offer "${typed%"${typed##*,}"}" -W "${choices//:/ }" -- "${typed##*,}" ;;
  esac
}

# The job's own command begins at that index of COMP_WORDS.
_berth_offer_command() {
  if declare -F _command_offset >/dev/null; then
    _command_offset "$1"
  elif (($1 == COMP_CWORD)); then
    compopt -o filenames 2>/dev/null
    _berth_offer '' -c -- "$2"
  else
    _berth_offer_value file "$2"
  fi
}

# Sets `awaited` to the VALUE of that option, or to nothing if it takes none.
_berth_await() {
  local option
  awaited=
  for option in $options; do
    if [[ $option == "$1"=* ]]; then awaited=${option#*=}; fi
  done
}

# Bash splits a100:2 and --state=queued into three words. This sets `words` as typed, and `starts` to their indices.
_berth_split() {
  local rest=${COMP_LINE:0:COMP_POINT} trimmed part at
  for ((at = 0; at <= COMP_CWORD; at++)); do
    trimmed=${rest#"${rest%%[![:space:]]*}"}
    part=${COMP_WORDS[at]}
    if ((at == COMP_CWORD)); then part=$trimmed; fi
    if ((at > 0)) && [[ $trimmed == "$rest" ]]; then
      words[${#words[@]} - 1]+=$part
    else
      words+=("$part")
      starts+=("$at")
    fi
    rest=${trimmed#"$part"}
  done
}

_berth() {
  local IFS=$' \t\n' typed=${2-} command=berth commands='' options='' operand='' awaited='' ended='' word at last option
  local -a words=() starts=()
  COMPREPLY=()
  _berth_split
  _berth_describe "$command"
  last=$((${#words[@]} - 1))
  for ((at = 1; at < last; at++)); do
    word=${words[at]}
    if [[ -n $awaited ]]; then
      awaited=
    elif [[ -z $ended && $word == -- ]]; then
      ended=yes
    elif [[ -z $ended && $word == -* ]]; then
      _berth_await "$word"
    elif [[ " $commands " == *" $word "* ]]; then
      command+=" $word"
      _berth_describe "$command"
    elif [[ $operand == command ]]; then
      _berth_offer_command "${starts[at]}" "$typed"
      return
    else
      commands='' operand=''
    fi
  done

  word=${words[last]}
  if [[ -n $awaited ]]; then
    _berth_offer_value "$awaited" "$typed"
  elif [[ -z $ended && $word == -*=* ]]; then
    _berth_await "${word%%=*}"
    _berth_offer_value "$awaited" "$typed"
  elif [[ -z $ended && $word == -* ]]; then
    for option in $options; do
      if [[ ${option%%=*} == "$word"* ]]; then COMPREPLY+=("${option%%=*}"); fi
    done
  elif [[ $operand == command ]]; then
    _berth_offer_command "${starts[last]}" "$typed"
  else
    _berth_offer '' -W "$commands" -- "$typed"
    _berth_offer_value "$operand" "$typed"
  fi
}

complete -F _berth berth
