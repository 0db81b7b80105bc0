# Its variables go in a file named .env beside it. docs/deployment.md says which.
name: runvigil

services:
  runvigil:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file: .env
    environment:
      DATABASE_URL: postgres://runvigil:${POSTGRES_PASSWORD:?set it in deploy/.env}@postgres/runvigil
      RUNVIGIL_PUBLIC_URL: ${RUNVIGIL_PUBLIC_URL:?set it in deploy/.env}
    ports:
      # For a proxy with TLS on the same machine.
      - 127.0.0.1:3000:3000
    volumes:
      - home:/data
    depends_on:
      postgres:
        condition: service_healthy
    init: true
    restart: unless-stopped
    stop_grace_period: 20s
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  postgres:
    image: postgres:17-bookworm
    environment:
      POSTGRES_USER: runvigil
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=runvigil]
      interval: 5s
      retries: 20
    restart: unless-stopped
    shm_size: 256mb

volumes:
  database:
  home:
