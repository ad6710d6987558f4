# Two web processes and a worker, on PostgreSQL and Redis. docs/deployment.md says what to put in .env.

x-desk: &desk
  build: .
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    SESSIONDESK_SECRET_KEY: ${SESSIONDESK_SECRET_KEY:?Set it in .env}
    SESSIONDESK_DATABASE_URL: postgres://desk:${POSTGRES_PASSWORD:?Set it in .env}@postgres/desk
    SESSIONDESK_REDIS_URL: redis://redis/0
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_started

x-web: &web
  <<: *desk
  healthcheck:
    test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
    start_period: 60s

services:
  web-1:
    <<: *web
    ports: ["127.0.0.1:8000:8000"]

  web-2:
    <<: *web
    ports: ["127.0.0.1:8001:8000"]

  worker:
    <<: *desk
    command: worker

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: desk
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, desk]
      interval: 2s
      retries: 30

  redis:
    image: redis:7
    restart: unless-stopped
    # It holds nothing that must survive.
    command: [redis-server, --save, ""]

volumes:
  postgres:
