#!/bin/bash
# Runs Main on govmd and inspects it with the tools. `make demo` builds them and sets JAVA_HOME.
set -euo pipefail
cd "$(dirname "$0")/.."
PATH=$PWD/bin:$PATH

show() {
	printf '\n$ %s\n' "$*"
	"$@"
}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"$JAVA_HOME/bin/javac" -d "$work" examples/Main.java
cd "$work"

# Main ends with its input, so it cannot outlive this script.
mkfifo input output
echo '$ govmd -Xmx64m Main &'
govmd -Xmx64m Main <input >output &
pid=$!
exec 3>input 4<output
read -r greeting <&4
echo "$greeting"
sleep 0.5 # let the first orders come in

show gojps
show gojstat -gcutil "$pid" 400ms 8
show gojmap -histo "$pid" | sed -n '1,14p;$p'
show gojinfo -flags "$pid"
show gojstack "$pid"

exec 3>&-
cat <&4
wait "$pid"
