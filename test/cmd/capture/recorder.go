package main

import (
	"context"
	"log"
	"sync/atomic"

	function "github.com/crossplane/function-sdk-go"
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
)

const functionAddress = "127.0.0.1:9444"

// A recorder sits between Crossplane and the function.
type recorder struct {
	fnv1.UnimplementedFunctionRunnerServiceServer

	next fnv1.FunctionRunnerServiceClient
	// last is the latest request that came with its required resources.
	last atomic.Pointer[fnv1.RunFunctionRequest]
}

// startRecorder moves the function aside, and takes its port and certificates.
func startRecorder(ctx context.Context, f *stack.Function) (*recorder, error) {
	if err := f.Restart(ctx, "--insecure", "--address", functionAddress); err != nil {
		return nil, err
	}
	conn, err := grpc.NewClient(functionAddress, grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		return nil, err
	}
	r := &recorder{next: fnv1.NewFunctionRunnerServiceClient(conn)}
	go func() {
		log.Fatal(function.Serve(r, function.MTLSCertificates(f.CertsDir), function.WithMetricsServer("")))
	}()
	return r, nil
}

func (r *recorder) RunFunction(ctx context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
	if len(req.GetRequiredResources()) > 0 {
		r.last.Store(req)
	}
	return r.next.RunFunction(ctx, req)
}
