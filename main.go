// Command function-virtualcluster is a Crossplane composition function that
// turns a VirtualCluster into a k3k cluster, load balancers and a kubeconfig.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/alecthomas/kong"
	"github.com/crossplane/function-sdk-go/logging"

	"github.com/functionvirtualcluster/function-virtualcluster/fn"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/render"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/server"
)

// version is set by the linker when a package is built.
var version string

type cli struct {
	Serve   serveCmd   `cmd:"" default:"withargs" help:"Serve the function over gRPC. This is the default."`
	Render  renderCmd  `cmd:"" help:"Print what the function composes for XRs, with no Docker, cluster or network."`
	Version versionCmd `cmd:"" help:"Print the version."`
}

type serveCmd struct {
	Debug              bool   `help:"Log each call." short:"d"`
	Network            string `default:"tcp" help:"Network to listen on."`
	Address            string `default:":9443" help:"Address to serve gRPC on."`
	TLSCertsDir        string `env:"TLS_SERVER_CERTS_DIR" help:"Folder with tls.crt, tls.key and ca.crt."`
	Insecure           bool   `help:"Serve without mTLS, for development. Wins over --tls-certs-dir."`
	MaxRecvMessageSize int    `default:"4" help:"Largest request, in MiB."`
	MetricsAddress     string `default:":8080" help:"Address for /metrics, /healthz and /readyz. Empty turns them off."`
}

func (c *serveCmd) Run() error {
	if c.MaxRecvMessageSize < 1 || c.MaxRecvMessageSize > 1024 {
		return fmt.Errorf("--max-recv-message-size %d is out of range; give 1 to 1024", c.MaxRecvMessageSize)
	}
	log, err := logging.NewLogger(c.Debug)
	if err != nil {
		return err
	}
	if os.Getenv("GOGC") == "" {
		// Next to nothing outlives a call, so the default would collect every few calls.
		debug.SetGCPercent(300)
	}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	defer stop()
	return server.Serve(ctx, &fn.Function{Log: log}, server.Config{
		Network:         c.Network,
		Address:         c.Address,
		CertsDir:        c.TLSCertsDir,
		Insecure:        c.Insecure,
		MaxRequestBytes: c.MaxRecvMessageSize << 20,
		MetricsAddress:  c.MetricsAddress,
	}, log)
}

type renderCmd struct {
	render.Options
}

func (c *renderCmd) Run(streams render.Streams) error {
	return render.Render(context.Background(), &c.Options, streams)
}

type versionCmd struct{}

func (versionCmd) Run(k *kong.Context) error {
	v := version
	if info, ok := debug.ReadBuildInfo(); ok && v == "" {
		v = info.Main.Version // As go install sets it.
	}
	_, err := fmt.Fprintln(k.Stdout, v)
	return err
}

func main() {
	os.Exit(run(os.Args[1:], render.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}))
}

func run(args []string, streams render.Streams) (exitCode int) {
	parser := kong.Must(&cli{},
		kong.Name("function-virtualcluster"),
		kong.Description("A Crossplane composition function for k3k virtual clusters."),
		kong.Writers(streams.Out, streams.Err),
		kong.Bind(streams),
	)
	command, err := parser.Parse(args)
	if err != nil {
		_, _ = fmt.Fprintf(streams.Err, "error: %v; see --help\n", err)
		return 2
	}
	if err := command.Run(); err != nil {
		_, _ = fmt.Fprintf(streams.Err, "error: %v\n", err)
		return 1
	}
	return 0
}
