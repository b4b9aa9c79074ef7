FROM python:3.13-slim AS build
RUN pip install --no-cache-dir uv==0.14.0
WORKDIR /source
COPY . .
RUN uv venv /opt/bayesd \
    && uv pip install --python /opt/bayesd --no-cache --compile-bytecode --constraints requirements.lock .

# The image may run on other processors than the one that builds it.
FROM python:3.13-slim AS base-amd64
ENV BAYESD_CPU_LEVEL=x86-64-v2

FROM python:3.13-slim AS base-arm64
ENV BAYESD_CPU_LEVEL=armv8-a

FROM base-$TARGETARCH
RUN apt-get update \
    && apt-get install --yes --no-install-recommends tini \
    && rm -rf /var/lib/apt/lists/*
# x86-64-v3 (2015 and later) samples faster.
ARG CPU_LEVEL
ENV PATH=/opt/bayesd/bin:$PATH \
    BAYESD_CPU_LEVEL=${CPU_LEVEL:-$BAYESD_CPU_LEVEL} \
    BAYESD_CACHE_DIR=/var/cache/bayesd \
    BAYESD_DATA_DIR=/var/lib/bayesd
RUN useradd --uid 10001 --create-home bayesd \
    && install -d -o bayesd -g bayesd $BAYESD_CACHE_DIR $BAYESD_DATA_DIR
COPY --from=build /opt/bayesd /opt/bayesd
USER 10001
RUN bayesd compile && rm -rf $BAYESD_CACHE_DIR/downloads
EXPOSE 8000
# Each chain leaves a watcher behind, which the first process must reap.
ENTRYPOINT ["tini", "--"]
CMD ["bayesd", "serve", "--host", "0.0.0.0"]
