global:
  scrape_interval: 15s

scrape_configs:
  - job_name: deepsix
    # Every Deepsix container answers to this name, whether there is one or a cluster.
    dns_sd_configs:
      - names: [nodes]
        type: A
        port: 9464
