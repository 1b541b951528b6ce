# docker build -t apex .
# docker run --rm -v "$PWD:/repo:ro" apex
#
# To pack a binary that is already built: release/image-files BINARY FOLDER, then --build-context files=FOLDER.

FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --profile dist --locked --features models && release/image-files target/dist/apex /files

FROM scratch AS files
COPY --from=build /files /

FROM scratch
COPY --from=files / /
# The repository may be read-only, so the results go to a folder of their own.
ENV HOME=/tmp APEX_OUT=/out PATH=/usr/local/bin
USER 65532:65532
WORKDIR /repo
ENTRYPOINT ["/usr/local/bin/apex"]
CMD ["scan", "."]
