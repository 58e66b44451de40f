# A shared instance on PostgreSQL and Redis, at http://127.0.0.1:8000/.
#   POSTGRES_PASSWORD=letters-and-digits docker compose up --build --scale worker=2
# Behind a proxy, put the public host name in KUBESANDBOX_HOSTS.
name: kubesandbox

x-kubesandbox: &kubesandbox
  build: .
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://kubesandbox:${POSTGRES_PASSWORD:?choose a password for the database}@postgres/kubesandbox
    REDIS_URL: redis://redis:6379/0
    KUBESANDBOX_HOSTS: ${KUBESANDBOX_HOSTS:-}

services:
  migrate:
    <<: *kubesandbox
    command: django-admin migrate
    restart: "no"

  web:
    <<: *kubesandbox
    command: kubesandbox serve --host 0.0.0.0 --port 8000 --no-browser
    ports:
      - 127.0.0.1:8000:8000
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 5s
      start_period: 30s

  worker:
    <<: *kubesandbox
    command: celery -A sandbox.celery worker --without-gossip --without-mingle
    depends_on:
      web: { condition: service_healthy }

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: kubesandbox
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, kubesandbox]
      interval: 2s
      retries: 30

  redis: # carries only tasks and hints, and both are sent again if they are lost
    image: redis:8
    restart: unless-stopped
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
      retries: 30

volumes:
  postgres:
