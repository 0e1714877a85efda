// Command floor is a function that does nothing, on the SDK's stock settings.
package main

import (
	"context"
	"flag"
	"log"

	function "github.com/crossplane/function-sdk-go"
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/crossplane/function-sdk-go/response"
)

type nothing struct {
	fnv1.UnimplementedFunctionRunnerServiceServer
}

func (nothing) RunFunction(_ context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
	return response.To(req, response.DefaultTTL), nil
}

func main() {
	address, insecure := flag.String("address", "", ""), flag.Bool("insecure", false, "")
	flag.Parse()
	log.Fatal(function.Serve(nothing{}, function.Listen("tcp", *address), function.Insecure(*insecure)))
}
