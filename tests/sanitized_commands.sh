#!/usr/bin/env bash
# Takes a sanitized program through its commands, whose threads and files the C++ tests miss.
# usage: sanitized_commands.sh PROGRAM
set -euo pipefail
program=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# A sanitizer's finding has another status than that of a fit which is too short to converge.
run() {
  echo "candlefit $*"
  "$program" "$@" >log 2>&1 || [[ $? == 3 ]] || { cat log; exit 1; }
}

printf '[supernovae.selection]\nnormalisation = "population"\n' >events.toml
printf '[supernovae.simulation]\nevents = 20000\n' >>events.toml
printf '[cepheids]\npooling = "partial"\n' >cepheids.toml
printf '[supernovae]\ncolour = "dust"\n' >dust.toml

for model in dust cepheids; do
  run simulate $model.toml -o $model --size 100
  run fit $model/analysis.toml -o $model/first --latents
  run fit $model/analysis.toml -o $model/second --seed 2 --draws 500
  run fit $model/analysis.toml -o $model/second --seed 2 --draws 2000
  run check $model/first
  run compare $model/first $model/second
  run calibrate $model/analysis.toml -o $model/rounds --rounds 3 --draws 100
done
run simulate events.toml -o events --size 100
run efficiency events/events.csv -o events/curve
run fit events/analysis.toml -o events/run --draws 200
# Enough for threads within a chain.
run simulate -o large --size 13000
run fit large/analysis.toml -o large/run --chains 1 --draws 10
run simulate cepheids.toml -o many --size 17000
run fit many/analysis.toml -o many/run --chains 1 --draws 10
