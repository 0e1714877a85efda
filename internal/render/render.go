// Package render runs the function on files, in process, and prints what
// Crossplane would make of them. It is the only package that reads files.
package render

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/functionvirtualcluster/function-virtualcluster/fn"
)

// Options are the render command's arguments and flags.
type Options struct {
	XR          string `arg:"" help:"YAML or JSON with one or many XRs, or - for standard input." name:"xr"`
	Composition string `arg:"" help:"A Composition, or a bare Input." optional:""`
	Functions   string `arg:"" help:"Accepted as by crossplane render, and unused." optional:""`

	ObservedResources      []string  `help:"File or folder with the resources that exist for the XRs." placeholder:"PATH" sep:"none" short:"o"`
	RequiredResources      []string  `aliases:"extra-resources" help:"File or folder with other resources that exist, such as k3k's Secret." placeholder:"PATH" sep:"none" short:"e"`
	IncludeFunctionResults bool      `help:"Print results too." short:"r"`
	IncludeFullXR          bool      `help:"Print each XR's metadata and spec too." name:"include-full-xr" short:"x"`
	Namespace              string    `default:"default" help:"Namespace for an XR that has none." short:"n"`
	Format                 string    `default:"yaml" enum:"yaml,json,plan" help:"yaml, json (one List), or plan (what would change, for people)."`
	Now                    time.Time `help:"The time to assume, in RFC 3339." placeholder:"TIME"`
}

// Streams are a command's standard streams.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// Render prints every XR's result. If any is refused, it prints nothing on
// standard output, and the error has every refusal.
func Render(ctx context.Context, opts *Options, streams Streams) error {
	in, err := load(opts, &reader{stdin: streams.In, notes: streams.Err})
	if err != nil {
		return err
	}
	now := opts.Now
	if now.IsZero() {
		now = time.Now().Truncate(time.Second)
	}
	e := &engine{function: &fn.Function{Now: func() time.Time { return now }}, step: in.step, existing: in.existing}

	var out bytes.Buffer
	var refusals []error
	p := &printer{out: &out, opts: opts}
	for _, xr := range in.xrs {
		if opts.Format == "plan" {
			err = e.plan(ctx, &out, xr)
		} else {
			err = e.print(ctx, p, xr)
		}
		if err != nil {
			refusals = append(refusals, fmt.Errorf("%s (%s): %w", xr.Place, xr, err))
		}
	}
	if len(refusals) > 0 {
		return errors.Join(refusals...)
	}
	p.finish()
	_, err = out.WriteTo(streams.Out)
	return err
}
