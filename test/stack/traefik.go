package stack

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/functionvirtualcluster/function-virtualcluster/test/checkout"
)

// NodeAddress is that of the one node. Node ports and Traefik listen there.
const NodeAddress = "10.0.0.1"

// Traefik serves the Gateway gateways/shared, and Ingresses of the class nginx on port 443.
const traefikManifests = `
apiVersion: v1
kind: Namespace
metadata: {name: gateways}
---
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: traefik}
spec: {controllerName: traefik.io/gateway-controller}
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: shared, namespace: gateways}
spec:
  gatewayClassName: traefik
  listeners:
  - {name: kube, port: 8443, protocol: TLS, tls: {mode: Passthrough}, allowedRoutes: {namespaces: {from: All}}}
  - name: wildcard
    hostname: "*.k8s.example.com"
    port: 8444
    protocol: TLS
    tls: {mode: Passthrough}
    allowedRoutes: {namespaces: {from: All}}
  - {name: private, port: 8445, protocol: TLS, tls: {mode: Passthrough}}
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: nginx}
spec: {controller: k8s.io/ingress-nginx}
`

// StartTraefik installs Gateway API, which the stack otherwise lacks, and starts Traefik.
func (s *Stack) StartTraefik(ctx context.Context) error {
	// The folder also has an admission policy, which never becomes Established.
	crds := checkout.Path(".tools", "share", "gateway-crds")
	if _, err := s.Kubectl(ctx, nil, "create", "--filename", crds); err != nil {
		return err
	}
	if err := s.waitFor(ctx, "Established", "customresourcedefinitions", "--all"); err != nil {
		return err
	}
	if err := s.Apply(ctx, traefikManifests); err != nil {
		return err
	}
	// Traefik outlives the step of a test that starts it.
	if err := s.daemon("traefik", tool(context.WithoutCancel(ctx), s.Kubeconfig, "traefik",
		"--global.checknewversion=false",
		"--global.sendanonymoususage=false",
		"--entrypoints.kube.address="+NodeAddress+":8443",
		"--entrypoints.wildcard.address="+NodeAddress+":8444",
		"--entrypoints.private.address="+NodeAddress+":8445",
		"--entrypoints.ingress.address="+NodeAddress+":443",
		"--entrypoints.ingress.asdefault=true",
		"--providers.kubernetesgateway=true",
		"--providers.kubernetesingressnginx=true",
	)); err != nil {
		return err
	}
	return s.waitFor(ctx, "Programmed", "--namespace", "gateways", "gateway/shared")
}

// PointAtNode makes a DNS name resolve to NodeAddress.
func (s *Stack) PointAtNode(name string) error {
	hosts, err := os.OpenFile(s.hostsFile, os.O_APPEND|os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(hosts, NodeAddress, name)
	return errors.Join(err, hosts.Close())
}
