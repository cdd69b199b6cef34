# Turns docker-compose.yml into three nodes, an authenticated NATS and a load balancer:
#   docker compose -f docker-compose.yml -f docker-compose.cluster.yml up -d

x-in-cluster: &in-cluster
  depends_on:
    nats: { condition: service_healthy }
  environment:
    DEEPSIX_NATS_URL: nats://deepsix:${NATS_PASSWORD:-deepsix}@nats:4222

x-upstreams: &upstreams deepsix:8080 deepsix2:8080 deepsix3:8080

services:
  deepsix:
    <<: *in-cluster
    ports: !reset []

  deepsix2:
    <<: *in-cluster
    extends: { file: docker-compose.yml, service: deepsix }
    build: !reset null
    ports: !reset []

  deepsix3:
    <<: *in-cluster
    extends: { file: docker-compose.yml, service: deepsix }
    build: !reset null
    ports: !reset []

  nats:
    image: nats:2.11-alpine
    restart: unless-stopped
    command: [--http_port=8222, --user=deepsix, "--pass=${NATS_PASSWORD:-deepsix}"]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8222/healthz"]
      interval: 2s
      retries: 30
    logging: { driver: local }

  balancer:
    image: caddy:2
    restart: unless-stopped
    ports:
      - ${PUBLISH:-8080}:8080
    environment:
      SITE: ":8080"
      UPSTREAMS: *upstreams
    volumes:
      - ./config/Caddyfile:/etc/caddy/Caddyfile:ro
    networks:
      default:
        ipv4_address: ${SUBNET:-172.29.66}.3
    ulimits:
      nofile: { soft: 131072, hard: 131072 }
    logging: { driver: local }

  caddy:
    environment:
      UPSTREAMS: *upstreams
