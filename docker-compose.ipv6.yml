# Lets Caddy see IPv6 players' own addresses. Without this, Docker relays them all from the network's gateway.
# It needs Docker Engine 27, and Caddy in front: the tls profile, or the cluster's balancer.
#   docker compose -f docker-compose.yml -f docker-compose.ipv6.yml --profile tls up -d

networks:
  default:
    enable_ipv6: true
