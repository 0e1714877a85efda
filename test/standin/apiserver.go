package standin

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"fmt"
	"net/http"
	"net/http/httputil"
	"net/netip"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/keyutil"

	"github.com/functionvirtualcluster/function-virtualcluster/test/checkout"
)

// RealAPIServerLabel on a namespace makes each server pod there a real kube-apiserver.
const RealAPIServerLabel = "stand-in.example.com/real-api-server"

const (
	// As in k3s, the API server listens behind the program that ends TLS on port 6443.
	innerPort = 6444

	guestIssuer = "https://kubernetes.default.svc.cluster.local"
	userHeader  = "X-Remote-User"
	groupHeader = "X-Remote-Group"
)

// An apiServer is the real kube-apiserver of one server pod. It keeps its data in the host's etcd.
type apiServer struct {
	// root stands for the root of the pod's file system.
	root string
	url  *url.URL

	// withIdentity shows the front proxy's certificate, so the API server trusts the headers that name a user.
	withIdentity, plain *http.Transport

	running context.Context //nolint:containedctx // It is the life of the pod.
	stop    context.CancelFunc
}

// startAPIServer returns once the server is ready, or has exited. Its data is stored under the given prefix.
func startAPIServer(
	ctx context.Context, node Node, pod *corev1.Pod, address netip.Addr, cas *authorities, root, dataPrefix string,
) (*apiServer, error) {
	ctx, stop := context.WithCancel(ctx)
	s := &apiServer{root: root, running: ctx, stop: stop}
	s.url = &url.URL{Scheme: "https", Host: netip.AddrPortFrom(address, innerPort).String()}
	if err := s.writeCredentials(address, cas); err != nil {
		return nil, err
	}
	flags := append([]string{
		"--etcd-servers",
		node.EtcdURL,
		"--etcd-prefix",
		"/guests/" + dataPrefix,
		"--bind-address",
		address.String(),
		"--advertise-address",
		address.String(),
		"--secure-port",
		fmt.Sprint(innerPort),
		"--endpoint-reconciler-type",
		"none",
		"--service-cluster-ip-range",
		"10.43.0.0/16",
		"--authorization-mode",
		"RBAC",
		"--tls-cert-file",
		s.path("server.crt"),
		"--tls-private-key-file",
		s.path("server.key"),
		"--token-auth-file",
		s.path("tokens.csv"),
		"--requestheader-client-ca-file",
		s.path("proxy-ca.crt"),
		"--requestheader-username-headers",
		userHeader,
		"--requestheader-group-headers",
		groupHeader,
		"--service-account-issuer",
		guestIssuer,
		"--service-account-key-file",
		s.path("server.key"),
		"--service-account-signing-key-file",
		s.path("server.key"),
	}, s.flagsOf(pod)...)

	logs := filepath.Join(node.LogDir, "guest-"+pod.Namespace+"-"+pod.Name+".log")
	exited := make(chan error, 1)
	go func() { exited <- run(ctx, logs, "kube-apiserver", flags...) }()
	for run(ctx, os.DevNull, "kubectl", "--kubeconfig", s.path("kubeconfig"), "get", "--raw", "/readyz") != nil {
		select {
		case err := <-exited:
			stop()
			return nil, errors.Join(fmt.Errorf("the API server exited: see %s", logs), err)
		case <-time.After(time.Second):
		}
	}
	// The roles admin, edit and view are empty without this controller.
	go func() {
		_ = run(ctx, logs, "kube-controller-manager", "--kubeconfig", s.path("kubeconfig"),
			"--controllers", "clusterrole-aggregation", "--leader-elect=false", "--secure-port", "0")
	}()
	go s.applyManifests(ctx, logs)
	return s, nil
}

func (s *apiServer) path(name string) string { return filepath.Join(s.root, name) }

