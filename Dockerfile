# clawqa's four images, for amd64 and arm64. Name one with --target: clawqa, browser, servers or plugins.
# hack/lib/images.sh builds the same with no Docker, for this machine's architecture.

FROM --platform=$BUILDPLATFORM golang:1.26-bookworm AS build
ARG TARGETARCH
ARG VERSION=0.1.0
ARG REGISTRY=
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN release=github.com/clawqa/clawqa/qa/cli/release && \
    CGO_ENABLED=0 GOARCH=$TARGETARCH go build -trimpath -ldflags "-s -w -X $release.Version=$VERSION -X $release.Registry=$REGISTRY" \
    -o /out/ . ./qa/cmd/clawqa-init ./qa/cmd/clawqa-lab ./controllers/cmd/clawqa-manager

FROM debian:bookworm-slim AS browser
RUN apt-get update && apt-get install -y --no-install-recommends catatonit chromium fonts-liberation fonts-noto-color-emoji && rm -rf /var/lib/apt/lists/*
COPY hack/browser-entrypoint /usr/local/bin/browser
USER 1000:1000
ENTRYPOINT ["catatonit", "--", "browser"]

# It runs on the target's architecture, since npm picks native modules by the machine.
FROM node:24-bookworm-slim AS node
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates && rm -rf /var/lib/apt/lists/*

FROM node AS servers
RUN --mount=from=build,source=/out,target=/out /out/clawqa packages servers --dir /packages
USER 1000:1000

FROM node AS plugin-packages
RUN --mount=from=build,source=/out,target=/out /out/clawqa packages plugins --dir /packages

FROM scratch AS plugins
COPY --from=plugin-packages /packages /packages
USER 1000:1000

FROM scratch AS clawqa
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/ /
USER 1000:1000
ENTRYPOINT ["/clawqa"]
