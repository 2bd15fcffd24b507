# The library packages below are named as in Debian 12.
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS build
WORKDIR /src
COPY Makefile ./
COPY .make/need .make/
RUN .make/need make && make build-packages
COPY openapi.yaml ./
COPY include include
COPY src src
RUN make -j"$(nproc)" install CFLAGS=-O2 LDFLAGS=-s

FROM ${BASE}
RUN apt-get update \
    && apt-get install -y --no-install-recommends libcjson1 libmicrohttpd12 libpng16-16 libpq5 \
        libsodium23 libsqlite3-0 libunistring2 libyaml-0-2 \
        libexif12 libgif7 libjpeg62-turbo libwebp7 libexpat1 libzstd1 zlib1g \
    && apt-get clean && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /var/lib/mazed --shell /usr/sbin/nologin mazed \
    && install -d -o mazed -g mazed /var/lib/mazed
COPY --from=build /usr/local/bin/mazed /usr/local/bin/

ENV MAZED_HOST=0.0.0.0 \
    MAZED_DRAIN_DELAY_MS=5000 \
    MAZED_STORE=/var/lib/mazed/maps.db
# By number, so that Kubernetes can tell that it is not root.
USER 10001:10001
VOLUME /var/lib/mazed
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=5s CMD ["mazed", "health"]
ENTRYPOINT ["mazed"]
CMD ["serve"]
