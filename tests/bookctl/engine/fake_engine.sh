#!/bin/sh
# A UCI engine with the fault named by its first argument. In the current directory, it appends its process IDs
# to `pids` and its input to `commands.log`. It responds to `go` with the file `search_output`, if that exists.
fault=${1:-none}
echo $$ >>pids

start_child() {
  sleep 600 &
  echo $! >>pids
}

hang() {
  trap '' HUP INT TERM
  start_child
  wait
}

print_search_output() {
  if [ -f search_output ]; then cat search_output; else echo 'bestmove a2a3'; fi
}

run_search() {
  case $fault in
    crash) echo 'info string about to crash' && kill -s SEGV $$ ;;
    ignore-movetime) searching=yes && return ;;
    orphan) start_child && exit 7 ;;
    hang) hang ;;
    excess-output) exec yes 'info string excess-output' ;;
    endless-line) exec cat /dev/zero ;;
    endless-info) while echo 'info depth 1 score cp 0' && sleep 0.01; do :; done ;;
    close-output) exec >&- && hang ;;
  esac
  case $1 in
    *infinite* | *ponder*) searching=yes ;;
    *) print_search_output ;;
  esac
}

[ "$fault" != no-handshake ] || hang
searching=
while read -r line; do
  printf '%s\n' "$line" >>commands.log
  case $line in
    uci) printf 'id name Fake 1.0\r\nid author nobody\r\noption name Move Overhead type spin default 1 min 0 max 9\r\nuciok\r\n' ;;
    isready) echo readyok && if [ "$fault" = stop-reading ]; then hang; fi ;;
    go*) run_search "$line" ;;
    stop | ponderhit) [ -z "$searching" ] || print_search_output && searching= ;;
    quit) if [ "$fault" = ignore-quit ]; then hang; else exit; fi ;;
  esac
done
