apiVersion: 1
providers:
  - name: Deepsix
    type: file
    options:
      path: /etc/grafana/dashboards
