# Build from the repository root: docker build -f docker/Dockerfile -t taiyaku .
FROM python:3.14-slim

COPY . /source
ENV TAIYAKU_CACHE=/cache NUMBA_CACHE_DIR=/cache/kernels
# Mining the example once compiles the dictionary and the kernels into the image.
RUN pip install --no-cache-dir "/source[opensearch,parquet]" \
    && taiyaku run /source/examples/ja.jsonl /source/examples/en.jsonl -w /tmp/example \
    && rm -r /source /tmp/example \
    && chmod -R a+rwX /cache

# Any other user works too: docker run --user "$(id -u):$(id -g)".
USER 1000:1000
WORKDIR /data
ENTRYPOINT ["taiyaku"]
