package upgrade

import (
	"context"
	"net"
	"os"
	"os/exec"
	"runtime"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/functionvirtualcluster/function-virtualcluster/test/checkout"
	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
)

// A program is one version of the function, in a process of its own.
type program func(*fnv1.RunFunctionRequest) *fnv1.RunFunctionResponse

// serve runs the program in a package, on loopback, until the test ends.
func serve(t *testing.T, p checkout.Packages) program {
	t.Helper()
	img, err := tarball.ImageFromPath(p.Function(runtime.GOARCH), nil)
	expect.NoError(t, err)
	path, err := checkout.ExtractEntrypoint(img, t.TempDir())
	expect.NoError(t, err)

	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	expect.NoError(t, err)
	address := listener.Addr().String()
	expect.NoError(t, listener.Close())

	cmd := exec.CommandContext(t.Context(), path, "--insecure", "--address", address, "--metrics-address=")
	log, err := os.Create(path + ".log")
	expect.NoError(t, err)
	cmd.Stderr, cmd.Env = log, []string{"OBSERVE_SERVERS=true"} // As the chart of format 3 runs its program.
	expect.NoError(t, cmd.Start())
	expect.NoError(t, log.Close())
	t.Cleanup(func() { _ = cmd.Wait() }) // The error says only that the context killed it.

	conn, err := grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials()))
	expect.NoError(t, err)
	t.Cleanup(func() { expect.NoError(t, conn.Close()) })
	client := fnv1.NewFunctionRunnerServiceClient(conn)

	return func(req *fnv1.RunFunctionRequest) *fnv1.RunFunctionResponse {
		ctx, cancel := context.WithTimeout(t.Context(), stack.Patience)
		defer cancel()
		rsp, err := client.RunFunction(ctx, req, grpc.WaitForReady(true))
		if err != nil {
			written, _ := os.ReadFile(log.Name())
			t.Fatalf("%s did not answer: %v\n%s", p.Version, err, written)
		}
		return rsp
	}
}
