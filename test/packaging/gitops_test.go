package packaging

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/cel-go/cel"
	lua "github.com/yuin/gopher-lua"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
)

// A state is an XR at generation 2, and what each tool must make of it.
type state struct {
	status string
	// synced is the generation that Crossplane has stamped on Synced.
	synced int64
	// conditions are TYPE=STATUS or TYPE=STATUS/REASON. Each has its type for a message.
	conditions string

	flux, argo, argoMessage string
}

const (
	applied   = "{observedGeneration: 2}"
	lagging   = "{observedGeneration: 1}"
	atRest    = "Synced=True Ready=True Stalled=False Reconciling=False"
	starting  = "Synced=True Ready=False Stalled=False Reconciling=True"
	replacing = "Synced=True Ready=True Reconciling=True"
	refused   = "Synced=False Ready=True Stalled=True Reconciling=False"
	held      = "Synced=True Ready=False Stalled=True Reconciling=False"

	// The first two are followed by the reason of ClusterReady.
	quorum         = "Synced=True Ready=True ClusterReady=True/"
	noQuorum       = "Synced=True Ready=False ClusterReady=False/"
	serversStalled = " Stalled=True/ServersNotReady Reconciling=False"
)

var states = map[string]state{
	"NoStatus":        {flux: "Unknown", argo: "Progressing"},
	"EmptyStatus":     {status: "{}", flux: "InProgress", argo: "Progressing"},
	"OnlyDefaults":    {status: "{observedGeneration: 0}", flux: "InProgress", argo: "Progressing"},
	"Unstamped":       {applied, 0, atRest, "InProgress", "Progressing", ""},
	"Starting":        {applied, 2, starting, "InProgress", "Progressing", ""},
	"NoLongerReady":   {applied, 2, "Synced=True Ready=False Reconciling=False", "InProgress", "Progressing", "Ready"},
	"AtRest":          {applied, 2, atRest, "Current", "Healthy", ""},
	"EditUnseen":      {lagging, 1, atRest, "InProgress", "Progressing", ""},
	"EditUnapplied":   {lagging, 2, atRest, "InProgress", "Progressing", ""},
	"Replacing":       {applied, 2, replacing, "InProgress", "Progressing", "Reconciling"},
	"EndpointStalled": {applied, 2, "Synced=True Ready=True Stalled=True", "Failed", "Degraded", "Stalled"},
	"RollingOut":      {applied, 2, quorum + "Restarting Reconciling=True", "InProgress", "Progressing", "Reconciling"},
	"Degraded":        {applied, 2, quorum + "Degraded Reconciling=True", "InProgress", "Progressing", "Reconciling"},
	"OnlyServerAway":  {applied, 2, noQuorum + "Restarting Reconciling=True", "InProgress", "Progressing", ""},
	"Unavailable":     {applied, 2, noQuorum + "Unavailable Reconciling=True", "InProgress", "Progressing", ""},
	"RolloutStuck":    {applied, 2, quorum + "Restarting" + serversStalled, "Failed", "Degraded", "Stalled"},
	"LongDegraded":    {applied, 2, quorum + "Degraded" + serversStalled, "Failed", "Degraded", "Stalled"},
	"LongUnavailable": {applied, 2, noQuorum + "Unavailable" + serversStalled, "Failed", "Degraded", "Stalled"},
	"NeverStarted":    {applied, 2, noQuorum + "Provisioning" + serversStalled, "Failed", "Degraded", "Stalled"},
	"EditRefused":     {lagging, 2, refused, "InProgress", "Degraded", "Stalled"},
	"PolicyTightened": {applied, 2, refused, "Failed", "Degraded", "Stalled"},
	"EditHeld":        {lagging, 2, held, "InProgress", "Degraded", "Stalled"},
	"HeldWithNoEdit":  {applied, 2, held, "Failed", "Degraded", "Stalled"},
	"OwnXRDHeld":      {"{}", 2, held, "Failed", "Degraded", "Stalled"},
	"FixUnseen":       {lagging, 1, refused, "InProgress", "Progressing", ""},
	"ApplyFailed": {
		applied, 2, "Synced=False Ready=True Stalled=Unknown Reconciling=Unknown", "InProgress", "Degraded", "Synced",
	},
	"Paused": {applied, 2, "Synced=False/ReconcilePaused Ready=True", "InProgress", "Suspended", ""},
	// An XRD of the platform's own may lack observedGeneration.
	"OwnXRDAtRest":     {"{}", 2, atRest, "Current", "Healthy", ""},
	"OwnXRDEditUnseen": {"{}", 1, atRest, "InProgress", "Progressing", ""},
	"OwnXRDFixUnseen":  {"{}", 1, refused, "InProgress", "Progressing", ""},
}

func (s state) xr(t *testing.T) map[string]any {
	t.Helper()
	xr := map[string]any{"metadata": map[string]any{"generation": int64(2)}, "spec": map[string]any{}}
	if s.status == "" {
		return xr
	}
	status := map[string]any{}
	expect.NoError(t, yaml.Unmarshal([]byte(s.status), &status))
	var conditions []any
	for written := range strings.FieldsSeq(s.conditions) {
		kind, rest, _ := strings.Cut(written, "=")
		value, reason, _ := strings.Cut(rest, "/")
		condition := map[string]any{"type": kind, "status": value, "reason": reason, "message": kind}
		if kind == "Synced" && s.synced != 0 {
			condition["observedGeneration"] = s.synced
		}
		conditions = append(conditions, condition)
	}
	if conditions != nil {
		status["conditions"] = conditions
	}
	xr["status"] = status
	return xr
}

type fluxCheck struct {
	APIVersion, Kind            string
	InProgress, Failed, Current string
}

// judge follows Flux: observedGeneration first, then the expressions in turn, parsed and not type-checked.
func (c fluxCheck) judge(t *testing.T, xr map[string]any) string {
	t.Helper()
	generation, _, _ := unstructured.NestedInt64(xr, "metadata", "generation")
	if observed, ok, _ := unstructured.NestedInt64(xr, "status", "observedGeneration"); ok && observed != generation {
		return "InProgress"
	}
	env, err := cel.NewEnv(cel.OptionalTypes())
	expect.NoError(t, err)
	for _, step := range [][2]string{{c.InProgress, "InProgress"}, {c.Failed, "Failed"}, {c.Current, "Current"}} {
		parsed, issues := env.Parse(step[0])
		expect.NoError(t, issues.Err())
		program, err := env.Program(parsed)
		expect.NoError(t, err)
		holds, _, err := program.Eval(xr)
		if err != nil {
			return "Unknown"
		}
		if holds.Value().(bool) {
			return step[1]
		}
	}
	return "InProgress"
}

func TestFluxCheckJudgesEachState(t *testing.T) {
	var kustomization struct {
		Spec struct{ HealthCheckExprs []fluxCheck }
	}
	expect.NoError(t, yaml.Unmarshal([]byte(expect.Blocks(t, "gitops.md#flux", 1)[0]), &kustomization))
	check := kustomization.Spec.HealthCheckExprs[0]
	expect.Equal(t, "kind", stack.XRKind, schema.FromAPIVersionAndKind(check.APIVersion, check.Kind))
	for name, s := range states {
		expect.Equal(t, name, s.flux, check.judge(t, s.xr(t)))
	}
}

func TestArgoCDCheckJudgesEachState(t *testing.T) {
	var configMap struct{ Data map[string]string }
	expect.NoError(t, yaml.Unmarshal([]byte(expect.Blocks(t, "gitops.md#argo-cd", 1)[0]), &configMap))
	script := configMap.Data[fmt.Sprintf("resource.customizations.health.%s_%s", stack.Group, stack.XRKind.Kind)]
	for name, s := range states {
		t.Run(name, func(t *testing.T) {
			// Argo CD leaves most libraries out, that for strings among them.
			vm := lua.NewState(lua.Options{SkipOpenLibs: true})
			defer vm.Close()
			lua.OpenBase(vm)
			vm.SetGlobal("obj", toLua(vm, s.xr(t)))
			expect.NoError(t, vm.DoString(script))
			health := vm.Get(-1)
			expect.Equal(t, "status", s.argo, vm.GetField(health, "status").String())
			if s.argoMessage != "" {
				expect.Equal(t, "message", s.argoMessage, vm.GetField(health, "message").String())
			}
		})
	}
}

func toLua(vm *lua.LState, value any) lua.LValue {
	table := vm.NewTable()
	switch v := value.(type) {
	case map[string]any:
		for key, item := range v {
			table.RawSetString(key, toLua(vm, item))
		}
	case []any:
		for _, item := range v {
			table.Append(toLua(vm, item))
		}
	case int64:
		return lua.LNumber(v)
	default:
		return lua.LString(v.(string))
	}
	return table
}
