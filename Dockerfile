# syntax=docker/dockerfile:1

# The function's runtime image, for those who build with Docker. "make package"
# builds the same binary with no daemon.

FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
# Lets Go fetch the release that go.mod names, when the image's is older.
ENV GOTOOLCHAIN=auto

COPY go.mod go.sum ./
RUN --mount=type=cache,target=/go/pkg/mod go mod download

COPY . .
ARG TARGETARCH
ARG VERSION=v0.0.0-dev
RUN --mount=type=cache,target=/go/pkg/mod --mount=type=cache,target=/root/.cache/go-build \
    CGO_ENABLED=0 GOOS=linux GOARCH=$TARGETARCH go build -trimpath -ldflags "-s -w -X main.version=$VERSION" -o /function-virtualcluster .

FROM gcr.io/distroless/static-debian13:nonroot
ARG VERSION=v0.0.0-dev
LABEL org.opencontainers.image.version=$VERSION
COPY --from=build /function-virtualcluster /function-virtualcluster
EXPOSE 8080 9443
USER 65532:65532
ENTRYPOINT ["/function-virtualcluster"]
