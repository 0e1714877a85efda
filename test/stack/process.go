package stack

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/go-logr/logr"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/functionvirtualcluster/function-virtualcluster/test/checkout"
)

// tool prepares one of hack/tools.sh's programs to run with a kubeconfig.
func tool(ctx context.Context, kubeconfig, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, checkout.Tool(name), args...)
	cmd.Env = append(os.Environ(), "KUBECONFIG="+kubeconfig)
	return cmd
}

// output runs a command to its end. An error carries what it wrote to standard error.
func output(cmd *exec.Cmd) ([]byte, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return out, fmt.Errorf("%s: %w: %s", filepath.Base(cmd.Path), err, bytes.TrimSpace(stderr.Bytes()))
	}
	return out, nil
}

// launch starts a command, and appends its output to the named log.
func (s *Stack) launch(name string, cmd *exec.Cmd) error {
	log, err := s.openLog(name)
	if err != nil {
		return err
	}
	defer log.Close() //nolint:errcheck // The command writes to its own copy.
	cmd.Stdout, cmd.Stderr = log, log
	return cmd.Start()
}

// daemon launches a command that runs until the stack stops.
func (s *Stack) daemon(name string, cmd *exec.Cmd) error {
	if err := s.launch(name, cmd); err != nil {
		return err
	}
	s.daemons[name] = cmd
	s.stops = append(s.stops, func() { kill(cmd) })
	return nil
}

func kill(cmd *exec.Cmd) {
	// Both errors say only that the process is dead.
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
}

func (s *Stack) openLog(name string) (*os.File, error) {
	return os.OpenFile(s.path("logs", name+".log"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
}

// logStandIns sends what the stand-ins log to a file, since they run in this process.
func (s *Stack) logStandIns() error {
	log, err := s.openLog("stand-ins")
	if err != nil {
		return err
	}
	ctrllog.SetLogger(logr.FromSlogHandler(slog.NewTextHandler(log, nil)))
	return nil
}

// untilStopped returns a context that ends when the stack stops.
func (s *Stack) untilStopped(ctx context.Context) context.Context {
	ctx, cancel := context.WithCancel(ctx)
	s.stops = append(s.stops, cancel)
	return ctx
}
