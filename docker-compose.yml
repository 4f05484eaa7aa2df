# Run `make .env` once, then `docker compose up --detach`. See docs/server.md.
name: vtbreview

x-app: &app
  build: .
  init: true
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://vtbreview:${POSTGRES_PASSWORD:?run make .env}@postgres:5432/vtbreview
    REDIS_URL: redis://redis:6379
    VTBREVIEW_SECRET_KEY: ${VTBREVIEW_SECRET_KEY:?run make .env}
    VTBREVIEW_URL: ${VTBREVIEW_URL:-http://localhost:8000}
    VTBREVIEW_TIME_ZONE: ${VTBREVIEW_TIME_ZONE:-UTC}
    VTBREVIEW_STALE_SECONDS: ${VTBREVIEW_STALE_SECONDS:-30}

services:
  web:
    <<: *app
    command: vtbreview serve --host 0.0.0.0 --port 8000  # migrates first
    ports:
      - ${VTBREVIEW_LISTEN:-127.0.0.1:8000}:8000
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }
    healthcheck:
      test: python -c "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"
      interval: 10s
      start_period: 10m

  worker:
    <<: *app
    command: celery --app vtbreview worker --concurrency 1 --without-mingle --without-gossip
    scale: 2
    depends_on:
      web: { condition: service_healthy }
    healthcheck:
      test: celery --app vtbreview inspect ping --timeout 10 --destination celery@$$(hostname)
      interval: 60s
      start_period: 30s

  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256m
    environment:
      POSTGRES_USER: vtbreview
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run make .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host 127.0.0.1 --port 5432 --username vtbreview
      interval: 5s
      start_period: 60s

  redis:  # holds nothing that matters: a job that it loses is sent again
    image: redis:7
    restart: unless-stopped
    command: redis-server --bind 0.0.0.0 --port 6379 --save ""
    healthcheck:
      test: redis-cli -p 6379 ping
      interval: 5s

volumes:
  database:
