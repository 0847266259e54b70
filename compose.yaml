# One process on SQLite:
#   docker compose run --rm innkeep init    writes the config into the volume
#   docker compose up --detach              runs the bot
#
# Two on PostgreSQL (docs/scaling.md), with the same config. In .env, set POSTGRES_PASSWORD (letters and digits) and
# DOMAIN, a name that points at this machine. Drop the lines of a platform that you do not use. Then:
#   docker compose stop innkeep
#   docker compose run --rm first to-postgres    brings the stories along, if there are any
#   docker compose --profile scaled up --detach first second caddy

x-bot: &bot
  build: .
  restart: unless-stopped
  env_file:
    - path: .env # INNKEEP_DISCORD__TOKEN and the like
      required: false
  environment: &grace
    INNKEEP_GRACE_SECONDS: "50"
  stop_grace_period: 60s
  volumes:
    - data:/data
  extra_hosts:
    - host.docker.internal:host-gateway # A model server on this machine
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]

x-shared: &shared
  <<: *grace
  INNKEEP_DATABASE: postgresql+asyncpg://innkeep:${POSTGRES_PASSWORD:-}@postgres/innkeep
  INNKEEP_DISCORD__SHARD_COUNT: "2"
  INNKEEP_TELEGRAM__WEBHOOK_URL: https://${DOMAIN:-}/telegram
  INNKEEP_TELEGRAM__LISTEN_HOST: 0.0.0.0

services:
  innkeep: *bot

  first: &scaled
    <<: *bot
    profiles: [scaled]
    depends_on:
      postgres:
        condition: service_healthy
    environment:
      <<: *shared
      INNKEEP_DISCORD__SHARDS: "[0]"

  second:
    <<: *scaled
    environment:
      <<: *shared
      INNKEEP_DISCORD__SHARDS: "[1]"

  postgres:
    image: postgres:18
    profiles: [scaled]
    restart: unless-stopped
    environment:
      POSTGRES_USER: innkeep
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-} # It refuses to start without one.
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, innkeep]
      interval: 2s
      retries: 30
    volumes:
      - postgres:/var/lib/postgresql

  caddy:
    image: caddy:2
    profiles: [scaled]
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    configs:
      - source: balancing
        target: /etc/caddy/Caddyfile
    volumes:
      - certificates:/data

configs:
  balancing:
    content: |
      ${DOMAIN:-} {
        reverse_proxy /telegram first:8081 second:8081 {
          lb_try_duration 5s
          fail_duration 10s
        }
      }

volumes:
  data:
  postgres:
  certificates:
