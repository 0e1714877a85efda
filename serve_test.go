package main

import (
	"bufio"
	"crypto/tls"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	healthv1 "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/object"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "function-virtualcluster"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch) //nolint:errcheck // Only tidying.
	m.Run()
}

var build sync.Once

// program returns the path of the built program.
func program(t *testing.T) string {
	t.Helper()
	path := filepath.Join(scratch, "function-virtualcluster")
	build.Do(func() {
		if out, err := exec.CommandContext(t.Context(), "go", "build", "-ldflags", "-X main.version=v1.2.3", "-o", path, ".").CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	})
	return path
}

type served struct {
	Address, MetricsAddress string

	cmd *exec.Cmd
	log *bufio.Reader
}

func serve(t *testing.T, certs string, flags ...string) *served {
	t.Helper()
	s := &served{cmd: exec.CommandContext(t.Context(), program(t), append([]string{"--address", "127.0.0.1:0", "--metrics-address", "127.0.0.1:0"}, flags...)...)}
	s.cmd.Env = []string{"TLS_SERVER_CERTS_DIR=" + certs}
	stderr, err := s.cmd.StderrPipe()
	testkit.Must(t, err)
	testkit.Must(t, s.cmd.Start())
	t.Cleanup(func() { _ = s.cmd.Wait() })

	s.log = bufio.NewReader(stderr)
	line, _ := s.log.ReadString('\n')
	_, fields, _ := strings.Cut(line, "{")
	if json.Unmarshal([]byte("{"+fields), s) != nil || s.Address == "" {
		t.Fatalf("want the addresses logged, got %q", line)
	}
	return s
}

func (s *served) dial(t *testing.T, creds credentials.TransportCredentials) *grpc.ClientConn {
	t.Helper()
	conn, err := grpc.NewClient(s.Address, grpc.WithTransportCredentials(creds))
	testkit.Must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func (s *served) get(t *testing.T, path string) string {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+s.MetricsAddress+path, nil)
	testkit.Must(t, err)
	rsp, err := http.DefaultClient.Do(req)
	testkit.Must(t, err)
	defer rsp.Body.Close() //nolint:errcheck // Only read.
	body, err := io.ReadAll(rsp.Body)
	testkit.Must(t, err)
	testkit.Equal(t, path, http.StatusOK, rsp.StatusCode)
	return string(body)
}

func requestFor(spec string) *fnv1.RunFunctionRequest {
	return &fnv1.RunFunctionRequest{
		Meta:              &fnv1.RequestMeta{Tag: "tag"},
		Observed:          &fnv1.State{Composite: &fnv1.Resource{Resource: testkit.XR(spec).Struct()}},
		RequiredResources: map[string]*fnv1.Resources{"virtualcluster/cluster": {}},
	}
}

func call(t *testing.T, conn *grpc.ClientConn, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
	t.Helper()
	return fnv1.NewFunctionRunnerServiceClient(conn).RunFunction(t.Context(), req)
}

func TestServesWithMutualTLS(t *testing.T) {
	ca, dir := testkit.NewCA(), t.TempDir()
	from, until := time.Now().Add(-time.Hour), time.Now().Add(time.Hour)
	server := ca.Issue(from, until, "function")
	for name, content := range map[string][]byte{"ca.crt": ca.CertPEM, "tls.crt": server.CertPEM, "tls.key": server.KeyPEM} {
		testkit.Must(t, os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	s := serve(t, dir)
	with := func(certificates []tls.Certificate) credentials.TransportCredentials {
		return credentials.NewTLS(&tls.Config{RootCAs: ca.Pool(), ServerName: "function", Certificates: certificates})
	}

	rsp, err := call(t, s.dial(t, with(ca.Issue(from, until).TLS())), requestFor(`{expose: {loadBalancer: {}}}`))
	testkit.Must(t, err)
	testkit.Equal(t, "tag", "tag", rsp.GetMeta().GetTag())
	testkit.Equal(t, "resources", 2, len(rsp.GetDesired().GetResources()))

	for name, creds := range map[string]credentials.TransportCredentials{
		"no certificate": with(nil),
		"another CA's":   with(testkit.NewCA().Issue(from, until).TLS()),
		"no TLS":         insecure.NewCredentials(),
	} {
		_, err := call(t, s.dial(t, creds), requestFor(`{}`))
		testkit.Equal(t, "a client with "+name, codes.Unavailable, status.Code(err))
	}
	testkit.Mentions(t, s.get(t, "/metrics"), "function_virtualcluster_calls_total 1\n")
}

func TestHealthMetricsAndCleanStop(t *testing.T) {
	s := serve(t, "nowhere", "--insecure", "--debug")
	conn := s.dial(t, insecure.NewCredentials())
	health, err := healthv1.NewHealthClient(conn).Check(t.Context(), &healthv1.HealthCheckRequest{})
	testkit.Must(t, err)
	testkit.Equal(t, "health", healthv1.HealthCheckResponse_SERVING, health.GetStatus())
	s.get(t, "/healthz")
	s.get(t, "/readyz")

	for _, spec := range []string{`{serverArgs: [--token=hunter2]}`, `{servers: 0}`} {
		_, err := call(t, conn, requestFor(spec))
		testkit.Must(t, err)
	}
	huge := requestFor(`{}`)
	huge.Context = object.Object{"a": object.Text(strings.Repeat("x", 4<<20))}.Struct()
	_, err = call(t, conn, huge)
	testkit.Equal(t, "a request over the limit", codes.ResourceExhausted, status.Code(err))
	testkit.Mentions(t, s.get(t, "/metrics"),
		"function_virtualcluster_calls_total 2\n", "function_virtualcluster_call_duration_seconds_count 2\n",
		`function_virtualcluster_refusals_total{reason="InvalidSpec"} 1`, `function_virtualcluster_refusals_total{reason="NameInUse"} 0`)

	testkit.Must(t, s.cmd.Process.Signal(syscall.SIGTERM))
	log, _ := io.ReadAll(s.log)
	testkit.Must(t, s.cmd.Wait())
	testkit.Mentions(t, string(log), "guest", "InvalidSpec", "Stopping")
	testkit.Equal(t, "the log shows the spec", false, strings.Contains(string(log), "hunter2"))
}

func TestVersion(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), program(t), "version").Output()
	testkit.Must(t, err)
	testkit.Equal(t, "version", "v1.2.3\n", string(out))
}
