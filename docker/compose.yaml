# Elasticsearch and Kibana for one machine. docs/cluster.md says how to use it.
name: taiyaku

x-elasticsearch-image: &elasticsearch-image docker.elastic.co/elasticsearch/elasticsearch:${STACK_VERSION:-9.5.2}

services:
  elasticsearch:
    image: *elasticsearch-image
    environment:
      discovery.type: single-node
      ELASTIC_PASSWORD: ${TAIYAKU_PASSWORD:?set TAIYAKU_PASSWORD, the password of the user elastic}
      xpack.security.enabled: "true"
      xpack.security.http.ssl.enabled: "false"
      ES_JAVA_OPTS: -Xms2g -Xmx2g
    ports:
      - 127.0.0.1:9200:9200
    volumes:
      - indices:/usr/share/elasticsearch/data
    healthcheck:
      test: [CMD-SHELL, 'curl --silent --fail --head --user "elastic:$$ELASTIC_PASSWORD" http://localhost:9200']
      interval: 10s
      timeout: 10s
      retries: 30

  # Kibana may not log in as elastic, so this gives its own account a password, once.
  kibana-account:
    image: *elasticsearch-image
    depends_on:
      elasticsearch: { condition: service_healthy }
    environment:
      ELASTIC_PASSWORD: ${TAIYAKU_PASSWORD}
      KIBANA_SECRET: ${KIBANA_SECRET:?set KIBANA_SECRET to 32 or more letters and digits}
    restart: "no"
    command:
      - bash
      - -c
      - |
        for attempt in $$(seq 30); do
          curl --silent --fail --user "elastic:$$ELASTIC_PASSWORD" --header 'Content-Type: application/json' \
            --data "{\"password\": \"$$KIBANA_SECRET\"}" \
            http://elasticsearch:9200/_security/user/kibana_system/_password && exit 0
          sleep 2
        done
        exit 1

  kibana:
    image: docker.elastic.co/kibana/kibana:${STACK_VERSION:-9.5.2}
    depends_on:
      kibana-account: { condition: service_completed_successfully }
    environment:
      ELASTICSEARCH_HOSTS: http://elasticsearch:9200
      ELASTICSEARCH_USERNAME: kibana_system
      ELASTICSEARCH_PASSWORD: ${KIBANA_SECRET}
      XPACK_ENCRYPTEDSAVEDOBJECTS_ENCRYPTIONKEY: ${KIBANA_SECRET}
    ports:
      - 127.0.0.1:5601:5601
    healthcheck:
      test: [CMD-SHELL, "curl --silent --head http://localhost:5601 | grep --quiet '302 Found'"]
      interval: 10s
      timeout: 10s
      retries: 30

  taiyaku:
    profiles: [tools]
    build: { context: .., dockerfile: docker/Dockerfile }
    depends_on:
      elasticsearch: { condition: service_healthy }
    environment:
      TAIYAKU_PASSWORD: ${TAIYAKU_PASSWORD}
      TAIYAKU_ALLOW_HTTP: "1" # The traffic stays inside this project's network.
    user: ${TAIYAKU_USER:-1000:1000} # The owner of the mounted folder.
    ports:
      - 127.0.0.1:8765:8765 # For `run --service-ports taiyaku review --host 0.0.0.0 --port 8765`.
    volumes:
      - ${TAIYAKU_DATA:-..}:/data

volumes:
  indices:
