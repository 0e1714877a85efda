package testkit

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/compose"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/plan"
)

// A Story is a World in which a judge checks the promises after every reconcile. The judge knows where a
// hostname leads by its name: see works.
type Story struct {
	*World
	judge

	// T is nil in a model test, which reads Broken instead.
	T *testing.T
}

// NewStory returns a Story in which an XR has just been applied.
func NewStory(spec string) *Story {
	return &Story{World: NewWorld(spec)}
}

// StartingStory is NewStory for a test that fails, with the whole history, if a promise is broken.
func StartingStory(t *testing.T, spec string) *Story {
	t.Helper()
	s := NewStory(spec)
	var lines []string
	s.T, s.Log = t, func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	t.Cleanup(func() {
		if s.Broken != "" || t.Failed() {
			t.Errorf("%s\n%s", s.Broken, strings.Join(lines, "\n"))
		}
	})
	return s
}

// RunningStory is StartingStory once the XR is ready.
func RunningStory(t *testing.T, spec string) *Story {
	t.Helper()
	s := StartingStory(t, spec)
	s.Settle()
	return s
}

// Apply edits the XR, and settles.
func (s *Story) Apply(spec string) {
	s.Edit(spec)
	s.Settle()
}

// Settle runs each controller one step at a time, and lets each warm-up pass, until nothing changes.
func (s *Story) Settle() {
	const enough = 40
	for range enough {
		before := s.fingerprint()
		s.RunK3k()
		s.RunStatefulSet()
		s.RunGateways()
		s.RunLoadBalancers()
		s.Reconcile()
		unchanged := s.fingerprint() == before
		if s.Broken != "" || (unchanged && s.rolledOut() && s.Health() != "Progressing") {
			return
		}
		if unchanged {
			s.Wait(4 * time.Minute)
		}
	}
}

// fingerprint changes with whatever the function or a controller could act on.
func (s *Story) fingerprint() string {
	state := []any{s.Pods, s.Health(), s.XR.Get("status", "endpoints"), s.secretText()}
	for _, key := range slices.Sorted(maps.Keys(s.Composed)) {
		o := s.Composed[key]
		state = append(state, o.Get("metadata", "generation"), o.Get("metadata", "annotations"), o.Get("status"))
	}
	return fmt.Sprint(state...)
}

// PlanOf returns the plan for an edit, and leaves the World as it is.
func (w *World) PlanOf(spec string) string {
	planned := w.Clone()
	planned.XR = fields.With(w.XR, fields.Map(Parse(spec)), "spec")
	var result *compose.Result
	planned.Run(func(call Call) Reply {
		req := call.coreRequest()
		req.AssumeApplied = true
		result = compose.Run(req)
		return replyOfCore(result)
	})
	if result.Refused || result.Held {
		return result.Conditions[0].Message
	}
	return plan.Describe(result, plan.Pipeline{}).Text
}

// core calls the function with no protobuf in between, which makes a history three times as fast.
func core(call Call) Reply {
	return replyOfCore(compose.Run(call.coreRequest()))
}

func (c Call) coreRequest() *compose.Request {
	req := &compose.Request{XR: c.XR, Input: c.Input, Now: c.Now}
	req.Composed, req.Answers = map[string]fields.Map{}, compose.Answers{}
	for key, o := range c.Composed {
		req.Composed[key] = o
	}
	for name, found := range c.Answers {
		req.Answers[name] = nil
		for _, o := range found {
			req.Answers[name] = append(req.Answers[name], o)
		}
	}
	return req
}

func replyOfCore(result *compose.Result) Reply {
	reply := Reply{Held: result.Held, Requirements: map[string]Selector{}, Resources: map[string]Object{}}
	for _, c := range slices.Concat(result.Conditions, result.Health) {
		reply.Conditions = append(reply.Conditions, Condition{c.Type, StatusOf(c.OK), c.Reason, c.Message})
	}
	if result.Refused {
		reply.Fatal = result.Conditions[0].Message
		return reply
	}
	for name, r := range result.Requirements {
		reply.Requirements[name] = Selector(r)
	}
	for _, r := range result.Resources {
		reply.Resources[r.Key] = r.Object
	}
	reply.Status = fields.As[fields.Map](result.Status)
	return reply
}
