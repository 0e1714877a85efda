package stack

import (
	"context"
	"fmt"
	"slices"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Reconcile returns once Crossplane has done a reconcile of an XR that it began
// after the call.
//
// Crossplane loses its answer to crossplane.io/reconcile-requested-at whenever
// composition succeeds. So this removes the Synced condition and waits for it to
// come back, twice, since the first time may be the end of an earlier reconcile.
func (s *Stack) Reconcile(ctx context.Context, key client.ObjectKey) error {
	for range 2 {
		if err := Eventually(ctx, func() error { return s.removeSynced(ctx, key) }); err != nil {
			return err
		}
		if err := Eventually(ctx, func() error { return s.hasSynced(ctx, key) }); err != nil {
			return err
		}
	}
	return nil
}

func (s *Stack) removeSynced(ctx context.Context, key client.ObjectKey) error {
	xr := Object(XRKind, key)
	if err := s.Client.Get(ctx, key, xr); err != nil {
		return err
	}
	conditions, _, _ := unstructured.NestedSlice(xr.Object, "status", "conditions")
	conditions = slices.DeleteFunc(conditions, func(c any) bool {
		fields, _ := c.(map[string]any)
		return fields["type"] == "Synced"
	})
	if err := unstructured.SetNestedSlice(xr.Object, conditions, "status", "conditions"); err != nil {
		return err
	}
	return s.Client.Status().Update(ctx, xr)
}

func (s *Stack) hasSynced(ctx context.Context, key client.ObjectKey) error {
	xr, err := s.GetXR(ctx, key)
	if err != nil {
		return err
	}
	if xr.Condition("Synced").Status == "" {
		return fmt.Errorf("%s has not been reconciled: %+v", key, xr.Status)
	}
	return nil
}

// Settle reconciles XRs of one namespace until that changes nothing composed there, and returns what is composed.
func (s *Stack) Settle(ctx context.Context, namespace string, names ...string) (map[string]Revision, error) {
	var after map[string]Revision
	err := Eventually(ctx, func() error {
		before, err := s.Composed(ctx, namespace)
		if err != nil {
			return err
		}
		for _, name := range names {
			if err := s.Reconcile(ctx, client.ObjectKey{Namespace: namespace, Name: name}); err != nil {
				return err
			}
		}
		if after, err = s.Composed(ctx, namespace); err != nil {
			return err
		}
		if diff := cmp.Diff(before, after); diff != "" {
			return fmt.Errorf("composed objects keep changing:\n%s", diff)
		}
		return nil
	})
	return after, err
}
