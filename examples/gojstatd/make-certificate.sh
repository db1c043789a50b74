#!/bin/sh
# Makes a folder for gojstatd -tls, or for a tool's GOVM_TLS, with openssl. The first use creates the authority.
#
#   make-certificate.sh CA_FOLDER server FOLDER NAME_OR_ADDRESS...
#   make-certificate.sh CA_FOLDER client FOLDER PERSON
set -eu

if [ $# -lt 4 ] || { [ "$2" != server ] && [ "$2" != client ]; }; then
  sed -n '4,5s/^# *//p' "$0" >&2
  exit 1
fi
ca=$1 role=$2 folder=$3 name=$4
shift 3
if [ -e "$folder/tls.key" ]; then
  echo "$folder/tls.key exists; remove it or name another folder" >&2
  exit 1
fi
umask 077
mkdir -p "$ca" "$folder"

new_key() { openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out "$1"; }

if [ ! -e "$ca/ca.key" ]; then
  new_key "$ca/ca.key"
  openssl req -x509 -key "$ca/ca.key" -subj "/CN=gojstatd authority" -days 3650 -out "$ca/ca.crt"
fi

# Each certificate is good for one role, so a key taken from a server opens no other server.
{
  echo "basicConstraints = CA:FALSE"
  echo "extendedKeyUsage = ${role}Auth"
  if [ "$role" = server ]; then
    names=
    for host; do
      case $host in
        *:*) kind=IP ;;
        *[!0-9.]*) kind=DNS ;;
        *) kind=IP ;;
      esac
      names=${names:+$names,}$kind:$host
    done
    echo "subjectAltName = $names"
  fi
} > "$folder/extensions"
trap 'rm -f "$folder/extensions" "$folder/request"' EXIT

new_key "$folder/tls.key"
openssl req -new -key "$folder/tls.key" -utf8 -subj "/CN=$(printf %.64s "$name")" -out "$folder/request"
openssl x509 -req -in "$folder/request" -CA "$ca/ca.crt" -CAkey "$ca/ca.key" -set_serial "0x$(openssl rand -hex 16)" \
  -days 365 -extfile "$folder/extensions" -out "$folder/tls.crt"
cp "$ca/ca.crt" "$folder/ca.crt"
