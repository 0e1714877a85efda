package authconfig_test

import (
	"testing"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/authconfig"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

func TestServersCanStartOnlyWithDistinctOutsideIssuers(t *testing.T) {
	spec := testkit.Parse(`serverArgs: ["--kube-apiserver-arg=service-account-issuer=https://own.io"]`)
	for second, want := range map[string]bool{"https://b.io": true, "https://a.io/": false, "https://own.io": false} {
		a := &model.Access{Providers: []v1alpha1.IdentityProvider{{IssuerURL: "https://a.io"}, {IssuerURL: second}}}
		testkit.Equal(t, second, want, authconfig.ServersCanStart(a, spec))
	}
}