// flagsOf returns the pod's own flags for the API server, with paths moved below the pod's root.
func (s *apiServer) flagsOf(pod *corev1.Pod) []string {
	_, args, _ := strings.Cut(strings.Join(pod.Spec.Containers[0].Command, " "), "\nEXTRA_ARGS=\"")
	args, _, _ = strings.Cut(args, "\"\n")
	var flags []string
	if !strings.Contains(args, "authentication-config=") {
		flags = []string{"--anonymous-auth=false"} // k3s does the same, from v1.33.1.
	}
	for arg := range strings.FieldsSeq(args) {
		if flag, found := strings.CutPrefix(arg, "--kube-apiserver-arg="); found {
			flags = append(flags, "--"+strings.Replace(flag, "=/", "="+s.root+"/", 1))
		}
	}
	return flags
}

func (s *apiServer) writeCredentials(address netip.Addr, cas *authorities) error {
	serving, err := cas.serverTLS([]string{address.String()})
	if err != nil {
		return err
	}
	key, err := keyutil.MarshalPrivateKeyToPEM(serving.Certificates[0].PrivateKey)
	if err != nil {
		return err
	}
	proxyCA, err := newCA("request-header-ca")
	if err != nil {
		return err
	}
	proxy, err := issue(proxyCA, year, &x509.Certificate{
		Subject: pkix.Name{CommonName: "proxy"}, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
	})
	if err != nil {
		return err
	}
	roots, token := x509.NewCertPool(), rand.Text()
	roots.AddCert(cas.serverCA.Leaf)
	s.plain = &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}
	s.withIdentity = &http.Transport{
		TLSClientConfig: &tls.Config{RootCAs: roots, Certificates: []tls.Certificate{*proxy}},
	}
	return errors.Join(
		os.WriteFile(s.path("server.crt"), encode(&serving.Certificates[0]), 0o600),
		os.WriteFile(s.path("server.key"), key, 0o600),
		os.WriteFile(s.path("proxy-ca.crt"), encode(proxyCA), 0o600),
		os.WriteFile(s.path("tokens.csv"), []byte(token+",k3s,k3s,system:masters\n"), 0o600),
		clientcmd.WriteToFile(clientcmdapi.Config{
			Clusters: map[string]*clientcmdapi.Cluster{
				"k3s": {Server: s.url.String(), CertificateAuthorityData: encode(cas.serverCA)},
			},
			AuthInfos:      map[string]*clientcmdapi.AuthInfo{"k3s": {Token: token}},
			Contexts:       map[string]*clientcmdapi.Context{"k3s": {Cluster: "k3s", AuthInfo: "k3s"}},
			CurrentContext: "k3s",
		}, s.path("kubeconfig")),
	)
}

// ServeHTTP passes a request on. A token goes as it is, and a client certificate becomes headers.
func (s *apiServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	proxy := &httputil.ReverseProxy{Transport: s.plain, Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(s.url) }}
	if certificates := r.TLS.PeerCertificates; len(certificates) > 0 {
		proxy.Transport = s.withIdentity
		r.Header.Set(userHeader, certificates[0].Subject.CommonName)
		r.Header[groupHeader] = certificates[0].Subject.Organization
	}
	proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, err error) {
		http.Error(w, err.Error(), http.StatusBadGateway)
	}
	proxy.ServeHTTP(w, r)
}

// applyManifests stands in for k3s, which applies each manifest whose text has changed. It deletes nothing.
func (s *apiServer) applyManifests(ctx context.Context, logs string) {
	applied := map[string]string{}
	for ; ctx.Err() == nil; time.Sleep(time.Second) {
		files, _ := filepath.Glob(s.path("var/lib/rancher/k3s/server/manifests/*/*.yaml"))
		for _, file := range files {
			text, err := os.ReadFile(file)
			if err != nil || applied[file] == string(text) {
				continue
			}
			if run(
				ctx,
				logs,
				"kubectl",
				"--kubeconfig",
				s.path("kubeconfig"),
				"--cache-dir",
				s.path("cache"),
				"apply",
				"-f",
				file,
			) == nil {
				applied[file] = string(text)
			}
		}
	}
}

// run runs one of hack/tools.sh's programs until it exits or ctx ends, and appends its output to a file.
func run(ctx context.Context, logs, name string, args ...string) error {
	log, err := os.OpenFile(logs, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, checkout.Tool(name), args...)
	cmd.Stdout, cmd.Stderr = log, log
	return errors.Join(cmd.Run(), log.Close())
}
