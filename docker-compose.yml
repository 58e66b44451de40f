# A shared instance on PostgreSQL and Redis, at http://127.0.0.1:8000/. See docs/operating.md.
#   echo "POSTGRES_PASSWORD=$(openssl rand -hex 24)" > .env
#   docker compose up --build --detach --wait --scale worker=2
name: kubesandbox

x-kubesandbox: &kubesandbox
  build: . # the image runs as an ordinary user
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    DATABASE_URL: postgres://kubesandbox:${POSTGRES_PASSWORD:?choose one of letters and digits}@postgres/kubesandbox
    REDIS_URL: redis://redis:6379/0
    KUBESANDBOX_HOSTS: ${KUBESANDBOX_HOSTS:-}
    KUBESANDBOX_HTTPS: ${KUBESANDBOX_HTTPS:-0}
    KUBESANDBOX_LOG: json
    KUBESANDBOX_METRICS: 0.0.0.0:9464 # not published, so only this file's network reads it
    # A proxy on the host arrives from Docker's gateway, whose address is somewhere in these.
    FORWARDED_ALLOW_IPS: ${FORWARDED_ALLOW_IPS:-172.16.0.0/12,192.168.0.0/16}
  env_file:
    - { path: kubesandbox.env, required: false } # any other settings
  logging: &rotated
    driver: local
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }

services:
  migrate:
    <<: *kubesandbox
    command: django-admin migrate
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }

  web:
    <<: *kubesandbox
    command: kubesandbox serve --host 0.0.0.0 --port 8000 --no-browser
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]
      interval: 10s
      start_period: 30s

  worker:
    <<: *kubesandbox
    command: celery --quiet -A sandbox.celery worker --without-gossip --without-mingle
    healthcheck:
      test: [CMD, python, -m, sandbox.monitoring.heartbeat]
      interval: 10s
      start_period: 30s

  postgres:
    image: postgres:18
    command: [postgres, -c, max_connections=200] # a web process takes up to 16, and a worker 6
    restart: unless-stopped
    logging: *rotated
    environment:
      POSTGRES_USER: kubesandbox
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose one of letters and digits}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, kubesandbox]
      interval: 2s
      retries: 30

  redis: # has no volume: it carries only tasks and hints, and both are made up for if they are lost
    image: redis:8
    command: [redis-server, --save, ""]
    restart: unless-stopped
    logging: *rotated
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
      retries: 30

volumes:
  postgres:
