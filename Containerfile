# podman build -t lowerdeck . && podman run -p 127.0.0.1:8080:8080 -v lowerdeck:/data lowerdeck
# To reach it by a name other than localhost, add -e LOWERDECK_ALLOW_HOST=NAME
FROM docker.io/library/rust:1-bookworm AS build
WORKDIR /source
COPY . .
RUN mv "$(scripts/package)" /lowerdeck.deb

FROM docker.io/library/debian:bookworm-slim
COPY --from=build /lowerdeck.deb /tmp/
COPY --from=build /root/.cache/lowerdeck/cuda /usr/local/cuda
RUN apt-get update \
    && apt-get install -y --no-install-recommends /tmp/lowerdeck.deb libomp-22-dev ca-certificates \
        llvm-22 llvm-22-tools \
    && rm -r /tmp/lowerdeck.deb /var/lib/apt/lists \
    && useradd --system --create-home --home-dir /data lowerdeck
USER lowerdeck
ENV LOWERDECK_DATA=/data LOWERDECK_LISTEN=0.0.0.0:8080
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["lowerdeck"]
CMD ["serve"]
