# For `winnow run --monitor 9460` on the same machine. Under mpirun, list one port for each local rank.
scrape_configs:
  - job_name: winnow
    scrape_interval: 5s
    static_configs:
      - targets: ["127.0.0.1:9460"]
