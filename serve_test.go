//go:build linux

package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

// These run the built program, since only that has a version, takes signals, and has memory of its own.
func TestProgram(t *testing.T) {
	program := filepath.Join(t.TempDir(), "function-virtualcluster")
	build := exec.CommandContext(t.Context(), "go", "build", "-ldflags", "-X main.version=v1.2.3", "-o", program, ".")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	printed, err := exec.CommandContext(t.Context(), program, "version").Output()
	testkit.Must(t, err)
	testkit.Equal(t, "version", "v1.2.3\n", string(printed))

	for name, test := range map[string]func(*process){
		"LogsNoSpec":                       logsNoSpec,
		"StopsWhateverClientsDo":           stopsWhateverClientsDo,
		"TakesTenLargeRequests":            takesLargeRequests(10, 200_000, 0.0, codes.OK),
		"TakesTheMostValues":               takesLargeRequests(7, 399_000, map[string]any{}, codes.OK),
		"RefusesTheDensestRequests":        takesLargeRequests(7, 1_000_000, map[string]any{}, codes.ResourceExhausted),
		"AnswersEveryCallOfSeveralClients": answersEveryCallOfSeveralClients,
		"QueuesManyLargeRequests":          takesLargeRequests(70, 1, strings.Repeat("a", 4<<20-4096), codes.OK),
	} {
		t.Run(name, func(t *testing.T) { test(start(t, program)) })
	}
}

type process struct {
	t       *testing.T
	cmd     *exec.Cmd
	log     *bufio.Reader
	address string
}

func start(t *testing.T, program string) *process {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, "--insecure", "-d", "--address=127.0.0.1:0", "--metrics-address=")
	cmd.Env = []string{"TLS_SERVER_CERTS_DIR=nowhere"}
	stderr, err := cmd.StderrPipe()
	testkit.Must(t, err)
	testkit.Must(t, cmd.Start())
	p := &process{t: t, cmd: cmd, log: bufio.NewReader(stderr)}
	first, _ := p.log.ReadString('\n')
	p.address = regexp.MustCompile(`127\.0\.0\.1:\d+`).FindString(first)
	return p
}

// stop sends SIGTERM, as a kubelet does, and waits for a clean exit. It returns the log.
func (p *process) stop() string {
	p.t.Helper()
	testkit.Must(p.t, p.cmd.Process.Signal(syscall.SIGTERM))
	log, _ := io.ReadAll(p.log)
	testkit.Must(p.t, p.cmd.Wait())
	return string(log)
}

func (p *process) expectUnderTheShippedMemoryLimit() {
	p.t.Helper()
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid))
	testkit.Must(p.t, err)
	kib, err := strconv.Atoi(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindStringSubmatch(string(text))[1])
	testkit.Must(p.t, err)
	if p.t.Logf("peak memory: %d MiB", kib>>10); kib>>10 >= 256 {
		p.t.Error("the pod would have been killed")
	}
}

// call uses a connection of its own, so that only the limits on all connections apply.
func (p *process) call(xr testkit.Object) error {
	conn, err := grpc.NewClient(p.address, grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		return err
	}
	defer conn.Close() //nolint:errcheck // The call is over.
	req := &fnv1.RunFunctionRequest{Observed: &fnv1.State{Composite: &fnv1.Resource{Resource: xr.Struct()}}}
	_, err = fnv1.NewFunctionRunnerServiceClient(conn).RunFunction(p.t.Context(), req)
	return err
}

// stallUpload sends all but the end of the largest request, on a connection of its own.
func (p *process) stallUpload(ctx context.Context) {
	const size = 4 << 20
	protocols := new(http.Protocols)
	protocols.SetUnencryptedHTTP2(true)
	body, upload := io.Pipe()
	url := "http://" + p.address + fnv1.FunctionRunnerService_RunFunction_FullMethodName
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, url, body)
	testkit.Must(p.t, err)
	req.Header.Set("Content-Type", "application/grpc")
	go func() {
		if rsp, err := (&http.Transport{Protocols: protocols}).RoundTrip(req); err == nil {
			_ = rsp.Body.Close()
		}
	}()
	_, err = upload.Write(append(binary.BigEndian.AppendUint32([]byte{0}, size), bytes.Repeat([]byte{0}, size-1)...))
	testkit.Must(p.t, err)
}

func logsNoSpec(p *process) {
	testkit.Must(p.t, p.call(testkit.XR(`{servers: 0, serverArgs: [--token=hunter2]}`)))
	log := p.stop()
	testkit.Mentions(p.t, log, "guest", "InvalidSpec", "Stopping")
	testkit.Omits(p.t, log, "hunter2")
}

func stopsWhateverClientsDo(p *process) {
	silent, err := new(net.Dialer).DialContext(p.t.Context(), "tcp", p.address)
	testkit.Must(p.t, err)
	defer silent.Close() //nolint:errcheck // The test is over.
	p.stallUpload(p.t.Context())
	p.stop()
}

func takesLargeRequests(calls, values int, value any, want codes.Code) func(*process) {
	return func(p *process) {
		xr := testkit.XR(`{}`).With(slices.Repeat([]any{value}, values), "spec", "sync", "a")
		errs := make([]error, calls)
		var all sync.WaitGroup
		for i := range errs {
			all.Go(func() { errs[i] = p.call(xr) })
		}
		testkit.Must(p.t, p.call(testkit.XR(`{}`)))
		all.Wait()
		for _, err := range errs {
			testkit.Equal(p.t, fmt.Sprint(err), want, status.Code(err))
		}
		testkit.Must(p.t, p.call(testkit.XR(`{}`)))
		p.expectUnderTheShippedMemoryLimit()
		p.stop()
	}
}

func answersEveryCallOfSeveralClients(p *process) {
	const clients, callersOfEach, callsOfEach = 3, 4, 25
	req := &fnv1.RunFunctionRequest{
		Observed: &fnv1.State{Composite: &fnv1.Resource{Resource: testkit.XR(`{}`).Struct()}},
	}
	var callers sync.WaitGroup
	for range clients {
		conn, err := grpc.NewClient(p.address, grpc.WithTransportCredentials(insecure.NewCredentials()))
		testkit.Must(p.t, err)
		defer conn.Close() //nolint:errcheck // The calls are over.
		for range callersOfEach {
			callers.Go(func() {
				for range callsOfEach {
					if _, err := fnv1.NewFunctionRunnerServiceClient(conn).RunFunction(p.t.Context(), req); err != nil {
						p.t.Error(err)
					}
				}
			})
		}
	}
	callers.Wait()
	p.stop()
}
