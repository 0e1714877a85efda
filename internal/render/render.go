// Package render runs the core on files, in process, and prints what
// Crossplane would make of them. It is the only package that reads files.
package render

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"go.yaml.in/yaml/v2"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/plan"
)

// Options are the render command's arguments and flags.
type Options struct {
	XR          string `arg:"" help:"YAML or JSON with one or many XRs, or - for standard input." name:"xr"`
	Composition string `arg:"" help:"A Composition, or a bare Input." optional:""`
	Functions   string `arg:"" help:"Accepted as by crossplane render, and unused." optional:""`

	ObservedResources []string `help:"File or folder with what is composed." placeholder:"PATH" sep:"none" short:"o"`
	RequiredResources []string `aliases:"extra-resources" help:"Other objects." placeholder:"PATH" sep:"none" short:"e"`

	IncludeFunctionResults bool `help:"Print results too." short:"r"`
	IncludeFullXR          bool `help:"Print each XR's metadata and spec too." name:"include-full-xr" short:"x"`

	Namespace string    `default:"default" help:"Namespace for an XR that has none." short:"n"`
	Format    string    `default:"yaml" enum:"yaml,json,plan" help:"yaml, json (one List), or plan (for people)."`
	Now       time.Time `help:"The time to assume, in RFC 3339." placeholder:"TIME"`
}

// Streams are a command's standard streams.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// Render prints every XR's result. If any is refused, it prints nothing on
// standard output, and the error has every refusal.
func Render(opts *Options, streams Streams) error {
	in, err := load(opts, &reader{stdin: streams.In, notes: streams.Err})
	if err != nil {
		return err
	}
	now := opts.Now
	if now.IsZero() {
		now = time.Now().Truncate(time.Second)
	}

	var refusals []error
	p := &printer{format: opts.Format}
	for _, xr := range in.xrs {
		if err := in.print(p, xr, opts, now); err != nil {
			refusals = append(refusals, fmt.Errorf("%s (%s): %w", xr.Place, xr, err))
		}
	}
	if len(refusals) > 0 {
		return errors.Join(refusals...)
	}
	if opts.Format == "json" {
		p.out.WriteString("\n  ]\n}\n")
	}
	_, err = p.out.WriteTo(streams.Out)
	return err
}

func (in *inputs) print(p *printer, xr *composite, opts *Options, now time.Time) error {
	for _, o := range xr.observed {
		// A handwritten object seldom names its owner, and has no UID. It would look left
		// behind, and a plan would show no Service going.
		if o.GetUID() == "" && (opts.Format == "plan" || k3k.IsCluster(o.GroupVersionKind())) {
			xr.control(o)
		}
	}
	result, err := in.reconcile(xr, now, opts.Format == "plan")
	if err != nil {
		return err
	}
	if opts.Format == "plan" {
		p.add("", "\n", plan.Describe(result))
		return nil
	}
	for _, o := range in.objects(xr, result, opts) {
		if err := p.object(o); err != nil {
			return fmt.Errorf("cannot print its %s: %w", o["kind"], err)
		}
	}
	return nil
}

// A printer keeps only text, which for a large fleet is far smaller than objects.
type printer struct {
	format string
	out    bytes.Buffer
}

func (p *printer) object(o fields.Map) error {
	// JSON sorts out types and keys. Read back like this, 1000000 does not print as 1e+06.
	var plain fields.Map
	text, err := json.Marshal(o)
	if err := errors.Join(err, utiljson.Unmarshal(text, &plain)); err != nil {
		return err
	}
	if p.format == "json" {
		text, err = json.MarshalIndent(plain, "    ", "  ")
		p.add("{\n  \"apiVersion\": \"v1\",\n  \"kind\": \"List\",\n  \"items\": [\n    ", ",\n    ", string(text))
	} else {
		text, err = yaml.Marshal(plain) // The library that crossplane render prints with.
		p.add("---\n", "---\n", string(text))
	}
	return err
}

func (p *printer) add(opening, separator, text string) {
	if p.out.Len() == 0 {
		separator = opening
	}
	p.out.WriteString(separator + text)
}
