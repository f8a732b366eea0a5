# From the top of the checkout: docker build --file docker/Dockerfile --tag growler .

FROM debian:bookworm-slim AS build
COPY tools/packages.sh tools/duckdb.sh tools/duckdb-version /source/tools/
# The upgrade is for the libraries that come with the base image, some of which go into ours.
RUN bash -ec 'source /source/tools/packages.sh \
    && apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get upgrade -y -qq \
    && install_packages "${growler_build_packages[@]}" \
    && source /source/tools/duckdb.sh && install_duckdb /image/usr/local/bin \
    && install_duckdb_licence /image/usr/share/doc/duckdb/copyright'
COPY . /source
RUN meson setup /build /source --buildtype=release --strip -Dduckdb=false \
    && meson install -C /build --destdir /image --tags runtime \
    && /source/docker/gather.sh /image

FROM scratch
COPY --from=build /image /
# By number, so that Kubernetes can verify runAsNonRoot.
USER 65532:65532
ENV PATH=/usr/local/bin GROWLER_LISTEN=0.0.0.0:8181
EXPOSE 8181
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s CMD ["growler", "health"]
ENTRYPOINT ["growler"]
CMD ["serve"]
