# Put KGCTL_NEO4J_PASSWORD (8 characters or more) in the environment or in .env. See docs/neo4j.md.
name: kgctl

x-kgctl: &kgctl
  depends_on:
    neo4j:
      condition: service_healthy
  environment:
    KGCTL_NEO4J_URI: bolt://neo4j:7687
    KGCTL_NEO4J_PASSWORD: ${KGCTL_NEO4J_PASSWORD:?choose a password of 8 characters or more}
  volumes:
    - kgctl:/data

services:
  neo4j:
    image: neo4j:5.26-community
    restart: unless-stopped
    stop_grace_period: 60s
    ports:
      - 127.0.0.1:7474:7474 # Browser
      - 127.0.0.1:7687:7687 # Bolt
    # The image turns every other NEO4J_* variable into a setting, and an unknown setting stops the server.
    environment:
      NEO4J_AUTH: neo4j/${KGCTL_NEO4J_PASSWORD:?choose a password of 8 characters or more}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_memory_heap_max__size: 1g
      NEO4J_server_memory_pagecache_size: 512m
    volumes:
      - neo4j:/data
    healthcheck:
      test: [CMD, wget, --quiet, --spider, "http://127.0.0.1:7474"]
      interval: 5s
      timeout: 5s
      retries: 24
      start_period: 20s

  # `docker compose up` starts Neo4j alone; `docker compose run` turns on the profile of the service it names.
  kgctl:
    <<: *kgctl
    profiles: [cpu]
    build: .

  kgctl-gpu:
    <<: *kgctl
    profiles: [gpu]
    build:
      context: .
      args:
        EXTRA: gpu
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu]

volumes:
  neo4j:
  kgctl:
