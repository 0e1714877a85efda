package stack

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/functionvirtualcluster/function-virtualcluster/test/standin"
)

// The kernel answers a connection on loopback at once, however busy the server is.
const dialTimeout = 5 * time.Second

// ErrDropped is a connection that was neither accepted nor refused, as behind a firewall.
var ErrDropped = errors.New("the connection was dropped")

// A Call is a request that a guest's server answered.
type Call struct {
	standin.Answer

	// URL is the server in the kubeconfig's current context.
	URL string
}

// Connect makes one request with a kubeconfig, on a new connection and with no retry.
func Connect(ctx context.Context, kubeconfig []byte) (Call, error) {
	return ConnectFrom(ctx, kubeconfig, netip.Addr{})
}

// ConnectFrom is Connect from a source address. Any in 127.0.0.0/8 will do.
func ConnectFrom(ctx context.Context, kubeconfig []byte, source netip.Addr) (Call, error) {
	config, err := clientcmd.RESTConfigFromKubeConfig(kubeconfig)
	if err != nil {
		return Call{}, err
	}
	tlsConfig, err := rest.TLSConfigFor(config)
	if err != nil {
		return Call{}, err
	}
	transport := &http.Transport{DialContext: dialFrom(source), TLSClientConfig: tlsConfig, DisableKeepAlives: true}
	body, err := Fetch(ctx, &http.Client{Transport: transport, Timeout: Patience}, config.Host+"/version")
	if err != nil {
		return Call{}, err
	}
	call := Call{URL: config.Host}
	err = json.Unmarshal(body, &call.Answer)
	return call, err
}

func dialFrom(source netip.Addr) func(context.Context, string, string) (net.Conn, error) {
	dialer := net.Dialer{Timeout: dialTimeout, LocalAddr: &net.TCPAddr{IP: source.AsSlice()}}
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dialer.DialContext(ctx, network, address)
		if failure, ok := errors.AsType[net.Error](err); ok && failure.Timeout() {
			return nil, fmt.Errorf("%w: %w", ErrDropped, err)
		}
		return conn, err
	}
}
