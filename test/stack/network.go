package stack

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/netip"
	"os"
	"os/exec"

	"github.com/functionvirtualcluster/function-virtualcluster/test/standin"
)

const (
	serviceRange = "10.96.0.0/16"
	// hack/netns.sh names this resolver.
	dnsAddress         = "127.0.0.1:53"
	kubeProxyHealthURL = "http://127.0.0.1:10256/healthz"
)

// An EndpointSlice may not hold a loopback address, so pods have a range of their own.
var node = standin.Node{
	Name:    "node",
	Address: netip.MustParseAddr("10.0.0.1"),
	Pods:    netip.MustParsePrefix("10.42.0.0/16"),
	EtcdURL: etcdURL,
}

// startNode makes Services lead to pods. Every address is on the namespace's loopback device.
func (s *Stack) startNode(ctx context.Context) error {
	address := node.Address.String()
	for _, args := range [][]string{
		{"address", "add", address, "dev", "lo"},
		{"route", "add", "local", node.Pods.String(), "dev", "lo", "src", address},
		{"route", "add", "local", serviceRange, "dev", "lo", "src", address},
	} {
		if _, err := output(exec.CommandContext(ctx, "ip", args...)); err != nil {
			return err
		}
	}
	withFolders := node
	withFolders.StateDir, withFolders.LogDir = s.path("state", "pods"), s.path("logs")
	if err := standin.StartKubelet(s.untilStopped(ctx), s.Config, withFolders); err != nil {
		return err
	}
	if err := standin.StartDNS(s.untilStopped(ctx), s.Client, dnsAddress); err != nil {
		return err
	}
	return s.startKubeProxy(ctx)
}

func (s *Stack) startKubeProxy(ctx context.Context) error {
	if err := s.daemon("kube-proxy", tool(ctx, "", "kube-proxy",
		"--kubeconfig", s.Kubeconfig,
		"--proxy-mode", "nftables",
		"--hostname-override", node.Name,
		// These zeros keep it from setting anything outside the namespace.
		"--oom-score-adj", "0",
		"--conntrack-max-per-core", "0",
		"--conntrack-tcp-timeout-established", "0",
		"--conntrack-tcp-timeout-close-wait", "0",
	)); err != nil {
		return err
	}
	return waitForURL(ctx, http.DefaultClient, kubeProxyHealthURL)
}

// CheckKubeProxy returns an error if kube-proxy has ever failed to load its rules. In a user
// namespace, one load holds the rules of about 35 clusters, and after a failure it sends them all.
func (s *Stack) CheckKubeProxy() error {
	log, err := os.ReadFile(s.path("logs", "kube-proxy.log"))
	if bytes.Contains(log, []byte("nftables sync failed")) {
		return errors.New("kube-proxy failed to load its rules, so connections show nothing of the product")
	}
	return err
}
