package main

import (
	"context"
	"fmt"
	"net"
	"os/exec"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/prometheus/procfs"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
)

// A server is a function in a process of its own.
type server struct {
	address string
	conn    *grpc.ClientConn
	proc    procfs.Proc
}

func start(ctx context.Context, program string, flags ...string) (*server, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s := &server{address: listener.Addr().String()}
	if err := listener.Close(); err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, program, append(flags, "--insecure", "--address", s.address)...)
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", program, err)
	}
	if s.proc, err = procfs.NewProc(cmd.Process.Pid); err != nil {
		return nil, err
	}
	s.conn, err = grpc.NewClient(s.address, grpc.WithTransportCredentials(insecure.NewCredentials()))
	return s, err
}

func (s *server) call(ctx context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	return fnv1.NewFunctionRunnerServiceClient(s.conn).RunFunction(ctx, req, grpc.WaitForReady(true))
}

// send spares the client's CPU, which the server shares, from any encoding.
func (s *server) send(ctx context.Context, encoded []byte) error {
	return s.conn.Invoke(
		ctx,
		fnv1.FunctionRunnerService_RunFunction_FullMethodName,
		encoded,
		nil,
		grpc.ForceCodec(rawCodec{}),
	)
}

type rawCodec struct{}

func (rawCodec) Name() string                  { return "proto" }
func (rawCodec) Marshal(v any) ([]byte, error) { return v.([]byte), nil }
func (rawCodec) Unmarshal([]byte, any) error   { return nil }

func (s *server) cpu() (time.Duration, error) {
	stat, err := s.proc.Stat()
	return time.Duration(stat.CPUTime() * float64(time.Second)), err
}

func peakMiB(proc procfs.Proc) (float64, error) {
	status, err := proc.NewStatus()
	return float64(status.VmHWM) / (1 << 20), err
}
