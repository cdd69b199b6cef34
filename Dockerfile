# The build image needs Rust, a C compiler and a list of certificate authorities.
# The run image needs a shell, and a glibc no older than the build image's.
ARG BUILD_IMAGE=docker.io/library/rust:1.95-slim-bookworm
ARG RUN_IMAGE=docker.io/library/debian:bookworm-slim

FROM ${BUILD_IMAGE} AS build
WORKDIR /src
COPY . .
# The caches keep the compiled dependencies between builds. Cargo goes by file times, which say nothing
# across checkouts, so Deepsix's own crates are always compiled afresh.
RUN --mount=type=cache,id=deepsix-registry,target=/usr/local/cargo/registry \
    --mount=type=cache,id=deepsix-target,target=/src/target,sharing=locked \
    find crates -name '*.rs' -exec touch {} + \
    && cargo build --release --locked --bin deepsix \
    && cp target/release/deepsix /usr/local/bin/

FROM ${RUN_IMAGE}
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /usr/local/bin/deepsix /usr/local/bin/
COPY LICENSE-APACHE LICENSE-MIT /usr/share/doc/deepsix/
RUN install -d -o 10001 -g 10001 /data
USER 10001:10001
# With no DATABASE_URL the server keeps a SQLite file here. It writes nowhere else.
WORKDIR /data
VOLUME /data
ENV DEEPSIX_LISTEN=0.0.0.0:8080
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s CMD ["deepsix", "health"]
ENTRYPOINT ["deepsix"]
CMD ["serve"]
