package standin

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// An APIServer stands in for one guest's API server and the network in front of
// it. It demands the guest's client certificate, and answers every request with
// the client's name and the address that it dialled.
type APIServer struct {
	client    client.Client
	cluster   client.ObjectKey
	tls       *tls.Config
	listening map[string]*http.Server
}

// APIServer returns a Cluster's server. It listens nowhere until Sync.
func (c *Controller) APIServer(ctx context.Context, key client.ObjectKey) (*APIServer, error) {
	cluster := newCluster()
	if err := c.client.Get(ctx, key, cluster); err != nil {
		return nil, err
	}
	g, err := c.guestOf(cluster)
	if err != nil {
		return nil, err
	}
	config, err := g.serverTLS()
	return &APIServer{client: c.client, cluster: key, tls: config, listening: map[string]*http.Server{}}, err
}

// Sync listens exactly where a live load balancer forwards to the guest's API.
func (a *APIServer) Sync(ctx context.Context) error {
	forwarded, err := a.forwardedAddresses(ctx)
	if err != nil {
		return err
	}
	for address, server := range a.listening {
		if !forwarded[address] {
			_ = server.Close()
			delete(a.listening, address)
		}
	}
	for address := range forwarded {
		if a.listening[address] == nil {
			if err := a.listen(ctx, address); err != nil {
				return err
			}
		}
	}
	return nil
}

// Close stops listening.
func (a *APIServer) Close() {
	for _, server := range a.listening {
		_ = server.Close()
	}
}

func (a *APIServer) forwardedAddresses(ctx context.Context) (map[string]bool, error) {
	var services corev1.ServiceList
	if err := a.client.List(ctx, &services, client.InNamespace(a.cluster.Namespace)); err != nil {
		return nil, err
	}
	addresses := map[string]bool{}
	for _, service := range services.Items {
		if service.DeletionTimestamp != nil || !maps.Equal(service.Spec.Selector, serverLabels(a.cluster.Name)) {
			continue
		}
		for _, port := range service.Spec.Ports {
			if port.Protocol != corev1.ProtocolTCP || port.TargetPort.IntValue() != apiServerPort {
				continue
			}
			for _, ingress := range service.Status.LoadBalancer.Ingress {
				addresses[net.JoinHostPort(ingress.IP, strconv.Itoa(int(port.Port)))] = true
			}
		}
	}
	return addresses, nil
}

func (a *APIServer) listen(ctx context.Context, address string) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return err
	}
	server := &http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			_, _ = fmt.Fprintf(w, "%s at https://%s", r.TLS.PeerCertificates[0].Subject.CommonName, address)
		}),
		ReadHeaderTimeout: time.Minute,
		ErrorLog:          log.New(io.Discard, "", 0), // The client reports a refused handshake.
	}
	a.listening[address] = server
	go server.Serve(tls.NewListener(listener, a.tls)) //nolint:errcheck // A dead server shows as a failed call.
	return nil
}
