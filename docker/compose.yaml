# HAProxy on 127.0.0.1:8080, two replicas, and PostgreSQL for their stored maps:
#     POSTGRES_PASSWORD=choose-one docker compose -f docker/compose.yaml up --build
# Before you publish the port, set these two as well (docs/containers.md):
#     KEY_FILE      the absolute path of a file of API keys, with "KEY" or "KEY read" on each line
#     CORS_ORIGIN   the origins of the pages that may call, such as https://app.example.com
name: mazed

# Each replica is a service of its own, so that they can be replaced one at a time.
x-replica: &replica
  build: ..
  environment:
    MAZED_STORE: postgresql://mazed@postgres/mazed
    PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    MAZED_API_KEY_FILE: ${KEY_FILE:+/run/secrets/keys}
    MAZED_CORS_ORIGIN: ${CORS_ORIGIN:-}
  secrets: [keys]
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  mem_limit: 1536m
  stop_grace_period: 30s # longer than the drain delay plus the longest request
  restart: unless-stopped
  depends_on:
    postgres:
      condition: service_healthy

services:
  haproxy:
    image: haproxy:2.6 # the version that `make balancer-test` runs
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro"]
    restart: unless-stopped
    depends_on: [mazed-1, mazed-2]

  mazed-1: *replica
  mazed-2: *replica

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: mazed
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    volumes: ["maps:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, mazed]
      interval: 2s
      retries: 30
    restart: unless-stopped

secrets:
  keys:
    file: ${KEY_FILE:-/dev/null}

volumes:
  maps:
