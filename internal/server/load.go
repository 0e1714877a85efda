package server

import (
	"context"
	"slices"
	"sync"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"golang.org/x/sync/semaphore"
	"google.golang.org/grpc"
	healthv1 "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"
	"google.golang.org/grpc/tap"
)

// This file bounds what calls hold in memory. A request takes its size while it arrives or
// waits, and up to fifty times that once it is decoded.

const (
	// Crossplane has one connection, and queues the calls that it may not send yet.
	callsPerConnection = 4
	callsInAll         = 2 * callsPerConnection

	callTimeout = 30 * time.Second
)

func loadLimits() []grpc.ServerOption {
	return []grpc.ServerOption{
		grpc.MaxConcurrentStreams(callsPerConnection),
		grpc.InTapHandle(new(openCalls).admit),
		// A goroutine that is kept does not have to grow its stack again for each call.
		grpc.NumStreamWorkers(callsPerConnection),
	}
}

// openCalls are those of all connections, oldest first.
type openCalls struct {
	mu    sync.Mutex
	calls []openCall
}

type openCall struct {
	ended  func() error
	cancel context.CancelFunc
}

// admit makes room for a call by ending the oldest. Refusing the newest instead would
// let a few stalled uploads keep every other call out.
func (o *openCalls) admit(ctx context.Context, info *tap.Info) (context.Context, error) {
	if info.FullMethodName == healthv1.Health_Watch_FullMethodName { // It is meant to stay open.
		return ctx, nil
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	o.mu.Lock()
	defer o.mu.Unlock()
	o.calls = slices.DeleteFunc(o.calls, func(c openCall) bool { return c.ended() != nil })
	if len(o.calls) >= callsInAll {
		o.calls[0].cancel()
	}
	o.calls = append(o.calls, openCall{ctx.Err, cancel})
	return ctx, nil
}

// oneCallAtATime returns the function's service, with a request decoded only when its
// turn comes. An interceptor would be too late, since it runs after decoding.
func oneCallAtATime() *grpc.ServiceDesc {
	service, turn := fnv1.FunctionRunnerService_ServiceDesc, semaphore.NewWeighted(1)
	method := service.Methods[0]
	decodeAndRun := method.Handler
	method.Handler = func(
		fn any, ctx context.Context, decode func(any) error, interceptor grpc.UnaryServerInterceptor,
	) (any, error) {
		if err := turn.Acquire(ctx, 1); err != nil {
			return nil, status.FromContextError(err).Err()
		}
		defer turn.Release(1)
		return decodeAndRun(fn, ctx, decode, interceptor)
	}
	service.Methods = []grpc.MethodDesc{method}
	return &service
}
