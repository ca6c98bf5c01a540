# Runs PostgreSQL with its data in $SERVICE_DATA, and makes the cluster at the first start.
# POSTGRES_BIN is the folder of the server's programs where they are not on PATH. POSTGRES_SETUP is SQL, a statement a line.
set -eu
PATH="${POSTGRES_BIN:+$POSTGRES_BIN:}$PATH"
export PGDATA="$SERVICE_DATA/cluster"
mkdir -p "$SERVICE_DATA/bin"
cd "$SERVICE_DATA"

name_this_user() {
  # initdb needs a name for its user id. The official images bring nss_wrapper for that.
  for wrapper in /usr/lib/libnss_wrapper.so /usr/lib/*/libnss_wrapper.so; do
    [ -f "$wrapper" ] || continue
    echo "app:x:$(id -u):$(id -g)::$HOME:/bin/sh" >passwd
    echo "app:x:$(id -g):" >group
    export LD_PRELOAD="$wrapper" NSS_WRAPPER_PASSWD="$PWD/passwd" NSS_WRAPPER_GROUP="$PWD/group"
  done
}

make_cluster() {
  id -un >/dev/null 2>&1 || name_this_user
  rm -rf "$PGDATA"
  initdb --username=postgres --auth="$POSTGRES_AUTH" --pwfile=password --encoding=UTF8 --no-sync --wal-segsize=1 "$@"
}

if [ ! -f made ]; then
  (umask 077 && printf '%s\n' "$POSTGRES_PASSWORD" >password)
  # The database sorts text as a hosted one does, and not by bytes, where the programs are able to.
  (make_cluster --locale=C --lc-ctype=C.UTF-8 --locale-provider=icu --icu-locale=en-US) 2>/dev/null ||
    (make_cluster --locale=C.UTF-8) 2>/dev/null || (make_cluster --locale=C)
  cat >>"$PGDATA/postgresql.conf" <<SETTINGS
listen_addresses = 'localhost'
unix_socket_directories = ''
dynamic_shared_memory_type = mmap
shared_buffers = 32MB
fsync = off
timezone = 'UTC'
SETTINGS
  printf '%s\n' "$POSTGRES_SETUP" | postgres --single -c exit_on_error=on postgres >/dev/null

  if openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 30 -subj /CN=localhost \
    -addext subjectAltName=DNS:localhost,IP:127.0.0.1 -keyout "$PGDATA/server.key" -out "$PGDATA/server.crt" 2>/dev/null; then
    chmod 600 "$PGDATA/server.key"
    cp "$PGDATA/server.crt" root.crt
    echo "ssl = on" >>"$PGDATA/postgresql.conf"
  fi
  for program in psql pg_isready pg_restore createdb dropdb; do
    ln -sf "$(command -v $program || echo /nonexistent)" "bin/$program"
  done
  touch made
fi

chmod 700 "$PGDATA"
rm -f "$PGDATA/postmaster.pid"
exec postgres -p "$POSTGRES_PORT"
