#!/bin/sh
# Writes the profile by which the start-up snapshot of $JAVA_HOME's release is warmed: what these programs run of the class library.
set -eu
cd "$(dirname "$0")/../.."
root=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

"$JAVA_HOME/bin/javac" -d classes "$root"/examples/training/*.java
"$JAVA_HOME/bin/jar" --create --file training.jar --main-class Language -C classes .
train() { "$root/bin/govmd" -Xint -XX:StartupProfileFile="$work/profile.txt" "$@" >/dev/null; }
export LC_ALL=C.UTF-8
train -cp classes Least
train -jar training.jar
train -cp training.jar Text
train -cp classes Storage
LC_ALL=C train -cp classes Language
feature=$(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$JAVA_HOME/release")
cp profile.txt "$root/runtime/startup/profile$feature.txt"
