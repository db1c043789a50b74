#!/bin/bash
# Prints the processor time and peak memory of each job at its usual size and at ten times that.
# The arguments choose among: threads classes loaders jars heap jvms. It needs GNU time and curl, and 8 GB of memory.
set -eu
here=$(dirname "$(realpath "$0")")
bin=$(realpath "${BIN:-$here/../../bin}")
work=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null; rm -rf "$work"' EXIT
cd "$work"
javac -d . "$here/Scale.java"

measure() {
	local label=$1
	shift
	/usr/bin/time -o time -f '%U %S %M' "$@" >output || echo "$label failed"
	tail -1 time | awk -v label="$label" '{ printf "%-28s %6.2f s %6d MB\n", label, $1 + $2, $3 / 1024 }'
}

compare() {
	local job=$1 size=$2
	shift 2
	measure "$job $size govmd" "$bin/govmd" -cp . "$@" Scale "$job" "$size"
	measure "$job $size java" java -cp . "$@" Scale "$job" "$size"
}

watch() {
	while (($(jobs -p | wc -l) < $1)); do
		"$bin/govmd" -Xmx32m -XX:PerfDataSamplingInterval=1000 -cp . Scale sleep 600 &
	done
	until (($("$bin/gojps" | grep -c Scale) >= $1)); do sleep 1; done
	measure "jvms $1 gojps" "$bin/gojps" -l
	measure "jvms $1 jps" jps -l
	measure "jvms $1 gojtop" "$bin/gojtop" -once
	"$bin/gojstatd" -metrics 127.0.0.1:17191 2>/dev/null &
	curl -sf --retry 20 --retry-connrefused --retry-delay 1 -o output 'http://127.0.0.1:17191/metrics?[1-100]'
	awk -v label="jvms $1 gojstatd, 100 scrapes" '{ printf "%-28s %6.2f s %6d MB\n", label, ($14 + $15) / 100, $24 / 256 }' "/proc/$!/stat"
	kill $! && wait $! || true
}

"$bin/govmd" -Xshare:dump
(($#)) || set -- threads classes loaders jars heap jvms
for job; do
	for factor in 1 10; do
		case $job in
		threads) compare threads $((2000 * factor)) ;;
		classes | loaders) compare "$job" $((10000 * factor)) ;;
		jars) java -cp . Scale write $((300 * factor)) && compare jars $((300 * factor)) -cp ".:jars$((300 * factor))/*" ;;
		heap) compare heap $((400 * factor)) -Xmx$((700 * factor))m ;;
		jvms) watch $((20 * factor)) ;;
		esac
	done
done
