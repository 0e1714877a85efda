package render

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/endpoint"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/kubeconfig"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/object"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// A plan tells a person what reconciling an XR would do.
type plan struct {
	*reconciled

	out *bytes.Buffer

	// services are the observed ones.
	services []endpoint.Service
	steps    int
}

func (e *engine) plan(ctx context.Context, out *bytes.Buffer, xr *composite) error {
	r, err := e.reconcile(ctx, xr.owned())
	if err != nil {
		return err
	}
	for _, key := range r.desiredKeys() {
		// A Service that is taken back exists, though it is not observed.
		if live := e.existing.get(r.composed(key)); live.Kind() == "Service" && r.observed[key] == nil {
			r.observed[key] = live
		}
	}
	later, err := e.reconcile(ctx, r.withAddresses())
	if err != nil {
		return err
	}
	if out.Len() > 0 {
		out.WriteByte('\n')
	}
	p := &plan{reconciled: r, out: out}
	for _, key := range sortedKeys(r.observed) {
		if name := endpoint.Of(key, r.observed[key]); name != "" {
			p.services = append(p.services, endpoint.Observe(key, name, r.observed[key]))
		}
	}

	p.line("%s %s/%s", report.Word(r.Kind()), r.Namespace(), r.Name())
	servers := p.cluster()
	p.loadBalancers()
	p.secret(later)
	p.leftovers()
	if p.steps == 0 {
		p.line("  No changes.")
	}
	p.urls(later)
	p.line("  Servers: %s", servers)
	p.warnings()
	return nil
}

// line is the only way out, so no text of anyone's can steer the terminal.
func (p *plan) line(format string, args ...any) {
	p.out.WriteString(report.Printable(fmt.Sprintf(format, args...)))
	p.out.WriteByte('\n')
}

func (p *plan) step(verb, what string, changes ...report.Change) {
	p.steps++
	p.line("  %-8s %s", verb, what)
	for _, c := range changes {
		p.detail("%s: %s -> %s", c.Path, c.From, c.To)
	}
}

func (p *plan) detail(format string, args ...any) {
	p.line("             "+format, args...)
}

// find returns the desired resource of a kind, and the one that exists under its
// key or else its name. Either may be nil.
func (r *reconciled) find(kind string) (desired, live object.Object, composed bool) {
	for _, key := range r.desiredKeys() {
		if desired := r.composed(key); desired.Kind() == kind {
			if live := r.observed[key]; live != nil {
				return desired, live, true
			}
			return desired, r.existing.get(desired), false
		}
	}
	return nil, nil, false
}

// cluster returns what becomes of the servers.
func (p *plan) cluster() string {
	desired, live, composed := p.find(k3k.Kind)
	if live == nil {
		p.step("create", "Cluster "+p.Name())
		return "start."
	}
	changes, restartedBy := k3k.Changes(desired, live, composed || live.Label(v1alpha1.LabelOwner) == p.Name())
	if !composed {
		p.step("adopt", "Cluster "+p.Name()+", whose data then goes if the "+report.Word(p.Kind())+" is deleted", changes...)
	} else if len(changes) > 0 {
		p.step("change", "Cluster "+p.Name(), changes...)
	}
	switch {
	case len(restartedBy) == 0:
		return "do not restart."
	case live.Text("spec", "persistence", "type") == string(v1alpha1.PersistenceEphemeral):
		return "restart, for " + report.List(restartedBy) + ". The cluster is ephemeral, so ALL ITS DATA IS LOST."
	default:
		return "restart, for " + report.List(restartedBy) + "."
	}
}

func (p *plan) loadBalancers() {
	for _, key := range p.desiredKeys() {
		desired := p.desired(key)
		name := endpoint.Of(key, desired)
		if name == "" {
			continue
		}
		next := endpoint.Observe(key, name, desired)
		i := slices.IndexFunc(p.services, func(s endpoint.Service) bool { return s.Key() == key })
		if i < 0 {
			p.newService(name, &next)
			continue
		}
		if changes := p.services[i].Changes(p.Name(), desired); len(changes) > 0 {
			p.step("change", p.services[i].String(), changes...)
		}
		if status := p.desiredStatus().Find("name", name, "endpoints"); p.observedCount(name) > 1 && status.Text("serviceName") != desired.Name() {
			p.step("keep", fmt.Sprintf("%s, while load balancer %s is %s", &next, name, status.Text("phase")))
		}
	}
	for i := range p.services {
		if s := &p.services[i]; p.desired(s.Key()) == nil {
			p.step("delete", s.String())
		}
	}
}

func (p *plan) newService(name string, next *endpoint.Service) {
	if p.observedCount(name) == 0 {
		p.step("create", next.String()+", for load balancer "+name)
		return
	}
	p.step("replace", "load balancer "+name)
	p.detail("new: %s", next)
	for i := range p.services {
		if s := &p.services[i]; s.Endpoint() == name && p.desired(s.Key()) != nil {
			p.detail("old: %s, deleted once clients have moved and the drain period is over", s)
			if conflict := next.Conflict(s); conflict != "" {
				p.detail("%s", conflict)
			}
		}
	}
	if p.desiredStatus().Find("name", name, "endpoints").Text("url") == "" {
		p.detail("It has no address until the new Service gets one.")
	}
}

func (p *plan) observedCount(name string) int {
	return len(slices.DeleteFunc(slices.Clone(p.services), func(s endpoint.Service) bool { return s.Endpoint() != name }))
}

// secret names keys, and never shows their values.
func (p *plan) secret(later *reconciled) {
	desired, live, _ := p.find("Secret")
	name := "Secret " + kubeconfig.SecretName(p.Name())
	changed := func(next object.Object) []string {
		return slices.DeleteFunc(next.Object("data").Keys(), func(key string) bool { return object.Equal(next.Get("data", key), live.Get("data", key)) })
	}
	eventual, _, _ := later.find("Secret")
	switch {
	case desired == nil:
		p.step("create", name+", once k3k has issued credentials")
	case live == nil:
		p.step("create", name)
	case len(changed(desired)) > 0:
		p.step("change", name+": keys "+report.List(changed(desired)))
	case len(changed(eventual)) > 0:
		p.step("change", name+", once the edit has reached the Services: keys "+report.List(changed(eventual)))
	}
}

// leftovers are observed resources that this function did not compose.
func (p *plan) leftovers() {
	for _, key := range sortedKeys(p.observed) {
		if o := p.observed[key]; p.desired(key) == nil && endpoint.Of(key, o) == "" {
			p.step("delete", report.Word(o.Kind())+" "+report.Word(o.Name())+", unless another step composes it")
		}
	}
}

func (p *plan) warnings() {
	for _, c := range p.rsp.GetConditions() {
		if report.NeedsAttention(c.GetReason()) {
			for line := range strings.SplitSeq(c.GetType()+": "+c.GetMessage(), "\n") {
				p.line("  %s", line)
			}
		}
	}
}
