# Deepsix on Postgres. It needs no edit: .env.example shows what can be changed.
name: deepsix

services:
  deepsix:
    build: .
    image: deepsix
    pull_policy: never
    restart: unless-stopped
    depends_on:
      postgres: { condition: service_healthy }
    ports:
      - ${PUBLISH:-8080}:8080
    env_file:
      - { path: .env, required: false }
    environment:
      DATABASE_URL: postgres://deepsix@postgres/deepsix
      PGPASSWORD: ${POSTGRES_PASSWORD:-deepsix}
      DEEPSIX_METRICS_LISTEN: 0.0.0.0:9464
      # The two addresses that this project's own proxies have, and any proxies in front of them.
      DEEPSIX_TRUSTED_PROXIES: ${DEEPSIX_TRUSTED_PROXIES:-${SUBNET:-172.29.66}.2/31${OUTER_PROXIES:+,${OUTER_PROXIES}}}
    networks:
      default: { aliases: [nodes] }
    # A clean stop takes at most 5 seconds.
    stop_grace_period: 10s
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    ulimits: &many-files
      nofile: { soft: 131072, hard: 131072 }
    logging: &rotated
      driver: local

  postgres:
    image: postgres:17-bookworm
    restart: unless-stopped
    environment:
      POSTGRES_USER: deepsix
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-deepsix}
    volumes:
      - postgres:/var/lib/postgresql/data
    shm_size: 256mb
    healthcheck:
      # Over TCP, which stays closed while the image is still setting a new database up.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=deepsix]
      interval: 2s
      retries: 30
    logging: *rotated

  caddy:
    profiles: [tls]
    image: caddy:2
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    environment:
      SITE: ${DOMAIN:-localhost}
      UPSTREAMS: deepsix:8080
    volumes:
      - ./config/Caddyfile:/etc/caddy/Caddyfile:ro
      - caddy:/data
    networks:
      default:
        ipv4_address: ${SUBNET:-172.29.66}.2
    ulimits: *many-files
    logging: *rotated

  prometheus:
    profiles: [monitoring]
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    volumes:
      - ./config/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - prometheus:/prometheus
    logging: *rotated

  grafana:
    profiles: [monitoring]
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:-admin}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/deepsix.json
    volumes:
      - ./config/grafana/datasource.yml:/etc/grafana/provisioning/datasources/deepsix.yml:ro
      - ./config/grafana/provider.yml:/etc/grafana/provisioning/dashboards/deepsix.yml:ro
      - ./config/grafana/dashboard.json:/etc/grafana/dashboards/deepsix.json:ro
      - grafana:/var/lib/grafana
    logging: *rotated

networks:
  default:
    ipam:
      config:
        # Other containers get addresses from the upper half, so none can pass for a proxy.
        - subnet: ${SUBNET:-172.29.66}.0/24
          ip_range: ${SUBNET:-172.29.66}.128/25
          gateway: ${SUBNET:-172.29.66}.1

volumes:
  postgres:
  caddy:
  prometheus:
  grafana:
