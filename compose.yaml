# docker compose run --rm innkeep init    writes the config into the volume
# docker compose up --detach              runs the bot
services:
  innkeep:
    build: .
    restart: unless-stopped
    env_file:
      - path: .env # INNKEEP_DISCORD__TOKEN and the like
        required: false
    volumes:
      - data:/data
    extra_hosts:
      - host.docker.internal:host-gateway # A model server on this machine
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]

volumes:
  data:
