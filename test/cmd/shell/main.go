// Command shell starts the stack and runs a command beside it, with kubectl and
// function-virtualcluster on PATH. With no arguments it runs an interactive shell.
package main

import (
	"context"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/functionvirtualcluster/function-virtualcluster/test/checkout"
	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
)

func main() {
	log.SetFlags(0)
	if err := stack.Run(context.Background(), run); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, s *stack.Stack) error {
	for _, lb := range []stack.MetalLB{stack.Blue, stack.Green} {
		log.Printf("Class %s has addresses from %s.", lb.Class, lb.Pool)
	}
	path := []string{filepath.Dir(s.Function.Program), filepath.Dir(checkout.Tool("kubectl")), os.Getenv("PATH")}
	if err := os.Setenv("PATH", strings.Join(path, ":")); err != nil {
		return err
	}

	args := os.Args[1:]
	if len(args) == 0 {
		args = []string{"bash"}
	}
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Env = append(os.Environ(), "KUBECONFIG="+s.Kubeconfig, "KUBECACHEDIR="+filepath.Join(s.Dir, "state", "kubectl"))
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd.Run()
}
