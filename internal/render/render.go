// Package render runs the core on files, in process, and prints what
// Crossplane would make of them. It is the only package that reads files.
package render

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"go.yaml.in/yaml/v2"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/plan"
)

// Options are the render command's arguments and flags.
type Options struct {
	XR          string `arg:"" help:"A file or folder with one or many XRs, or - for standard input." name:"xr"`
	Composition string `arg:"" help:"A Composition, or a bare Input." optional:""`
	Functions   string `arg:"" help:"Accepted as by crossplane render, and unused." optional:""`

	ObservedResources []string `help:"File or folder with what is composed." placeholder:"PATH" sep:"none" short:"o"`
	RequiredResources []string `aliases:"extra-resources" help:"Other objects." placeholder:"PATH" sep:"none" short:"e"`

	IncludeFunctionResults bool `help:"Print results too." short:"r"`
	IncludeFullXR          bool `help:"Print each XR's metadata and spec too." name:"include-full-xr" short:"x"`

	Namespace string    `default:"default" help:"Namespace for an XR that has none." short:"n"`
	Format    string    `default:"yaml" enum:"yaml,json,plan" help:"yaml, json (one List), or plan (for people)."`
	Now       time.Time `help:"The time to assume, in RFC 3339." placeholder:"TIME"`

	KeepGoing bool `help:"Print the other XRs when one is refused. The exit code is still 1."`
	Prune     bool `help:"Plan the deletion of each observed XR that is not in XR."`

	FailOn []plan.Effect `enum:"data-loss,restart,replace,url-change,delete,warning" help:"Exit with 3 on: ${enum}."`
}

// Validate refuses --prune and --fail-on where they would have no effect, because a CI check that relies on them
// would then pass every edit.
func (o *Options) Validate() error {
	switch {
	case o.gates() && o.Format != formatPlan:
		return fmt.Errorf("--prune and --fail-on do not work with --format %s; add --format plan", o.Format)
	case o.gates() && len(o.ObservedResources)+len(o.RequiredResources) == 0:
		return errors.New("--prune and --fail-on have nothing to compare with; add --observed-resources")
	default:
		return nil
	}
}

func (o *Options) gates() bool {
	return o.Prune || len(o.FailOn) > 0
}

// Streams are a command's standard streams.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// Render prints every XR's result. The error lists every refusal. If any XR is refused, nothing is printed on
// standard output, unless --keep-going is set.
func Render(opts *Options, streams Streams) error {
	r := &reader{stdin: streams.In, notes: streams.Err}
	in, err := load(opts, r)
	if r.flushSkipped(); err != nil {
		return err
	}
	if in.now = opts.Now; in.now.IsZero() {
		in.now = time.Now().Truncate(time.Second)
	}

	p := &printer{format: opts.Format}
	var verdict error
	if opts.Format == formatPlan {
		verdict = in.plan(p, opts)
	} else {
		in.print(p, opts)
	}
	if len(in.refusals) == 0 || opts.KeepGoing {
		if _, err := p.out.WriteTo(streams.Out); err != nil {
			return err
		}
	}
	return cmp.Or(errors.Join(in.refusals...), verdict)
}

func (in *inputs) refuse(xr *composite, err error) {
	in.refusals = append(in.refusals, fmt.Errorf("%s (%s): %w", xr.Place, xr, err))
}

func (in *inputs) print(p *printer, opts *Options) {
	for _, xr := range in.xrs {
		result, err := in.reconcile(xr, in.step, false)
		if err != nil {
			in.refuse(xr, err)
			continue
		}
		for _, o := range in.objects(xr, result, opts) {
			if err := p.object(o); err != nil {
				in.refuse(xr, fmt.Errorf("cannot print its %s: %w", o["kind"], err))
			}
		}
	}
	if opts.Format == "json" && p.out.Len() > 0 {
		p.out.WriteString("\n  ]\n}\n")
	}
}

// A printer keeps only text, which for a large fleet is far smaller than objects.
type printer struct {
	format string
	out    bytes.Buffer
}

func (p *printer) object(o fields.Map) error {
	// A round trip through JSON turns Go structs into plain maps. Kubernetes' decoder reads whole numbers back as
	// integers, so that 1000000 does not print as 1e+06.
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
