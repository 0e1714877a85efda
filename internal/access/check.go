package access

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// This file checks that logins are compatible with the rest of the Cluster's spec. The checks still apply after
// spec.access is removed, because the servers keep our authentication-config argument.

// oldestVersion is the first release of k3s that supports logins. Older releases pass the API server a flag
// that keeps it from starting when it is also given our authentication config.
const oldestVersion = "v1.33.1"

// conflictingFlag matches the API server's flags that are fatal beside our config, or that replace it.
var conflictingFlag = regexp.MustCompile(`(?:^|[\s,]|-arg=)-*(oidc-[a-z-]*|anonymous-auth|authentication-config)|` +
	`((?:StructuredAuthenticationConfiguration|AnonymousAuthConfigurableEndpoints|AllBeta)=(?i:f|0))`)

func specPath(name string) *field.Path { return field.NewPath("spec", name) }

func argumentsOf(spec fields.Map) []string {
	var args []string
	for _, item := range fields.Get[[]any](spec, "serverArgs") {
		arg, _ := item.(string)
		args = append(args, arg)
	}
	return args
}

// Check refuses logins that would stop the servers, wipe their data or overwrite the user's settings. The spec
// is the wanted spec of the Cluster, without the server argument and the mount that Entries returns.
func Check(o *model.Observed, wanted *model.Access, spec fields.Map, verdict *model.Verdict) {
	checkVersion(o, spec, &verdict.Spec)
	checkArguments(wanted, argumentsOf(spec), &verdict.Spec)
	checkMounts(o.XR.Name, spec, &verdict.Spec)
	checkSecondArgument(o, spec, verdict)
	if o.Cluster.Object != nil && !IsOn(o) {
		checkTurningOn(o, spec, &verdict.Spec)
	}
}

func checkVersion(o *model.Observed, spec fields.Map, problems *report.Problems) {
	const advice = "and logins need k3s " + oldestVersion + " or later; write a version such as v1.34.1+k3s1"
	tags := []string{fields.Get[string](spec, "version")}
	if cluster := o.Cluster.Object; tags[0] == "" && cluster != nil {
		// The servers will run the host's version, unless the Cluster keeps a version from before its adoption.
		host := cmp.Or(k3k.ImageTag("", cluster), o.XR.Status.Version)
		tags = []string{host, cmp.Or(fields.Get[string](cluster.Spec, "version"), host)}
	}
	for _, tag := range tags {
		switch parsed, err := version.ParseGeneric(tag); {
		case tag == "" && o.Cluster.Ownership == model.Unknown: // A Cluster that is yet to be found may have a version.
		case tag == "":
			problems.Add(specPath("version"), "is missing, so the version is not known yet, "+advice)
		case err != nil:
			problems.Add(specPath("version"), "%s is not a numbered release, "+advice, report.Quote(tag))
		case parsed.LessThan(version.MustParseGeneric(oldestVersion)):
			problems.Add(specPath("version"), "%s is too old, "+advice, report.Quote(tag))
		}
	}
}

func checkArguments(wanted *model.Access, args []string, problems *report.Problems) {
	// k3k passes the arguments through a shell, and Kubernetes reads an underscore in a flag as a hyphen.
	text := strings.NewReplacer(`"`, "", `'`, "", `\`, "").Replace(strings.Join(args, " "))
	flags := strings.ReplaceAll(text, "_", "-")
	if match := conflictingFlag.FindStringSubmatch(flags); match != nil {
		problems.Add(specPath("serverArgs"), "sets %s, which conflicts with the authentication config of spec.access, "+
			"and a cluster keeps that config once it has had logins; remove the argument",
			report.Quote(match[1]+match[2]))
	}
	for _, p := range wanted.Providers {
		if strings.Contains(flags, "service-account-issuer") && strings.Contains(text, p.IssuerURL) {
			problems.Add(specPath("serverArgs"), "makes %s the cluster's own issuer, so the servers would not start "+
				"with provider %s; give service-account-issuer another URL", report.Quote(p.IssuerURL), p.Name)
		}
	}
}

// checkMounts finds a volume that has the name of our volume, or whose folder overlaps our folder.
func checkMounts(owner string, spec fields.Map, problems *report.Problems) {
	contains := func(outer, inner string) bool {
		return strings.HasPrefix(path.Clean(inner)+"/", strings.TrimSuffix(path.Clean(outer), "/")+"/")
	}
	for _, mount := range k3k.ServerMounts(spec["secretMounts"]) {
		folder := fields.Get[string](mount, "mountPath")
		volume := cmp.Or(fields.Get[string](mount, "name"), fields.Get[string](mount, "secretName"))
		if volume == SecretName(owner) || contains(folder, mountPath) || contains(mountPath, folder) {
			problems.Add(specPath("secretMounts"), "mounts %s at %s, and logins mount %s at %s; "+
				"remove the entry, or give it another name and folder",
				report.Quote(volume), report.Quote(folder), SecretName(owner), mountPath)
		}
	}
	usesOurFolder := func(item any) bool {
		addon, _ := item.(fields.Map)
		return addon["secretRef"] == mountName
	}
	if slices.ContainsFunc(fields.Get[[]any](spec, "addons"), usesOurFolder) {
		problems.Add(specPath("addons"), "has the Secret %q, which k3k would mount at %s, where logins keep "+
			"their files; give that Secret another name", mountName, mountPath)
	}
}

func checkSecondArgument(o *model.Observed, spec fields.Map, verdict *model.Verdict) {
	const fix = "write serverArgs: [], or ask the platform team "
	switch {
	case len(argumentsOf(spec)) == 0:
	case k3k.TakesOnlyOneArgument(o.StatefulSet):
		verdict.AddFault(&verdict.Spec, model.Fault{
			Path: specPath("access"),
			Detail: "adds an argument beside serverArgs, and this host's k3k v1.1.0 then gives k3s no arguments, " +
				"so nobody can log in; " + fix + "to upgrade k3k",
			InObject: IsOn(o) && len(argumentsOf(o.Cluster.Object.Spec)) > 1,
		})
	default:
		verdict.Warnings.Add(specPath("access"), "adds an argument beside serverArgs, and k3k v1.1.0 would then give "+
			"k3s no arguments, so nobody could log in; "+fix+"whether the host has another release of k3k")
	}
}

// checkTurningOn is for an existing Cluster, whose servers must restart to read the config.
func checkTurningOn(o *model.Observed, spec fields.Map, problems *report.Problems) {
	cluster := o.Cluster.Object
	switch {
	case k3k.Ephemeral(cluster) && k3k.HasRun(o):
		problems.Add(specPath("access"), "would restart the servers of an ephemeral cluster, which wipes its data; "+
			"remove the field, or make a new VirtualCluster that has it from the start")
	case o.Cluster.Ownership == model.Adopted:
		problems.Add(specPath("access"), "would restart the servers of the Cluster that is being adopted; "+
			"remove the field, and set it once the Cluster is adopted")
	}
	if !fields.Has(spec, "addons") { // An adopted Cluster keeps the addons that the XR does not list.
		checkMounts(o.XR.Name, fields.Map{"addons": cluster.Spec["addons"]}, problems)
	}
	entries := Entries(o.XR.Name)
	for _, name := range fields.Keys(entries) {
		if k3k.HasUnlistedEntries(k3k.WithoutEntries(cluster.Spec, entries), spec, name) {
			problems.Add(specPath("access"), "would replace the Cluster's %s, which this VirtualCluster "+
				"does not list; copy them to spec.%[1]s, or write %[1]s: [] to remove them", name)
		}
	}
}
