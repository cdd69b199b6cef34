# shellcheck shell=bash
# Throwaway Postgres and NATS servers on free loopback ports. Source this, and call stop_services on exit.

services_folder=$(mktemp -d)
# Postgres runs as another user when we are root, and must reach its folder.
chmod 711 "$services_folder"
nats_pid=

free_port() {
  python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'
}

# Prints the folder that holds initdb, which Debian keeps off the PATH.
postgres_bin() {
  local initdb
  initdb=$(command -v initdb || find /usr/lib/postgresql -name initdb 2>/dev/null | sort -V | tail -n 1)
  [ -n "$initdb" ] && dirname "$(realpath "$initdb")"
}

pgbouncer_bin() {
  PATH=$PATH:/usr/sbin command -v pgbouncer
}

nginx_bin() {
  PATH=$PATH:/usr/sbin command -v nginx
}

nats_bin() {
  PATH=$PATH:/usr/sbin command -v nats-server
}

# Postgres refuses to run as root.
as_postgres_owner() {
  if [ "$(id -u)" = 0 ]; then (cd / && setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups "$@"); else "$@"; fi
}

# Sets postgres_url. Any arguments are server options, like "-c fsync=off".
start_postgres() {
  local data=$services_folder/postgres port
  mkdir -m 700 "$data"
  if [ "$(id -u)" = 0 ]; then chown nobody "$data"; fi
  as_postgres_owner "$(postgres_bin)/initdb" -D "$data" -U deepsix -A trust -E UTF8 --locale=C --no-sync >/dev/null
  port=$(free_port)
  as_postgres_owner "$(postgres_bin)/pg_ctl" -D "$data" -l "$data/log" -s -w \
    -o "-p $port -h 127.0.0.1 -k '' -c max_connections=300 $*" start || { cat "$data/log" >&2; return 1; }
  # shellcheck disable=SC2034
  postgres_url=postgres://deepsix@127.0.0.1:$port/postgres
}

# Like start_postgres, but it takes only TLS, under a certificate for localhost. Also sets postgres_ca, its authority's file.
start_tls_postgres() {
  local tls=$services_folder/tls certify=(openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1)
  mkdir -m 755 "$tls"
  postgres_ca=$tls/ca.pem
  "${certify[@]}" -subj /CN=authority -keyout "$tls/ca.key" -out "$postgres_ca" 2>/dev/null
  "${certify[@]}" -subj /CN=localhost -keyout "$tls/server.key" -out "$tls/server.pem" -CA "$postgres_ca" -CAkey "$tls/ca.key" \
    -addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE 2>/dev/null
  echo 'hostssl all all 127.0.0.1/32 trust' >"$tls/hba.conf"
  chmod 644 "$tls"/*.pem "$tls/hba.conf"
  if [ "$(id -u)" = 0 ]; then chown nobody "$tls/server.key"; fi
  start_postgres -c ssl=on -c "ssl_cert_file=$tls/server.pem" -c "ssl_key_file=$tls/server.key" -c "hba_file=$tls/hba.conf" "$@"
  postgres_url=${postgres_url/127.0.0.1/localhost}
}

# Sets nats_url.
start_nats() {
  local port
  port=$(free_port)
  "$(nats_bin)" -a 127.0.0.1 -p "$port" --user deepsix --pass throwaway >"$services_folder/nats.log" 2>&1 &
  nats_pid=$!
  until grep -qs 'Server is ready' "$services_folder/nats.log"; do
    kill -0 "$nats_pid" || { cat "$services_folder/nats.log" >&2; return 1; }
    sleep 0.05
  done
  # shellcheck disable=SC2034
  nats_url=nats://deepsix:throwaway@127.0.0.1:$port
}

stop_services() {
  if [ -f "$services_folder/postgres/postmaster.pid" ]; then
    as_postgres_owner "$(postgres_bin)/pg_ctl" -D "$services_folder/postgres" -s -m immediate stop || true
  fi
  if [ -n "$nats_pid" ]; then kill "$nats_pid" 2>/dev/null || true; fi
  rm -rf "$services_folder"
}
