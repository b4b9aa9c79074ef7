# docs/deployment.md explains this file. The four secrets have no defaults: put them in .env.
name: bayesd

x-bayesd: &bayesd
  build: .
  image: bayesd
  pull_policy: never
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 20s
  logging: {driver: local}  # which, unlike the default, bounds the logs on disk
  environment:
    BAYESD_DATABASE_URL: postgresql://bayesd:${POSTGRES_PASSWORD:?}@postgres:5432/bayesd
    BAYESD_REDIS_URL: redis://:${REDIS_PASSWORD:?}@redis:6379/0
    BAYESD_S3_ENDPOINT: http://s3:8333
    BAYESD_S3_BUCKET: bayesd
    BAYESD_S3_ACCESS_KEY: ${S3_ACCESS_KEY:?}
    BAYESD_S3_SECRET_KEY: ${S3_SECRET_KEY:?}
    # From .env or the shell. One that is empty keeps its default.
    BAYESD_API_KEY: ${BAYESD_API_KEY:-}
    BAYESD_CACHE_MEGABYTES: ${BAYESD_CACHE_MEGABYTES:-}
    BAYESD_CORES: ${BAYESD_CORES:-}
    BAYESD_CORS_ORIGINS: ${BAYESD_CORS_ORIGINS:-}
    BAYESD_ENGINE: ${BAYESD_ENGINE:-}
    BAYESD_JOB_MEGABYTES: ${BAYESD_JOB_MEGABYTES:-}
    BAYESD_JOB_SECONDS: ${BAYESD_JOB_SECONDS:-}
    BAYESD_LEASE_SECONDS: ${BAYESD_LEASE_SECONDS:-}
    BAYESD_LOG_LEVEL: ${BAYESD_LOG_LEVEL:-}
    BAYESD_MAX_LOST_WORKERS: ${BAYESD_MAX_LOST_WORKERS:-}
    BAYESD_MAX_QUEUED: ${BAYESD_MAX_QUEUED:-}
    BAYESD_ORPHAN_SECONDS: ${BAYESD_ORPHAN_SECONDS:-}
    BAYESD_REQUESTS_PER_SECOND: ${BAYESD_REQUESTS_PER_SECOND:-}
    BAYESD_S3_REGION: ${BAYESD_S3_REGION:-}
    BAYESD_STAN_SECONDS: ${BAYESD_STAN_SECONDS:-}
    BAYESD_STAN_UNCONFINED: ${BAYESD_STAN_UNCONFINED:-}
    BAYESD_WEBHOOK_NETWORKS: ${BAYESD_WEBHOOK_NETWORKS:-}
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

x-checks: &checks
  interval: 5s
  timeout: 5s
  start_period: 60s

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    command: [postgres, -c, max_connections=300]
    environment:
      POSTGRES_USER: bayesd
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      <<: *checks
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, bayesd]

  # It only wakes processes up, so it keeps nothing on disk.
  redis:
    image: redis:8
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?}
    healthcheck:
      <<: *checks
      test: [CMD, redis-cli, -e, ping]

  # Only its S3 port asks for credentials, and it cannot open that without a gRPC port that hands out
  # more. So it has no network, and `s3` relays to its S3 socket.
  storage:
    image: chrislusf/seaweedfs:4.18
    restart: unless-stopped
    network_mode: none
    command:
      - server
      - -dir=/data
      - -ip=127.0.0.1
      - -master.telemetry=false
      - -master.volumeSizeLimitMB=1024
      - -master.volumePreallocate=false
      - -master.electionTimeout=1s
      - -volume.max=0
      - -volume.minFreeSpace=1GiB
      - -volume.preStopSeconds=0
      - -s3
      - -s3.localSocket=/tmp/s3.sock
      - -s3.port.iceberg=0
    environment:
      AWS_ACCESS_KEY_ID: ${S3_ACCESS_KEY:?}
      AWS_SECRET_ACCESS_KEY: ${S3_SECRET_KEY:?}
    volumes: ["storage:/data", "sockets:/tmp"]
    healthcheck:
      <<: *checks
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8333/healthz"]

  s3:
    image: alpine/socat:1.8.1.3
    restart: unless-stopped
    command: [-b131072, "TCP-LISTEN:8333,fork,reuseaddr,nodelay,backlog=256", "UNIX-CONNECT:/tmp/s3.sock"]
    volumes: ["sockets:/tmp"]
    depends_on:
      storage: {condition: service_healthy}
    healthcheck:
      <<: *checks
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8333/healthz"]

  migrate:
    <<: *bayesd
    command: [bayesd, migrate]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}
      s3: {condition: service_healthy}

  api:
    <<: *bayesd
    command: [bayesd, api, --host, 0.0.0.0]
    ports: ["${BAYESD_LISTEN:-127.0.0.1:8000}:8000"]
    healthcheck:
      <<: *checks
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health/ready')"]

  worker:
    <<: *bayesd
    command: [bayesd, worker]
    healthcheck:
      <<: *checks
      # A worker touches its scratch directory while it is connected or working.
      test: [CMD-SHELL, "find $$BAYESD_DATA_DIR/scratch -maxdepth 1 -name 'worker-*' -mmin -1 | grep -q ."]

volumes:
  postgres:
  sockets:
  storage:
