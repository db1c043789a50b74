#!/bin/bash
# Inspects a healthy program with the four classic tools, and then lets gojdoctor diagnose a troubled one.
# `make demo` builds them and sets JAVA_HOME.
set -euo pipefail
cd "$(dirname "$0")/.."
PATH=$PWD/bin:$PATH

show() {
	printf '\n$ %s\n' "$*"
	"$@"
}

# start CLASS runs it on govmd, and sets pid. It ends with its input, so it cannot outlive this script.
start() {
	printf '\n$ govmd -Xmx64m %s &\n' "$1"
	govmd -Xmx64m "$1" <input >output &
	pid=$!
	exec 3>input 4<output
	read -r greeting <&4
	echo "$greeting"
	sleep 0.5 # let the first customers come in
}

stop() {
	exec 3>&-
	cat <&4
	wait "$pid"
}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"$JAVA_HOME/bin/javac" -d "$work" examples/Main.java examples/Troubled.java
cd "$work"
mkfifo input output

start Main
show gojps
show gojstat -gcutil "$pid" 400ms 8
show gojmap -histo "$pid" | sed -n '1,14p;$p'
show gojinfo -flags "$pid"
show gojstack "$pid"
stop

start Troubled
show gojdoctor -heap -watch 4s "$pid" || [ $? = 2 ] # 2 means findings
stop
