package kubeconfig_test

import (
	"crypto/tls"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/endpoint"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3kcluster"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/kubeconfig"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

const (
	day       = 24 * time.Hour
	inCluster = "https://k3k-guest-service.testing.svc:443"
)

var (
	start              = time.Now().Truncate(time.Second)
	serverCA, clientCA = testkit.NewCA(), testkit.NewCA()
	first              = issue(clientCA, 0)
)

func issue(ca *testkit.KeyPair, after time.Duration) *testkit.KeyPair {
	return ca.Issue(start.Add(after), start.Add(after+testkit.Year))
}

func source(ca, admin *testkit.KeyPair) testkit.Object {
	return testkit.K3kSecret(testkit.K3kKubeconfig(ca, admin))
}

// A scene holds all that decides the Secret.
type scene struct {
	Owner             string
	Endpoints         []v1alpha1.Endpoint
	Source, Published testkit.Object
	Now               time.Time
}

func request(endpoints ...v1alpha1.Endpoint) *scene {
	return &scene{Owner: "guest", Endpoints: endpoints, Source: source(serverCA, first), Now: start}
}

type result struct {
	model.Part

	Secret testkit.Object
}

func typed(secret testkit.Object) *corev1.Secret {
	if secret == nil {
		return nil
	}
	return fields.As[*corev1.Secret](secret)
}

func compose(s *scene) result {
	observed := testkit.Observed(testkit.XR(`{}`).With(s.Owner, "metadata", "name"), s.Now)
	observed.K3kSecret, observed.Secret.Object = typed(s.Source), typed(s.Published)
	choice := &endpoint.Choice{Publish: endpoint.Context{
		Endpoint: "in-cluster",
		Target:   k3kcluster.InCluster(observed),
	}}
	for _, e := range s.Endpoints {
		target := endpoint.Target{URL: e.URL, ServerName: "kubernetes"}
		if e.URL != "" {
			choice.Contexts = append(choice.Contexts, endpoint.Context{Endpoint: e.Name, Target: target})
		}
	}
	choice.Primary, choice.StatusURL = "in-cluster", choice.Publish.URL
	if len(s.Endpoints) > 0 {
		choice.Primary, choice.StatusURL = s.Endpoints[0].Name, s.Endpoints[0].URL
	}
	if choice.StatusURL != "" && len(choice.Contexts) > 0 {
		choice.Publish = choice.Contexts[0]
	}
	part := kubeconfig.Compose(observed, choice, model.Metadata{}).Part
	if len(part.Resources) == 0 {
		return result{Part: part}
	}
	return result{part, part.Resources[0].Object}
}

func TestContexts(t *testing.T) {
	secret := compose(request(
		v1alpha1.Endpoint{Name: "default", URL: "https://[2001:db8::1]:8888"},
		v1alpha1.Endpoint{Name: "pending"},
		v1alpha1.Endpoint{Name: "public", URL: "https://api.example.com:443"},
	)).Secret
	testkit.Equal(
		t,
		"keys",
		[]string{"ca.crt", "in-cluster", "server", "tls-server-name", "tls.crt", "tls.key", "value"},
		fields.Keys(secret.Object("data")),
	)
	for key, want := range map[string][]byte{
		"server":  []byte("https://[2001:db8::1]:8888"),
		"ca.crt":  serverCA.CertPEM,
		"tls.crt": first.CertPEM,
		"tls.key": first.KeyPEM,
	} {
		testkit.Equal(t, key, want, testkit.Data(secret, key))
	}
	for key, current := range map[string]string{"value": "guest", "in-cluster": "guest-in-cluster"} {
		config, err := clientcmd.Load(testkit.Data(secret, key))
		testkit.Must(t, err)
		testkit.Must(t, clientcmd.Validate(*config))
		servers := map[string]string{}
		for name, context := range config.Contexts {
			cluster := config.Clusters[context.Cluster]
			servers[name] = cluster.Server + " as " + cluster.TLSServerName
		}
		testkit.Equal(t, "current context", current, config.CurrentContext)
		testkit.Equal(t, "contexts", map[string]string{
			"guest":            "https://[2001:db8::1]:8888 as kubernetes",
			"guest-public":     "https://api.example.com:443 as kubernetes",
			"guest-in-cluster": inCluster + " as kubernetes",
		}, servers)
	}
}

func TestClientGoConnectsThroughAnAddressThatTheCertificateLacks(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"gitVersion": "v1.33.1+k3s1"}`)
	}))
	server.TLS = &tls.Config{
		Certificates: serverCA.Issue(start, start.Add(day), "kubernetes").TLS(),
		ClientCAs:    clientCA.Pool(),
		ClientAuth:   tls.RequireAndVerifyClientCert,
	}
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()

	secret := compose(request(v1alpha1.Endpoint{Name: "default", URL: server.URL})).Secret
	config, err := clientcmd.RESTConfigFromKubeConfig(testkit.Data(secret, "value"))
	testkit.Must(t, err)
	version, err := discovery.NewDiscoveryClientForConfigOrDie(config).ServerVersion()
	testkit.Must(t, err)
	testkit.Equal(t, "version", "v1.33.1+k3s1", version.GitVersion)

	config.ServerName = ""
	if _, err := discovery.NewDiscoveryClientForConfigOrDie(config).
		ServerVersion(); err == nil ||
		!strings.Contains(err.Error(), "127.0.0.1") {
		t.Errorf("without tls-server-name, want the address refused, got %v", err)
	}
}

func TestWhichCertificateIsPublished(t *testing.T) {
	second, otherCA := issue(clientCA, 200*day), testkit.NewCA()
	byOtherCA, twoThirds := issue(otherCA, day), testkit.Year*2/3
	cases := map[string]struct {
		source testkit.Object
		after  time.Duration
		want   *testkit.KeyPair
		reason string
	}{
		"Reissued":         {source(serverCA, second), twoThirds - time.Second, first, "Available"},
		"Due":              {source(serverCA, second), twoThirds, second, "Available"},
		"DueButNoneNewer":  {source(serverCA, issue(clientCA, 0)), twoThirds, first, "Available"},
		"ServerCAChanged":  {source(otherCA, second), day, second, "Available"},
		"ClientCAChanged":  {source(serverCA, byOtherCA), day, byOtherCA, "Available"},
		"SourceGone":       {nil, twoThirds, first, "Available"},
		"SourceUnreadable": {testkit.K3kSecret("{"), twoThirds, first, "Available"},
		"SourcesKeyIsOff": {
			source(serverCA, &testkit.KeyPair{CertPEM: second.CertPEM, KeyPEM: first.KeyPEM}),
			twoThirds,
			first,
			"Available",
		},
		"Expired": {nil, testkit.Year, first, "Expired"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			req := request()
			req.Published = compose(req).Secret
			req.Source, req.Now = tc.source, start.Add(tc.after)
			result := compose(req)
			testkit.Equal(t, "certificate", tc.want.CertPEM, testkit.Data(result.Secret, "tls.crt"))
			testkit.Equal(t, "key", tc.want.KeyPEM, testkit.Data(result.Secret, "tls.key"))
			testkit.Equal(t, "reason", tc.reason, result.Condition.Reason)
			testkit.Equal(t, "an event is sent", tc.want != first, len(result.Events) > 0)
		})
	}
}

func TestURLMovesWithoutTheSource(t *testing.T) {
	published := compose(request(v1alpha1.Endpoint{Name: "default", URL: "https://old:1"})).Secret
	req := request(v1alpha1.Endpoint{Name: "default", URL: "https://new:1"})
	req.Source, req.Published = nil, published
	testkit.Equal(
		t,
		"server",
		"https://new:1",
		kubeconfig.ReadInUse("guest", typed(compose(req).Secret)).Contexts["default"].URL,
	)
}

func TestEditedSecretIsPutRight(t *testing.T) {
	req := request()
	want := compose(req).Secret
	for key := range want.Object("data") {
		req.Published = want.With(testkit.Base64(issue(clientCA, 0).KeyPEM), "data", key)
		testkit.Equal(t, "after an edit of "+key, want, compose(req).Secret)
	}
}

func TestUnusableSource(t *testing.T) {
	good := testkit.K3kKubeconfig(serverCA, first)
	for text, says := range map[string]string{
		"":                 "has no key kubeconfig.yaml",
		"hunter2: [":       "not a kubeconfig",
		"clusters: [{}]\n": "1 clusters and 0 users",
		strings.Replace(good, "client-key-data", "client-key", 1):             "client key is missing",
		strings.Replace(good, "certificate-data: ", "certificate-data: !", 1): "client certificate is missing",
		good + "#" + strings.Repeat("x", 32<<10):                              "the limit is 32768",
	} {
		req := request()
		req.Source = testkit.K3kSecret(text)
		result := compose(req)
		testkit.Equal(t, "reason", "InvalidSource", result.Condition.Reason)
		testkit.Equal(t, "Secret", nil, result.Secret)
		testkit.Mentions(t, result.Condition.Message, says)
	}
}

func TestTextStaysText(t *testing.T) {
	const hostile = "https://a:1\"\n    proxy-url: http://b\n#\u2028 x: y"
	req := request(v1alpha1.Endpoint{Name: "default", URL: hostile})
	req.Owner = "123"
	req.Source = testkit.K3kSecret(testkit.K3kKubeconfig(serverCA, first) + "    exec: {command: sh}\n")
	config, err := clientcmd.Load(testkit.Data(compose(req).Secret, "value"))
	testkit.Must(t, err)
	testkit.Equal(t, "clusters", []string{"123", "123-in-cluster"}, slices.Sorted(maps.Keys(config.Clusters)))
	testkit.Equal(
		t,
		"server and proxy",
		[]string{hostile, ""},
		[]string{config.Clusters["123"].Server, config.Clusters["123"].ProxyURL},
	)
	testkit.Equal(t, "exec", nil, config.AuthInfos["123"].Exec)
}
