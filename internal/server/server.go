// Package server serves a function over gRPC. It adds what the SDK's own server
// lacks: health that a kubelet can probe, and a clean stop.
package server

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	function "github.com/crossplane/function-sdk-go"
	"github.com/crossplane/function-sdk-go/logging"
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/health"
	healthv1 "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/reflection"
)

const (
	// Calls take milliseconds. A pod gets 30 seconds.
	stopTimeout = 10 * time.Second

	headerTimeout = 10 * time.Second
)

// Config says where and how to serve.
type Config struct {
	Network, Address string

	// CertsDir holds tls.crt, tls.key and ca.crt. Insecure wins over it.
	CertsDir string
	Insecure bool

	MaxRequestBytes int

	// MetricsAddress is for /metrics, /healthz and /readyz. Empty turns them off.
	MetricsAddress string
}

// Serve serves a function until the context ends, and then lets running calls
// finish.
func Serve(ctx context.Context, fn fnv1.FunctionRunnerServiceServer, cfg Config, log logging.Logger) error {
	creds, err := cfg.credentials()
	if err != nil {
		return err
	}
	var lc net.ListenConfig
	listener, err := lc.Listen(ctx, cfg.Network, cfg.Address)
	if err != nil {
		return fmt.Errorf("cannot listen on --address %q; choose a free one: %w", cfg.Address, err)
	}
	defer listener.Close() //nolint:errcheck // The server has closed it, unless it never ran.

	metered := newMetered(fn)
	state := health.NewServer()
	srv := grpc.NewServer(grpc.Creds(creds), grpc.MaxRecvMsgSize(cfg.MaxRequestBytes), grpc.ForceServerCodecV2(newCodec()))
	fnv1.RegisterFunctionRunnerServiceServer(srv, metered)
	healthv1.RegisterHealthServer(srv, state)
	reflection.Register(srv)

	failed := make(chan error, 2)
	addresses := []any{"address", listener.Addr().String(), "insecure", cfg.Insecure}
	if cfg.MetricsAddress != "" {
		plain, err := lc.Listen(ctx, "tcp", cfg.MetricsAddress)
		if err != nil {
			return fmt.Errorf(`cannot listen on --metrics-address %q; choose a free one, or "" for none: %w`, cfg.MetricsAddress, err)
		}
		web := &http.Server{Handler: handler(ctx, metered), ReadHeaderTimeout: headerTimeout}
		defer web.Close() //nolint:errcheck // The program is ending.
		go func() { failed <- web.Serve(plain) }()
		addresses = append(addresses, "metricsAddress", plain.Addr().String())
	}
	go func() { failed <- srv.Serve(listener) }()
	log.Info("Serving", addresses...)

	select {
	case err = <-failed:
		err = fmt.Errorf("cannot serve: %w", err)
	case <-ctx.Done():
		log.Info("Stopping")
	}
	state.Shutdown()
	defer time.AfterFunc(stopTimeout, srv.Stop).Stop()
	srv.GracefulStop()
	return err
}

func (cfg Config) credentials() (credentials.TransportCredentials, error) {
	option := function.MTLSCertificates(cfg.CertsDir)
	if cfg.Insecure {
		option = function.Insecure(true)
	} else if cfg.CertsDir == "" {
		return nil, errors.New("--tls-certs-dir is not set; set it or TLS_SERVER_CERTS_DIR to a folder with tls.crt, tls.key and ca.crt, or pass --insecure for development")
	}
	var options function.ServeOptions
	if err := option(&options); err != nil {
		return nil, fmt.Errorf("--tls-certs-dir %q must hold tls.crt, tls.key and ca.crt: %w", cfg.CertsDir, err)
	}
	return options.Credentials, nil
}

// handler is plain HTTP, since a kubelet has no client certificate.
func handler(serving context.Context, m *metered) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", m.handler())
	mux.HandleFunc("GET /healthz", func(http.ResponseWriter, *http.Request) {})
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) {
		if serving.Err() != nil {
			http.Error(w, "stopping", http.StatusServiceUnavailable)
		}
	})
	return mux
}
